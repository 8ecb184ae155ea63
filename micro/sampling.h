/* Interleaves the variants of a benchmark, and asks the judge when to stop. */
#pragma once

#include "micro/suite.h"

struct limits {
    uint64_t runs; /* exactly so many rounds, unless 0 */
    double warmup_s, min_time_s, budget_s;
    bool strict_budget; /* it beats the fewest rounds that can decide */
};

bool sampling_run(struct suite *suite, struct benchmark *benchmark, const struct limits *limits);
