#include "cli/file_command.h"

#include "experiment/command_metrics.h"
#include "model/latency.h"

const char *file_command_label(const struct arguments *arguments, size_t position,
                               struct arena *arena)
{
    const char *path = arguments->positional.items[position];
    struct strings earlier = {arguments->positional.items, position, 0};
    const char *label = text_equal(path, "-") ? "stdin" : path;
    return strings_contain(&earlier, path) ? text_format(arena, "%s #%zu", label, position + 1)
                                           : label;
}

struct dataset *file_command_load(const struct arguments *arguments, bool runs_apart,
                                  struct session *session)
{
    const struct strings *paths = &arguments->positional;
    struct dataset *datasets = arena_alloc(session->arena, paths->count, sizeof(*datasets));
    struct read_options options = command_read_options(&arguments->flags);
    options.metric = workload_value(&arguments->flags, KEY_METRIC);
    options.runs_apart = runs_apart;
    /* When latencies are compared, a quantile is the metric to judge, and picks no series. */
    if (runs_apart &&
        strings_contain(&(struct strings){(const char **)quantile_names, QUANTILES, 0},
                        options.metric))
        options.metric = NULL;
    for (size_t i = 0; i < paths->count; i++) {
        struct dataset *dataset = &datasets[i];
        if (!dataset_load(dataset, paths->items[i], &options, session->arena, &session->err))
            return NULL;
        if (!dataset_filter(&dataset->results, workload_value(&arguments->flags, KEY_FILTER),
                            &session->err) ||
            (dataset->shape == SHAPE_PROFILE &&
             !profile_command_narrow(&dataset->profile, arguments, session))) {
            error_wrap(&session->err, "%s", paths->items[i]);
            return NULL;
        }
        list_each (note, &dataset->notes)
            observer_warn(&session->observer, "%s%s%s", paths->count > 1 ? paths->items[i] : "",
                          paths->count > 1 ? ": " : "", *note);
    }
    return datasets;
}
