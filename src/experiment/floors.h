/* A workload's floor, set against what was measured. */
#pragma once

#include "experiment/plan.h"
#include "model/floor.h"

/* The workload must have one. Its parameters are those of the variant. */
bool floors_parse(struct floor *out, const struct workload *workload,
                  const struct parameters *parameters, struct arena *arena, struct error *err);

/* Adds a distance for each candidate, or lone variant, of the plan's own results. */
void floors_record(struct results *results, const struct plan *plan,
                   const struct criteria *criteria, struct observer *observer, struct arena *arena);
