/* What JMH's JSON and its table share. */
#pragma once

#include "reader/reader.h"

/* secondary is a profiler's name for its metric, or NULL for the benchmark's own. False for one of
 * those that say nothing of the benchmark. */
bool jmh_dimension(struct dimension *out, const char *secondary, const char *unit);
