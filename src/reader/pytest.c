/* pytest-benchmark's JSON. */
#include "reader/reader.h"

#include <math.h>

static bool knows(json_t *root)
{
    return json_object_get(root, "machine_info") && json_object_get(root, "benchmarks");
}

static bool read_pytest(struct intake *intake)
{
    json_t *host = json_object_get(intake->json, "machine_info"), *entry;
    intake->origin = ORIGIN_ONE_PROCESS;
    intake->out->results.machine = (struct machine){
        .cpu = intake_keep(intake, loose_string(json_object_get(host, "cpu"), "brand_raw")),
        .architecture = intake_keep(intake, loose_string(host, "machine")),
        .system = intake_keep(intake, loose_string(host, "system")),
    };
    size_t i;
    json_array_foreach (json_object_get(intake->json, "benchmarks"), i, entry) {
        const char *name =
            loose_string(entry, loose_string(entry, "fullname") ? "fullname" : "name");
        json_t *statistics = json_object_get(entry, "stats"),
               *data = json_object_get(statistics, "data");
        if (!name || (data ? !intake_samples(intake, name, dimension_of("s"), data)
                           : isnan(loose_member(statistics, "median"))))
            return intake_expected(intake, "benchmarks", i,
                                   "a \"name\" with numbers in its \"stats\"");
        if (!json_array_size(data))
            intake_summary(intake, name, dimension_of("s"), loose_member(statistics, "median"));
    }
    return true;
}

const struct reader pytest_reader = {"pytest-benchmark", SHAPE_RESULTS, NULL, knows, read_pytest};
