/* BenchmarkDotNet's JSON, brief or full. */
#include "reader/reader.h"

#include <math.h>
#include <string.h>

static bool knows(json_t *root)
{
    return json_object_get(root, "HostEnvironmentInfo") && json_object_get(root, "Benchmarks");
}

/* "Type.Method: Job [Parameters]" holds the job, which the full name lacks. */
static const char *name_of(struct intake *intake, json_t *entry)
{
    const char *shown = loose_string(entry, "DisplayInfo"),
               *space = loose_string(entry, "Namespace");
    const char *usual = shown ? strstr(shown, ": DefaultJob") : NULL;
    if (!shown)
        return loose_string(entry, "FullName");
    return text_format(intake->arena, "%s%s%.*s%s", space ? space : "", space && *space ? "." : "",
                       (int)(usual ? usual - shown : (ptrdiff_t)strlen(shown)), shown,
                       usual ? usual + strlen(": DefaultJob") : "");
}

/* Each launch is a process. Only the results count: the rest is warm-up and overhead. */
static bool read_launches(struct intake *intake, const char *name, json_t *measurements)
{
    double launch = NAN;
    size_t i, launches = 0;
    json_t *each;
    for (int pass = 0; pass < 2 && (!pass || launches > 1); pass++) {
        json_array_foreach (measurements, i, each) {
            if (!text_equal(loose_string(each, "IterationStage"), "Result") ||
                !text_equal(loose_string(each, "IterationMode"), "Workload"))
                continue;
            bool is_new = loose_member(each, "LaunchIndex") > launch || isnan(launch);
            launch = loose_member(each, "LaunchIndex");
            launches += is_new && !isnan(launch);
            if (pass && is_new)
                benchmark_end_process(intake_benchmark(intake, name), intake->arena);
            if (pass && loose_member(each, "Operations") > 0)
                intake_sample(intake, name, dimension_of("ns"),
                              loose_member(each, "Nanoseconds") / loose_member(each, "Operations"));
        }
    }
    benchmark_end_process(intake_benchmark(intake, name), intake->arena);
    return launches > 1;
}

static bool read_bdn_json(struct intake *intake)
{
    json_t *host = json_object_get(intake->json, "HostEnvironmentInfo"), *entry;
    double cpus = loose_member(host, "LogicalCoreCount");
    intake->origin = ORIGIN_ONE_PROCESS;
    intake->out->results.machine = (struct machine){
        .cpu = intake_keep(intake, loose_string(host, "ProcessorName")),
        .architecture = intake_keep(intake, loose_string(host, "Architecture")),
        .system = intake_keep(intake, loose_string(host, "OsVersion")),
        .cpus = cpus > 0 && cpus < 1e6 ? (size_t)cpus : 0,
    };
    size_t i;
    json_array_foreach (json_object_get(intake->json, "Benchmarks"), i, entry) {
        const char *name = name_of(intake, entry);
        json_t *statistics = json_object_get(entry, "Statistics");
        json_t *values = json_object_get(statistics, "OriginalValues");
        if (!name)
            return intake_expected(intake, "Benchmarks", i, "a \"DisplayInfo\"");
        if (!json_is_object(statistics)) {
            intake_benchmark(intake, name)->failure = "it has no statistics";
            continue;
        }
        if (!read_launches(intake, name, json_object_get(entry, "Measurements")) &&
            (values ? !intake_samples(intake, name, dimension_of("ns"), values)
                    : isnan(loose_member(statistics, "Median"))))
            return intake_expected(intake, "Benchmarks", i,
                                   "a list of numbers as \"OriginalValues\"");
        if (!intake_benchmark(intake, name)->measures.count)
            intake_summary(intake, name, dimension_of("ns"), loose_member(statistics, "Median"));
        intake_summary(
            intake, name, dimension_of("B/op"),
            loose_member(json_object_get(entry, "Memory"), "BytesAllocatedPerOperation"));
    }
    results_settle_processes(&intake->out->results);
    return true;
}

const struct reader bdn_json_reader = {"bdn-json", SHAPE_RESULTS, NULL, knows, read_bdn_json};
