/* One run of a benchmark program: what was chosen, and what was found. */
#pragma once

#include "base/arena.h"
#include "model/judge.h"

#include <stdint.h>

#define PRINTF_LIKE(text, first) __attribute__((format(printf, text, first)))

enum status {
    STATUS_DONE,
    STATUS_GATE_FAILED,
    STATUS_USAGE,
    STATUS_UNDECIDED,
    STATUS_INVALID
};

struct variant {
    const char *name;  /* empty for a lone benchmark */
    const char *label; /* the benchmark's name and this one */
    void (*body)(void *context);
    void *context;
    bool unoptimised;

    uint64_t iterations; /* in each sample */
    LIST(double) times_s;
    /* All of these are for one iteration. */
    double pauses, items, bytes, allocations, allocated_bytes;
    bool hollow;                /* it takes no longer than an empty loop */
    struct judgement judgement; /* against the first variant */
};

struct benchmark {
    const char *name; /* with its value */
    bool has_value;
    int64_t value;
    LIST(struct variant) variants;

    size_t rounds;
    double elapsed_s;
    const char *stopped;
};

struct suite {
    struct arena arena;
    LIST(struct benchmark) benchmarks;
    double margin;
    uint64_t seed;
    const char *uncounted; /* why allocations cannot be counted, if so */
    LIST(const char *) warnings;
    const char *error;
};

/* Text that lives as long as the suite. */
PRINTF_LIKE(2, 3) const char *suite_text(struct suite *suite, const char *format, ...);

/* Sets the error, and returns false. */
PRINTF_LIKE(2, 3) bool suite_fail(struct suite *suite, const char *format, ...);

size_t suite_comparisons(const struct suite *suite);

/* The median time of an iteration. */
struct interval variant_time(const struct variant *variant);
