/* Where a measurement was taken. It goes into pull requests, so it names no host and no user. */
#pragma once

#include <stddef.h>

/* A text is NULL where the machine does not say. */
struct machine {
    const char *cpu;
    const char *architecture;
    const char *kernel;
    const char *system;
    size_t cpus; /* that perfcase may use */
    size_t memory_bytes;
    const char *virtualisation;
    const char *governor;
    const char *turbo; /* "on" or "off" */
    const char *smt;   /* "on" or "off" */
};
