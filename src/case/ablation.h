/* Ablation: each change alone on the baseline, and each alone taken out of the candidate. */
#pragma once

#include "case/baseline.h"

/* A variant of a verification: some files, and some parameters. */
struct version {
    const char *label;
    struct snapshot snapshot;
    struct strings set;
    const char *failure; /* why it cannot run, or NULL */
};

struct versions {
    struct version *items;
    size_t count, capacity;
};

struct single_change {
    const char *name, *commit;
    struct strings paths;
    size_t alone, without; /* among the versions; they are shared where they would be the same */
};

struct single_changes {
    struct single_change *items;
    size_t count, capacity;
};

/* versions starts with the baseline and the candidate. This appends those that the changes need. */
bool ablation_plan(struct single_changes *out, struct versions *versions, bool by_file,
                   const struct step *step, struct error *err);

/* Has the plan compare the versions that can run. */
void ablation_pair(struct plan *plan, const struct single_changes *changes,
                   const struct versions *versions, struct arena *arena);

void ablation_conclude(struct verification *verification, const struct single_changes *changes,
                       const struct versions *versions, struct arena *arena);
