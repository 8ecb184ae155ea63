/* The steps of an investigation. Each takes a locked ledger, and gives the entry that it added. */
#pragma once

#include "case/ledger.h"
#include "experiment/plan.h"
#include "experiment/profiling.h"

struct step {
    struct ledger *ledger;
    struct observer *observer;
    struct arena *arena;
    bool keep_stdout_clean;
};

/* flags are laid over each workload. Those about sampling hold for this step alone. An
 * interrupted opening is given back, but not recorded. */
bool step_open(struct entry *out, const struct step *step, const struct workloads *workloads,
               const struct workload *flags, struct error *err);

/* The number, and what it supersedes, are filled in. */
bool step_predict(struct entry *out, const struct step *step, struct prediction prediction,
                  struct error *err);

/* The parameters among the flags go to the candidate, and the rest to both variants. An invalid
 * measurement is recorded too. */
bool step_verify(struct entry *out, const struct step *step, const struct workload *flags,
                 struct error *err);

/* Profiles the working tree, with the parameters that the case has kept. name picks one of its
 * workloads, or is NULL. It adds no entry, so the ledger need not be locked. */
bool step_why(struct profile *out, const struct step *step, const char *name,
              const struct workload *flags, const struct profiling *profiling, struct error *err);

/* reason may be NULL. */
bool step_close(struct entry *out, const struct step *step, const char *reason, struct error *err);
