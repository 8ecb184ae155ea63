/* Sets what a service did while its slowest requests were in flight against what it did at other
 * times. That is a correlation, and proves no cause. docs/services.md gives the method. */
#pragma once

#include "model/load_run.h"
#include "model/tally.h"

/* The threads' time at one stack, in one slice of the run. */
struct sliver {
    uint32_t slice, node;
    enum state state;
    float seconds;
};

struct slices {
    double origin, width_s; /* on the monotonic clock */
    size_t count;
    LIST(struct sliver) slivers;
};

struct tail tail_find(const struct slices *slices, const struct load_run *run,
                      const struct tally *tally, struct arena *arena);
