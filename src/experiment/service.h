/* The instrument for a workload that is a service under load. A run is: prepare, start, wait until
 * it is ready, warm up, load, check, stop, conclude. */
#pragma once

#include "experiment/instrument.h"
#include "experiment/plan.h"
#include "model/load_run.h"

/* What load asks of a run, beyond what the workload says. */
struct load_order {
    double rate;             /* 0 for the workload's */
    double usual_duration_s; /* where the workload has none */
    struct shard shard;
    double start_at; /* since 1970; 0 for at once */
    bool is_shown;   /* on the progress line */
};

bool service_open(struct instrument *out, const struct plan *plan, struct observer *observer,
                  struct arena *arena, struct error *err);

/* One run of a variant that has been set up. If it is interrupted, out has what was measured. It
 * does not ask whether the generator kept up. */
bool service_load(struct load_run *out, const struct instrument *instrument, size_t variant,
                  const struct load_order *order, struct arena *arena, struct error *err);
