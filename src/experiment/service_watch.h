/* Profiles a service while it is under load, and keeps when each stack was seen. */
#pragma once

#include "experiment/profiling.h"
#include "load/generator.h"
#include "model/stays.h"
#include "model/tail.h"

struct service_watch {
    struct profiler *profiler;
    struct timeline timeline;
    struct slices slices;
    struct table latest; /* the last sliver of each stack and state, from 1 */
    struct stays stays;
    struct table last_stays; /* of each thread, from 1 */
    atomic_size_t in_flight;
    struct strings ours; /* as the profile will have them */
    bool is_from_start;  /* as the heap's sampler must be */
};

/* It must stay where it is. Tells the spec to say what is in flight. */
void service_watch_open(struct service_watch *watch, const struct profiling *profiling,
                        struct load_spec *spec);
/* For when the load begins to count. */
bool service_watch_begin(struct service_watch *watch, pid_t process, bool is_runner,
                         struct error *err);
void service_watch_collect(struct service_watch *watch);
/* After profiler_end. */
void service_watch_finish(struct profile *out, struct service_watch *watch,
                          const struct load_run *run, struct arena *arena);
