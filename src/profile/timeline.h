/* Samples with their times, for a reader who wants to know what went on when. The ring is bounded:
 * a sample that finds it full is counted and dropped. */
#pragma once

#include "base/arena.h"
#include "model/budget.h"

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

struct moment {
    double at;      /* seconds on CLOCK_MONOTONIC */
    double seconds; /* that it stands for, up to that time */
    pid_t thread;
    enum state state; /* idle waits are not yet told from others */
    uint32_t stack;   /* profiler_node gives its node in the finished profile */
    bool goes_on;     /* it is the same wait as the thread's last */
};

struct timeline {
    struct moment *moments;
    size_t capacity, oldest, count, dropped;
};

struct timeline timeline_make(size_t capacity, struct arena *arena);
/* timeline may be NULL. */
void timeline_add(struct timeline *timeline, struct moment moment);
/* The oldest. False if there is none. */
bool timeline_take(struct timeline *timeline, struct moment *out);
