/* The metrics of a command, and where each comes from. */
#pragma once

#include "experiment/workload.h"
#include "model/metric.h"
#include "reader/dataset.h"
#include "run/counters.h"
#include "runner/protocol.h"

/* Positions in the list of a command's metrics, and in its samples. */
enum command_metric {
    COMMAND_MAIN, /* "time"; under --read, "value" */
    COMMAND_CPU,
    COMMAND_USER,
    COMMAND_SYSTEM,
    COMMAND_RSS,
    COMMAND_FAULTS,
    COMMAND_MAJOR_FAULTS,
    COMMAND_SWITCHES,
    COMMAND_INVOLUNTARY_SWITCHES,
    COMMAND_FIRST_COUNTER,
    COMMAND_WALL = COMMAND_FIRST_COUNTER + HARDWARE_COUNTERS, /* listed only under --read */
    COMMAND_METRICS
};

bool command_reports_value(const struct workload *workload);

/* From the keys about reading, which show and compare take too. */
struct read_options command_read_options(const struct workload *workload);

struct metrics command_metrics(const struct workload *workload, struct arena *arena);

/* Fills in all but the counters, with wall time as the main metric. */
void command_metrics_from_reply(double values[COMMAND_METRICS], const struct runner_reply *reply);
