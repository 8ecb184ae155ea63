#include "load/schedule.h"

#include <math.h>

static void advance(struct schedule *schedule, uint64_t requests)
{
    schedule->number += requests;
    if (!schedule->is_poisson)
        schedule->gaps = (double)schedule->number;
    for (uint64_t i = 0; schedule->is_poisson && i < requests; i++)
        schedule->gaps -= log1p(-random_unit(&schedule->random));
    schedule->due_ns = (uint64_t)fmin(schedule->gaps * schedule->gap_ns + 0.5, 0x1p62);
}

struct schedule schedule_make(double rate, bool is_poisson, uint64_t seed, uint64_t first,
                              uint64_t stride)
{
    struct schedule schedule = {.stride = stride,
                                .gap_ns = rate > 0 ? 1e9 / rate : 0,
                                .is_poisson = is_poisson,
                                .random = {seed}};
    advance(&schedule, first);
    return schedule;
}

void schedule_step(struct schedule *schedule)
{
    advance(schedule, schedule->stride);
}
