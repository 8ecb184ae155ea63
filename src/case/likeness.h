/* Whether a verification ran under the conditions that its baseline was measured in. */
#pragma once

#include "case/baseline.h"

/* Of stored workloads with these parameters. Call after their runs, which began at since. */
struct materials likeness_take_materials(const struct workloads *workloads,
                                         const struct strings *set, struct timespec since,
                                         const struct step *step);

enum load_likeness {
    LOAD_SAME,
    LOAD_OTHER, /* than the goal was set for */
    LOAD_UNEVEN /* between the variants */
};

/* Warns of each difference: in machine, tools, input files or load. */
enum load_likeness likeness_warn(const struct verification *verification,
                                 const struct baseline *baseline, const struct plans *plans,
                                 const struct step *step);
