/* What a case compares with, and the plans that run it.
 *
 * That is the code at the opening, until a change is kept and another is made on top of
 * it. Then it is the kept code, or the next change would get the credit for that one. */
#pragma once

#include "case/steps.h"

#define BASELINE "baseline"
#define CANDIDATE "candidate"
#define FIRST "first" /* the opening's code, once it is no longer the baseline */

struct baseline {
    size_t number; /* of the entry that measured it: 1 for the opening */
    struct snapshot snapshot;
    struct strings set; /* parameters, where they are not the opening's */
    const struct results *results;
    const char *variant; /* what it is called in those */
    const struct materials *materials;
};

struct baseline baseline_at(const struct ledger *ledger, size_t number);
/* The one that the newest prediction named. */
struct baseline baseline_current(const struct ledger *ledger);
/* The one for a new prediction, or a run without one: the newest kept change, unless the working
 * tree is back at an earlier state. */
bool baseline_choose(struct baseline *out, const struct step *step, struct error *err);

/* One plan for each workload, with the baseline as its only variant. flags may be NULL. */
bool baseline_plans(struct plans *out, const struct step *step, const struct workloads *stored,
                    const struct workload *flags, struct error *err);

/* Fails unless the variants are exactly one. */
bool baseline_require_single(const struct variants *variants, struct error *err);

bool prediction_conditions(struct conditions *out, const struct prediction *prediction,
                           struct arena *arena, struct error *err);
