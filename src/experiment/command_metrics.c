#include "experiment/command_metrics.h"

bool command_reports_value(const struct workload *workload)
{
    return workload_switch(workload, KEY_READ) || workload_value(workload, KEY_READ_FILE);
}

struct read_options command_read_options(const struct workload *workload)
{
    const char *decimal = workload_value(workload, KEY_DECIMAL);
    return (struct read_options){
        .format = workload_value(workload, KEY_FORMAT),
        .value = workload_value(workload, KEY_VALUE),
        .judged = workload_value(workload, KEY_METRIC),
        .better = workload_value(workload, KEY_BETTER),
        .decimal = !decimal                       ? DECIMAL_UNKNOWN
                   : text_equal(decimal, "comma") ? DECIMAL_COMMA
                                                  : DECIMAL_POINT,
    };
}

struct metrics command_metrics(const struct workload *workload, struct arena *arena)
{
    static const struct metric from_kernel[COMMAND_FIRST_COUNTER] = {
        [COMMAND_MAIN] = {.name = "time", .unit = UNIT_SECONDS},
        [COMMAND_CPU] = {.name = "cpu", .unit = UNIT_SECONDS},
        [COMMAND_USER] = {.name = "user", .unit = UNIT_SECONDS},
        [COMMAND_SYSTEM] = {.name = "system", .unit = UNIT_SECONDS},
        [COMMAND_RSS] = {.name = "rss", .unit = UNIT_BYTES},
        [COMMAND_FAULTS] = {.name = "faults", .unit = UNIT_COUNT},
        [COMMAND_MAJOR_FAULTS] = {.name = "major-faults", .unit = UNIT_COUNT},
        [COMMAND_SWITCHES] = {.name = "switches", .unit = UNIT_COUNT},
        [COMMAND_INVOLUNTARY_SWITCHES] = {.name = "involuntary-switches", .unit = UNIT_COUNT},
    };
    struct metrics metrics = {0};
    for (size_t i = 0; i < COUNT_OF(from_kernel); i++)
        *list_push(arena, &metrics) = from_kernel[i];
    for (size_t i = 0; i < HARDWARE_COUNTERS; i++)
        *list_push(arena, &metrics) = (struct metric){
            .name = hardware_counters[i].name,
            .unit = UNIT_COUNT,
            .missing = workload_switch(workload, KEY_NO_COUNTERS)
                           ? "turned off by --no-counters"
                           : counter_obstacle(&hardware_counters[i]),
        };
    if (command_reports_value(workload)) {
        metrics.items[COMMAND_MAIN] = (struct metric){
            "value", UNIT_NONE, text_equal(workload_value(workload, KEY_BETTER), "higher"), NULL};
        *list_push(arena, &metrics) = (struct metric){.name = "wall", .unit = UNIT_SECONDS};
    }
    return metrics;
}

static double microseconds(struct timeval time)
{
    return (double)time.tv_sec * 1e6 + (double)time.tv_usec;
}

void command_metrics_from_reply(double values[COMMAND_METRICS], const struct runner_reply *reply)
{
    const struct rusage *usage = &reply->usage;
    values[COMMAND_MAIN] = values[COMMAND_WALL] = (double)reply->wall_ns / 1e9;
    values[COMMAND_CPU] = (microseconds(usage->ru_utime) + microseconds(usage->ru_stime)) / 1e6;
    values[COMMAND_USER] = microseconds(usage->ru_utime) / 1e6;
    values[COMMAND_SYSTEM] = microseconds(usage->ru_stime) / 1e6;
    values[COMMAND_RSS] = (double)usage->ru_maxrss * 1024;
    values[COMMAND_FAULTS] = (double)(usage->ru_minflt + usage->ru_majflt);
    values[COMMAND_MAJOR_FAULTS] = (double)usage->ru_majflt;
    values[COMMAND_SWITCHES] = (double)(usage->ru_nvcsw + usage->ru_nivcsw);
    values[COMMAND_INVOLUNTARY_SWITCHES] = (double)usage->ru_nivcsw;
}
