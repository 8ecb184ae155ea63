/* The largest cost on each side of a change, and whether it moved. */
#pragma once

#include "model/difference.h"

struct bottleneck {
    const char *name; /* NULL where no one function stands out, and only the state does */
    enum state state;
    double share; /* of that side's total */
};

enum movement bottlenecks_find(struct bottleneck out[SIDES], const struct difference *difference,
                               struct arena *arena);
