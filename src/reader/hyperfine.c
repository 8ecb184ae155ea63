/* hyperfine's JSON. */
#include "reader/reader.h"

#include <math.h>

static bool knows(json_t *root)
{
    json_t *first = json_array_get(json_object_get(root, "results"), 0);
    return loose_string(first, "command") && json_object_get(first, "mean");
}

/* Two commands may be the same text, with other parameters or hooks. */
static const char *name_of(struct intake *intake, json_t *results, size_t index)
{
    const char *command = loose_string(json_array_get(results, index), "command");
    size_t twins = 0;
    for (size_t i = 0; i < index && index < 1000; i++)
        twins += text_equal(command, loose_string(json_array_get(results, i), "command"));
    return twins ? text_format(intake->arena, "%s #%zu", command, twins + 1) : command;
}

static void read_exit_codes(struct intake *intake, const char *name, json_t *codes)
{
    struct benchmark *benchmark = intake_benchmark(intake, name);
    size_t failures = 0, i;
    json_t *code;
    json_array_foreach (codes, i, code) {
        failures += loose_number(code) != 0;
        *list_push(intake->arena, &benchmark->exit_codes) =
            json_is_number(code) ? loose_number(code) : -1;
    }
    if (failures)
        benchmark->failure = text_format(intake->arena, "it failed in %zu of %s", failures,
                                         text_count(intake->arena, json_array_size(codes), "run"));
}

static bool read_hyperfine(struct intake *intake)
{
    json_t *results = json_object_get(intake->json, "results"), *result;
    size_t i;
    json_array_foreach (results, i, result) {
        if (!loose_string(result, "command"))
            return intake_expected(intake, "results", i, "a \"command\"");
        const char *name = name_of(intake, results, i);
        json_t *times = json_object_get(result, "times");
        double centre = loose_member(result, json_object_get(result, "median") ? "median" : "mean");
        if (times ? !intake_samples(intake, name, dimension_of("s"), times) : isnan(centre))
            return intake_expected(intake, "results", i, "a list of numbers as \"times\"");
        if (!times)
            intake_summary(intake, name, dimension_of("s"), centre);
        intake_samples(intake, name, dimension_named("B", "rss"),
                       json_object_get(result, "memory_usage_byte"));
        read_exit_codes(intake, name, json_object_get(result, "exit_codes"));
        intake_benchmark(intake, name)->command =
            intake_keep(intake, loose_string(result, "command"));
    }
    return true;
}

const struct reader hyperfine_reader = {"hyperfine", SHAPE_RESULTS, NULL, knows, read_hyperfine};
