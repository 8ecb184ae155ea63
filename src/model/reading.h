/* The readings of Brendan Gregg's USE method: utilisation, saturation and errors, by resource. */
#pragma once

#include "model/unit.h"

enum resource {
    RESOURCE_CPU,
    RESOURCE_MEMORY,
    RESOURCE_DISK,
    RESOURCE_NETWORK,
    RESOURCE_LOCKS,
    RESOURCES
};

enum aspect {
    ASPECT_UTILISATION,
    ASPECT_SATURATION,
    ASPECT_ERRORS,
    ASPECTS
};

enum reading {
    READING_CPU_USED,
    READING_CPU_MACHINE,
    READING_CPU_WAITING,
    READING_CPU_THROTTLED,
    READING_CPU_STOLEN,
    READING_MEMORY_PEAK,
    READING_MEMORY_USED,
    READING_MEMORY_FAULTS,
    READING_MEMORY_PRESSURE,
    READING_MEMORY_KILLS,
    READING_DISK_BUSY,
    READING_DISK_READ,
    READING_DISK_WRITTEN,
    READING_DISK_WAITING,
    READING_DISK_PRESSURE,
    READING_DISK_ERRORS,
    READING_NETWORK_RECEIVED,
    READING_NETWORK_SENT,
    READING_NETWORK_WAITING,
    READING_NETWORK_DROPS,
    READING_NETWORK_RETRANSMITS,
    READING_NETWORK_ERRORS,
    READING_LOCKS_CONTENDED,
    READING_LOCKS_WAITING,
    READINGS
};

struct reading_info {
    enum resource resource;
    enum aspect aspect;
    const char *name; /* in JSON */
    enum unit unit;
    const char *words;  /* after the value */
    bool whole_machine; /* it counts other processes too */
    bool shown_at_zero;
};

extern const char *const resource_names[RESOURCES], *const aspect_names[ASPECTS];
extern const struct reading_info reading_infos[READINGS];
