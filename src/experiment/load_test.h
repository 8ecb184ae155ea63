/* Load on one variant, with no other to compare: a run, a curve of runs, or a search. Each leaves
 * no process behind. An interruption is no failure, once something has been measured. */
#pragma once

#include "experiment/service.h"
#include "model/capacity.h"

bool load_test_once(struct load_run *out, const struct plan *plan, struct load_order order,
                    struct observer *observer, struct arena *arena, struct error *err);

/* The rates are in rising order. For a search there is one, at which it starts. */
bool load_test_capacity(struct capacity *out, const struct plan *plan, const struct numbers *rates,
                        bool is_search, struct observer *observer, struct arena *arena,
                        struct error *err);
