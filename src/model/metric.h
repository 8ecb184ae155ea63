#pragma once

#include "model/unit.h"

struct metric {
    const char *name;
    enum unit unit;
    bool higher_is_better;
    const char *missing; /* why this machine or workload cannot give it; NULL if it can */
};

struct metrics {
    struct metric *items;
    size_t count, capacity;
};

/* The named metric. NULL if it is unknown or missing, with the reason and the nearest name. */
const struct metric *metrics_require(const struct metrics *metrics, const char *name,
                                     struct error *err);
