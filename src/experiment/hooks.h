/* Runs the jobs of a plan's variants, and says why one failed. Every instrument starts with this.
 */
#pragma once

#include "experiment/command_jobs.h"

struct hooks {
    const struct plan *plan;
    struct command_jobs *jobs;
    struct observer *observer;
    struct arena *arena;
    /* Two runners, so that a run can be killed with all that it started while a server from setup
     * lives on for cleanup to stop. */
    struct launcher runs, setups;
    bool *built; /* for each variant */
    bool ignored[256];
    double timeout_s;
    unsigned tolerated_interruptions;
    unsigned port; /* that fills {port}; 0 for none */
};

/* *shell becomes the one that runs the commands, or NULL. */
bool hooks_open(struct hooks *out, const char **shell, const struct plan *plan,
                struct observer *observer, struct arena *arena, struct error *err);
void hooks_close(struct hooks *hooks);

struct job hooks_job(const struct hooks *hooks, size_t variant, enum workload_key key,
                     struct arena *arena);
bool hooks_run_job(struct hooks *hooks, size_t variant, enum workload_key key,
                   struct job_outcome *outcome, struct error *err);
/* These do nothing where the variant has no such hook. */
bool hooks_run(struct hooks *hooks, size_t variant, enum workload_key key, struct error *err);
/* Hooks that put things right run even after Ctrl-C, and anew if it cut them short. Another Ctrl-C
 * stops them too. */
bool hooks_run_closing(struct hooks *hooks, size_t variant, enum workload_key key,
                       struct error *err);

/* For an instrument whose state starts with its hooks. */
bool hooks_set_up(void *state, size_t variant, struct error *err);
bool hooks_clean_up(void *state, size_t variant, struct error *err);
/* For a vigil. */
double hooks_tick(void *context);

bool hooks_are_interrupted(const struct hooks *hooks);
bool hooks_explain_failure(const struct hooks *hooks, const struct job_outcome *outcome,
                           enum workload_key key, const char *subject, struct error *err);
/* As shells give it, from the status of wait. */
int job_exit_code(int status);
