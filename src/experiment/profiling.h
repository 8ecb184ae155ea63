/* Puts the profiler to work: on a job, or on a process that is running. */
#pragma once

#include "base/observer.h"
#include "profile/profiler.h"
#include "run/launcher.h"

/* Not a round number, so that samples do not fall in step with the target's own timers. */
#define USUAL_RATE 999

struct profiling {
    struct profiler_settings settings; /* without the heap's library, which is found when needed */
    size_t most_runs;
    double enough_s;   /* no further run starts after this long */
    double duration_s; /* a run is stopped after this long; INFINITY for never */
    pid_t process;     /* of a service that is running already; or 0 */
    bool is_strict;    /* a run that fails or is interrupted gives an error, and no profile */
};

/* Has the profiler follow the next job of the launcher, and gives that job what it needs. */
bool profiling_prepare_job(struct profiler *profiler, struct launcher *launcher, struct job *job,
                           struct error *err);

/* As launcher_run. The vigil's tick is called as often as the profiler's. */
bool profiling_run_job(struct profiler *profiler, struct launcher *launcher, const struct job *job,
                       const struct vigil *vigil, struct job_outcome *outcome, struct error *err);

/* Until the duration is over, the process ends, or the user interrupts. */
bool profiling_attach(struct profile *out, pid_t process, const struct profiling *profiling,
                      struct observer *observer, struct arena *arena, struct error *err);
