/* k6: its points, as JSON Lines or CSV, and both shapes of its summary. Times are milliseconds. */
#include "input/sheet.h"
#include "reader/reader.h"

#include <math.h>
#include <string.h>

#define FAILURES "http_req_failed"

static const char *wanted_metric(const struct intake *intake)
{
    return intake->options->metric ? intake->options->metric : "http_req_duration";
}

static bool take_point(struct intake *intake, const char *metric, double value)
{
    struct latency *latency = &intake->out->latency;
    bool is_time = text_equal(metric, wanted_metric(intake));
    if (!is_time && !text_equal(metric, FAILURES))
        return true;
    if (!(value >= 0 && value_is_usable(value)))
        return input_error(intake->input, "a number of 0 or more was expected for %s", metric);
    if (is_time)
        latency_record(latency, value / 1000, 1, intake->arena);
    else
        latency->errors = fmax(0, latency->errors) + (value > 0);
    return true;
}

static bool knows_points(struct text head)
{
    const char *end = head.data + strcspn(head.data, "\n"),
               *metric = strstr(head.data, "\"metric\"");
    return head.data[0] == '{' && metric && metric < end &&
           (strstr(head.data, "\"Point\"") || strstr(head.data, "\"Metric\""));
}

static bool read_points(struct intake *intake)
{
    struct text line;
    while ((line.data = input_line(intake->input, &line.length))) {
        /* Most lines are of other metrics. One that is cut short is parsed, for its error. */
        if (!line.length ||
            (line.data[line.length - 1] == '}' && !strstr(line.data, wanted_metric(intake)) &&
             !strstr(line.data, FAILURES)))
            continue;
        json_t *record = loose_json_parse(line, intake->input->line, intake->err);
        bool ok = record && (!text_equal(loose_string(record, "type"), "Point") ||
                             take_point(intake, loose_string(record, "metric"),
                                        loose_member(json_object_get(record, "data"), "value")));
        json_decref(record);
        if (!ok)
            return false;
    }
    return true;
}

const struct reader k6_points_reader = {"k6-points", SHAPE_LATENCY, knows_points, NULL,
                                        read_points};

static bool knows_csv(struct text head)
{
    return sheet_has_header(head.data, "metric_name", "metric_value");
}

static bool read_csv(struct intake *intake)
{
    struct sheet sheet;
    if (!sheet_open(&sheet, intake->input, intake->head))
        return false;
    size_t name = sheet_column(&sheet, "metric_name"), value = sheet_column(&sheet, "metric_value");
    if (name == SIZE_MAX || value == SIZE_MAX)
        return input_error(intake->input,
                           "a header with metric_name and metric_value was expected");
    while (sheet_next(&sheet)) {
        /* k6 puts no mark between thousands, so one alone is the decimal one. */
        const char *text = sheet.row.items[value];
        struct cell cell;
        bool has_comma = strchr(text, ',') &&
                         strrchr(text, ',') > (strchr(text, '.') ? strrchr(text, '.') : text);
        double number = cell_read(&cell, text) && !*cell.unit ? cell.value[has_comma] : NAN;
        if (!take_point(intake, sheet.row.items[name], number))
            return false;
    }
    return true;
}

const struct reader k6_csv_reader = {"k6-csv", SHAPE_LATENCY, knows_csv, NULL, read_csv};

static bool knows_summary(json_t *root)
{
    json_t *metrics = json_object_get(root, "metrics");
    return json_is_object(metrics) &&
           (json_object_get(root, "root_group") || json_object_get(metrics, "http_req_duration"));
}

static json_t *values_of(struct intake *intake, const char *name)
{
    json_t *metric = json_object_get(json_object_get(intake->json, "metrics"), name);
    return json_object_get(metric, "values") ? json_object_get(metric, "values") : metric;
}

static bool read_summary(struct intake *intake)
{
    static const char *const keys[QUANTILES] = {"med", "p(90)", "p(95)", "p(99)", "p(99.9)", "max"};
    struct latency *latency = &intake->out->latency;
    json_t *times = values_of(intake, wanted_metric(intake));
    if (!times) {
        error_set(intake->err, "it has no metric '%s'", wanted_metric(intake));
        return error_remedy(intake->err, "Pick one of its trends with --metric.");
    }
    for (enum quantile quantile = 0; quantile < QUANTILES; quantile++)
        latency->quantiles[quantile] = loose_member(times, keys[quantile]) / 1000;
    latency->count = loose_member(times, "count");
    if (isnan(latency->count))
        latency->count = loose_member(values_of(intake, "http_reqs"), "count");
    /* It is a rate of failures, so those are what "passes". */
    latency->errors = loose_member(values_of(intake, FAILURES), "passes");
    intake_note(intake, "It is a summary, and has only the quantiles that k6 stored.");
    return true;
}

const struct reader k6_summary_reader = {"k6-summary", SHAPE_LATENCY, NULL, knows_summary,
                                         read_summary};
