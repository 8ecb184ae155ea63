/* When each request is due. One schedule serves every thread and machine: each walks along it in
 * strides, and takes the requests that it lands on. */
#pragma once

#include "stats/random.h"

#include <stdbool.h>

struct schedule {
    uint64_t number; /* of the request in hand, from 0 */
    uint64_t due_ns; /* its time, from the start */
    uint64_t stride;
    double gap_ns, gaps; /* the mean; and how many lie before the request */
    bool is_poisson;
    struct random random;
};

/* With a rate of 0 it only counts. */
struct schedule schedule_make(double rate, bool is_poisson, uint64_t seed, uint64_t first,
                              uint64_t stride);
void schedule_step(struct schedule *schedule);
