/* Finds how a command's wall time divides into on a CPU, waiting for one, and blocked.
 *
 * rusage gives the CPU time of the whole tree, exactly. Each thread's schedstat gives its wait for
 * a CPU, but only while it lives. And neither says how much of that overlapped. So the probe also
 * looks at every thread about once a millisecond and counts those that are ready to run. Looking
 * costs CPU, so probed runs are never timed ones. */
#pragma once

#include "base/arena.h"
#include "model/split.h"
#include "stats/random.h"

#include <sys/types.h>

struct probed_thread {
    pid_t id;
    double waited_s;
};

/* Start one as {.arena = arena}. It adds up over runs. */
struct split_probe {
    struct arena *arena;
    pid_t root, newest_id;
    LIST(struct probed_thread) threads;
    struct random jitter;
    double next_look;
    size_t looks, busy_looks, ready_threads;
    double wall_s, cpu_s, waited_s;
};

/* Watches what root starts from now on. Returns the seconds until the first look is due. */
double split_probe_begin(struct split_probe *probe, pid_t root);
/* Returns the seconds until the next look is due. */
double split_probe_look(struct split_probe *probe);
void split_probe_end(struct split_probe *probe, double wall_s, double cpu_s);

struct split split_probe_result(const struct split_probe *probe);
