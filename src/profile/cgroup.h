/* The limits that a process's control groups set, in either version of them. */
#pragma once

#include "base/text.h"

#include <sys/types.h>

struct cgroup {
    double cpus;           /* the tightest quota, its ancestors' included; INFINITY for none */
    const char *stat_path; /* the cpu.stat of the group that sets it, or NULL */
    double memory_share;   /* the largest share of a memory limit that is in use; NAN for none */
};

/* root is prefixed to /proc and /sys: "" for this machine. */
struct cgroup cgroup_find(const char *root, pid_t process, struct arena *arena);
