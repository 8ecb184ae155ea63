#pragma once

#include "base/arena.h"

/* Seconds on the monotonic clock. */
double clock_seconds(void);

void clock_sleep(double seconds);

/* The present moment in UTC, as RFC 3339. */
const char *clock_timestamp(struct arena *arena);
