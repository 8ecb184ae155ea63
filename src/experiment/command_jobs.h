/* Turns the texts of a plan's variants into jobs for the runner: which shell, which streams. */
#pragma once

#include "experiment/plan.h"
#include "run/launcher.h"

/* One variant's jobs, under the keys of its command and hooks. A job without words is absent. */
struct command_jobs {
    struct job under[KEY_CLEANUP + 1];
};

/* Makes one set for each variant. *shell becomes the one that runs the commands, or NULL. */
bool command_jobs_make(struct command_jobs **out, const char **shell, const struct plan *plan,
                       struct arena *arena, struct error *err);
