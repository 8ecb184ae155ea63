/* The programs and files that a workload names and no snapshot holds, by their content. */
#pragma once

#include "experiment/checkout.h"
#include "experiment/workload.h"
#include "model/results.h"

#include <time.h>

struct material {
    const char *name; /* as the workload has it */
    bool is_tool;
    const char *fingerprint;
};

struct materials {
    struct material *items;
    size_t count, capacity;
};

/* Adds those of a workload, whose directory is absolute. A file that was written after since is its
 * output, and is left out. */
void materials_add(struct materials *materials, const struct workload *workload,
                   const struct parameters *parameters, const struct checkout *checkout,
                   struct timespec since, struct arena *arena);
