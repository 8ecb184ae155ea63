/* From the workloads that a case stores to plans that can be run. */
#pragma once

#include "case/steps.h"

#define BASELINE "baseline"
#define CANDIDATE "candidate"

/* One plan for each workload, with the baseline as its only variant. flags may be NULL. */
bool baseline_plans(struct plans *out, const struct step *step, const struct workloads *stored,
                    const struct workload *flags, struct error *err);

/* Fails unless the variants are exactly one. */
bool baseline_require_single(const struct variants *variants, struct error *err);

bool prediction_conditions(struct conditions *out, const struct prediction *prediction,
                           struct arena *arena, struct error *err);
