/* Runs of one service at several rates: the knee of its curve, and the search for its limit. */
#pragma once

#include "model/load_run.h"

struct capacity {
    LIST(struct load_run) runs; /* in the order in which they were made */
    const struct conditions *conditions;
    double generator_limit; /* a rate that the generator could not keep; INFINITY for none */
    bool is_search, was_interrupted;
};

/* Whether the service met the conditions, and answered as fast as it was asked. */
bool capacity_run_passes(const struct capacity *capacity, const struct load_run *run);

/* The highest rate that was met, and the lowest above it that was missed: 0 and INFINITY for none.
 * A rate is met or missed once two runs agree, since one may be luck; but one that swamps the
 * service is enough. */
double capacity_highest_met(const struct capacity *capacity);
double capacity_lowest_missed(const struct capacity *capacity);
/* 0 when the search is over. */
double capacity_next_rate(const struct capacity *capacity, double first, double duration_s);

/* The highest rate before latency takes off for good. NAN if it never does, and 0 if it has from
 * the start. */
double capacity_knee(const struct capacity *capacity);

const char *capacity_label(double rate, struct arena *arena);
/* A variant for each rate, in rising order. */
struct results capacity_results(const struct capacity *capacity, struct arena *arena);
