/* JMH's JSON. Each fork is a process. */
#include "reader/jmh.h"

#include <math.h>
#include <string.h>

static bool knows(json_t *root)
{
    return json_object_get(json_array_get(root, 0), "primaryMetric");
}

bool jmh_dimension(struct dimension *out, const char *secondary, const char *unit)
{
    *out = dimension_of(unit);
    return !secondary || text_ends_with(secondary, "gc.alloc.rate.norm");
}

static const char *name_of(struct intake *intake, json_t *entry)
{
    struct builder name = {.arena = intake->arena};
    json_t *parameters = json_object_get(entry, "params"), *value;
    const char *key;
    builder_format(&name, "%s %s", loose_string(entry, "benchmark"), loose_string(entry, "mode"));
    json_object_foreach (parameters, key, value)
        builder_format(&name, " %s=%s", key,
                       json_is_string(value) ? json_string_value(value) : "?");
    if (loose_member(entry, "threads") > 1)
        builder_format(&name, " threads=%.0f", loose_member(entry, "threads"));
    return builder_string(&name);
}

/* In sample mode an iteration is a list of [value, count], and counts as its mean. */
static double mean_of(json_t *histogram)
{
    double sum = 0, count = 0;
    json_t *pair;
    size_t i;
    json_array_foreach (histogram, i, pair) {
        sum += loose_number(json_array_get(pair, 0)) * loose_number(json_array_get(pair, 1));
        count += loose_number(json_array_get(pair, 1));
    }
    return count > 0 ? sum / count : NAN;
}

static bool read_metric(struct intake *intake, const char *name, const char *secondary,
                        json_t *metric)
{
    struct dimension dimension;
    if (!loose_string(metric, "scoreUnit"))
        return false;
    if (!jmh_dimension(&dimension, secondary, loose_string(metric, "scoreUnit")))
        return true;
    json_t *histograms = json_object_get(metric, "rawDataHistogram"), *fork, *iteration;
    json_t *forks = histograms ? histograms : json_object_get(metric, "rawData");
    size_t i, k;
    json_array_foreach (forks, i, fork) {
        if (histograms)
            json_array_foreach (fork, k, iteration)
                intake_sample(intake, name, dimension, mean_of(iteration));
        else if (!intake_samples(intake, name, dimension, fork))
            return false;
        struct measure *measure =
            benchmark_find(intake_benchmark(intake, name), dimension.metric.name);
        if (measure)
            measure_end_process(measure, intake->arena);
    }
    if (!json_array_size(forks))
        intake_summary(intake, name, dimension, loose_member(metric, "score"));
    return true;
}

static bool read_jmh(struct intake *intake)
{
    json_t *entry, *metric;
    const char *key;
    size_t i;
    intake->origin = ORIGIN_ONE_PROCESS;
    json_array_foreach (intake->json, i, entry) {
        if (!loose_string(entry, "benchmark") || !loose_string(entry, "mode"))
            return intake_expected(intake, "", i, "a \"benchmark\" with its \"mode\"");
        const char *name = name_of(intake, entry);
        if (!read_metric(intake, name, NULL, json_object_get(entry, "primaryMetric")))
            return intake_expected(intake, "", i,
                                   "a \"primaryMetric\" with a unit and lists of numbers");
        if (!intake_benchmark(intake, name)->measures.count)
            intake_benchmark(intake, name)->failure = "it has no score";
        json_object_foreach (json_object_get(entry, "secondaryMetrics"), key, metric)
            read_metric(intake, name, key, metric);
        if (loose_string(entry, "vmVersion"))
            intake->out->results.machine.system =
                text_format(intake->arena, "JVM %s", loose_string(entry, "vmVersion"));
    }
    results_settle_processes(&intake->out->results);
    return true;
}

const struct reader jmh_reader = {"jmh", SHAPE_RESULTS, NULL, knows, read_jmh};
