/* The answer to Prometheus's query_range. Buckets give the requests of that time. Any other series,
 * a quantile's included, is only a history of values. */
#include "reader/prometheus.h"

#include <math.h>
#include <string.h>

static bool knows(json_t *root)
{
    return loose_string(json_object_get(root, "data"), "resultType") ||
           (text_equal(loose_string(root, "status"), "error") && loose_string(root, "errorType"));
}

static double value_at(json_t *values, size_t index)
{
    return loose_number(json_array_get(json_array_get(values, index), 1));
}

/* A counter that falls was reset, and has counted from zero since. */
static double increase_of(json_t *values)
{
    double sum = 0, last = NAN;
    for (size_t i = 0; i < json_array_size(values); i++) {
        double value = value_at(values, i);
        sum += isnan(last) || isnan(value) ? 0 : value >= last ? value - last : value;
        last = isnan(value) ? last : value;
    }
    return sum;
}

static void read_history(struct intake *intake, json_t *labels, json_t *values)
{
    struct builder name = {.arena = intake->arena};
    const char *key, *own = loose_string(labels, "__name__");
    json_t *label;
    size_t gaps = 0;
    builder_add(&name, own ? own : "value");
    json_object_foreach (labels, key, label)
        if (!text_equal(key, "__name__") && json_is_string(label))
            builder_format(&name, " %s=%s", key, json_string_value(label));
    for (size_t i = 0; i < json_array_size(values); i++) {
        gaps += isnan(value_at(values, i)) != 0;
        if (!isnan(value_at(values, i)))
            intake_sample(intake, name.data, dimension_of(""), value_at(values, i));
    }
    intake_note_skipped(intake, gaps, "point", "the query gave no number then");
    intake_note(intake, "These are a query's values over time, and no distribution of requests.");
}

static bool read_range(struct intake *intake)
{
    json_t *data = json_object_get(intake->json, "data"), *series;
    if (loose_string(intake->json, "error"))
        return error_set(intake->err, "the query failed: %s", loose_string(intake->json, "error"));
    if (!text_equal(loose_string(data, "resultType"), "matrix"))
        return error_set(intake->err, "the \"matrix\" that query_range gives was expected");
    struct families families = {0};
    size_t i;
    intake->origin = ORIGIN_HISTORY;
    json_array_foreach (json_object_get(data, "result"), i, series) {
        json_t *labels = json_object_get(series, "metric"),
               *values = json_object_get(series, "values");
        const char *bound = loose_string(labels, "le"), *name = loose_string(labels, "__name__");
        if (!json_is_array(values))
            return intake_expected(intake, "result", i, "a list as \"values\"");
        /* rate() and its kin drop the name, and so do sums of counters. */
        if (bound && (!name || !text_ends_with(name, BUCKET_SUFFIX))) {
            error_set(intake->err,
                      "its buckets have no name, so they may be rates and not counters");
            return error_remedy(intake->err,
                                "Query the series itself, as NAME" BUCKET_SUFFIX "{...}.");
        }
        if (!bound)
            read_history(intake, labels, values);
        else if (!families_add(&families,
                               text_copy(intake->arena, name, strlen(name) - strlen(BUCKET_SUFFIX)),
                               bound, increase_of(values), intake))
            return intake_expected(intake, "result", i, "a bound as \"le\", with counts");
    }
    intake->out->shape = families.sums.count ? SHAPE_LATENCY : SHAPE_RESULTS;
    if (families.sums.count)
        intake_note_skipped(intake, intake->out->results.benchmarks.count, "other result",
                            "it is no bucket");
    return !families.sums.count || families_finish(&families, intake);
}

const struct reader prometheus_range_reader = {"prometheus-range", SHAPE_LATENCY, NULL, knows,
                                               read_range};
