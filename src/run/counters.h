/* Hardware counters for one run.
 *
 * They are opened on the runner, switched off; a child inherits them and switches them on as it
 * executes. So they count the command's whole process tree, and nothing of the runner's. */
#pragma once

#include <stdint.h>
#include <sys/types.h>

struct counter {
    const char *name;
    uint32_t type; /* as in perf_event_attr */
    uint64_t config;
};

enum {
    HARDWARE_COUNTERS = 4
};

extern const struct counter hardware_counters[HARDWARE_COUNTERS];
/* The software event that profilers sample on. */
extern const struct counter clock_counter;

/* Counts the children that parent (0 for this process) starts from now on, in user space, which
 * needs no privilege. Returns a descriptor, or -1 with errno. */
int counter_open(const struct counter *counter, pid_t parent);

/* Closes the counter, and returns its count: scaled up if it had to share the hardware, and NAN if
 * it never got any. */
double counter_finish(int fd);

/* Why the counter cannot be used here, or NULL if it can. */
const char *counter_obstacle(const struct counter *counter);
