#include "model/reading.h"

const char *const resource_names[RESOURCES] = {"cpu", "memory", "disk", "network", "locks"};
const char *const aspect_names[ASPECTS] = {"utilisation", "saturation", "errors"};

#define USE ASPECT_UTILISATION
#define QUEUE ASPECT_SATURATION
#define FAULTS ASPECT_ERRORS

// clang-format off
const struct reading_info reading_infos[READINGS] = {
    [READING_CPU_USED] = {RESOURCE_CPU, USE, "used", UNIT_SHARE, "used", false, true},
    [READING_CPU_MACHINE] = {RESOURCE_CPU, USE, "busy", UNIT_SHARE, "busy", true, true},
    [READING_CPU_WAITING] = {RESOURCE_CPU, QUEUE, "waiting", UNIT_NONE, "waiting", false, true},
    [READING_CPU_THROTTLED] = {RESOURCE_CPU, QUEUE, "throttled", UNIT_SHARE, "throttled", true, false},
    [READING_CPU_STOLEN] = {RESOURCE_CPU, QUEUE, "stolen", UNIT_SHARE, "stolen", true, false},
    [READING_MEMORY_PEAK] = {RESOURCE_MEMORY, USE, "peak", UNIT_BYTES, "peak", false, true},
    [READING_MEMORY_USED] = {RESOURCE_MEMORY, USE, "used", UNIT_SHARE, "in use", true, true},
    [READING_MEMORY_FAULTS] = {RESOURCE_MEMORY, QUEUE, "major-faults", UNIT_COUNT, "major faults", false, true},
    [READING_MEMORY_PRESSURE] = {RESOURCE_MEMORY, QUEUE, "pressure", UNIT_SHARE, "stalled", true, false},
    [READING_MEMORY_KILLS] = {RESOURCE_MEMORY, FAULTS, "oom-kills", UNIT_COUNT, "killed", true, true},
    [READING_DISK_BUSY] = {RESOURCE_DISK, USE, "busy", UNIT_SHARE, "busy", true, true},
    [READING_DISK_READ] = {RESOURCE_DISK, USE, "read", UNIT_BYTES, "in", false, false},
    [READING_DISK_WRITTEN] = {RESOURCE_DISK, USE, "written", UNIT_BYTES, "out", false, false},
    [READING_DISK_WAITING] = {RESOURCE_DISK, QUEUE, "waiting", UNIT_NONE, "waiting", false, true},
    [READING_DISK_PRESSURE] = {RESOURCE_DISK, QUEUE, "pressure", UNIT_SHARE, "stalled", true, false},
    [READING_DISK_ERRORS] = {RESOURCE_DISK, FAULTS, "errors", UNIT_COUNT, "errors", true, true},
    [READING_NETWORK_RECEIVED] = {RESOURCE_NETWORK, USE, "received", UNIT_BYTES, "in", true, true},
    [READING_NETWORK_SENT] = {RESOURCE_NETWORK, USE, "sent", UNIT_BYTES, "out", true, true},
    [READING_NETWORK_WAITING] = {RESOURCE_NETWORK, QUEUE, "waiting", UNIT_NONE, "waiting", false, true},
    [READING_NETWORK_DROPS] = {RESOURCE_NETWORK, QUEUE, "drops", UNIT_COUNT, "dropped", true, false},
    [READING_NETWORK_RETRANSMITS] = {RESOURCE_NETWORK, QUEUE, "retransmits", UNIT_COUNT, "resent", true, false},
    [READING_NETWORK_ERRORS] = {RESOURCE_NETWORK, FAULTS, "errors", UNIT_COUNT, "errors", true, true},
    [READING_LOCKS_CONTENDED] = {RESOURCE_LOCKS, USE, "contended", UNIT_SHARE, "contended", false, true},
    [READING_LOCKS_WAITING] = {RESOURCE_LOCKS, QUEUE, "waiting", UNIT_NONE, "waiting", false, true},
};
// clang-format on
