/* What hyperfine's exports say about one command: means, where perfcase reports medians. */
#pragma once

#include "model/results.h"

struct hyperfine_row {
    const struct benchmark *benchmark;
    const char *command; /* its name, if it was given one */
    const struct numbers *times, *memory;
    double mean, deviation, median, user, system, min, max; /* deviation is NAN for one run */
};

struct hyperfine_rows {
    struct hyperfine_row *items;
    size_t count, capacity;
};

struct hyperfine_rows hyperfine_rows(const struct results *results, struct arena *arena);
