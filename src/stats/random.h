/* A small seeded generator (SplitMix64), the same on every machine. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Start one as {seed}. */
struct random {
    uint64_t state;
};

uint64_t random_next(struct random *random);
/* Uniform in [0, 1). */
double random_unit(struct random *random);
/* Uniform in [0, bound), for bounds far below 2^53. */
size_t random_below(struct random *random, size_t bound);
void random_shuffle(struct random *random, size_t *items, size_t count);
