/* Times in nanoseconds, counted to three significant digits in HdrHistogram's layout: buckets that
 * double in width, each cut into 1,024 slots. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum {
    HISTOGRAM_HALF_BITS = 10,
    HISTOGRAM_SLOTS = 35 << HISTOGRAM_HALF_BITS /* the last holds all from 4.9 hours on */
};

/* Zero-initialise to start one. */
struct histogram {
    uint64_t count;
    size_t first, end; /* of the slots in use */
    uint64_t counts[HISTOGRAM_SLOTS];
};

static inline size_t histogram_slot(uint64_t nanoseconds)
{
    int bucket =
        63 - __builtin_clzll(nanoseconds | 1U << HISTOGRAM_HALF_BITS) - HISTOGRAM_HALF_BITS;
    return ((size_t)bucket << HISTOGRAM_HALF_BITS) + (size_t)(nanoseconds >> bucket);
}

/* The longest time that a slot stands for. */
double histogram_seconds(size_t slot);

void histogram_record(struct histogram *histogram, uint64_t nanoseconds, uint64_t count);
void histogram_add(struct histogram *sum, const struct histogram *more);
void histogram_clear(struct histogram *histogram);

/* The time at a rank from 1, in seconds. INFINITY past the last. */
double histogram_at(const struct histogram *histogram, double rank);
