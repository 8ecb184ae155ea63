/* Benchmarks that a command reports by itself, under --read.
 *
 * Each run gives one sample of each: the median of what it reported. Which benchmarks and metrics
 * there are is learnt in the first round, and every later run must give them all. */
#pragma once

#include "experiment/instrument.h"
#include "experiment/plan.h"

struct reported {
    const struct plan *plan;
    struct observer *observer;
    struct arena *arena;
    bool in_use, saw_bare_number;
    struct criteria criteria; /* the plan's, brought up to date with what was learnt */
    struct results results;   /* for each name, a benchmark for each variant */
    struct lexicon names;
    LIST(size_t) places; /* of each name's first benchmark; SIZE_MAX once it has been dropped */
};

struct reported reported_start(const struct plan *plan, struct observer *observer,
                               struct arena *arena);
bool reported_keep(struct reported *reported, size_t variant, size_t round,
                   const struct sample *sample, struct error *err);
/* After the first round. plain holds the samples of a command that reported nothing. */
bool reported_settle(struct reported *reported, const struct results *plain, struct error *err);
/* Gives the benchmarks, each with a copy of the record. */
void reported_finish(struct results *out, struct reported *reported, struct sampling_record record);

/* The benchmarks of one variant that came from a plan. */
struct results reported_select(const struct results *results, const struct plan *plan,
                               const char *variant, struct arena *arena);

/* Holds conditions to the benchmarks and metrics that there are. A part of a name that fits only
 * one becomes the whole. */
bool reported_check(struct criteria *criteria, const struct results *results, struct arena *arena,
                    struct error *err);
