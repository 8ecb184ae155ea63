/* Whether a verification ran under the conditions that its baseline was measured in. */
#pragma once

#include "case/baseline.h"

/* Of stored workloads with these parameters. Call after their runs, which began at since. */
struct materials likeness_take_materials(const struct workloads *workloads,
                                         const struct strings *set, struct timespec since,
                                         const struct step *step);

/* Warns of each difference: in machine, tools, input files or load. Returns whether the candidate's
 * load was another than the one that the goal was set for. */
bool likeness_warn(const struct verification *verification, const struct baseline *baseline,
                   const struct plans *plans, const struct step *step);
