/* An instrument that measures, for each run, the share of the threads' time in some states and
 * functions. With it the interleaver and the judge test a diagnosis as they do a change. */
#pragma once

#include "experiment/instrument.h"
#include "experiment/plan.h"

bool shares_need_stacks(const struct metrics *metrics);

struct instrument shares_wrap(struct instrument inner, const struct plan *plan,
                              struct arena *arena);
