#include "model/metric.h"

const struct metric *metrics_require(const struct metrics *metrics, const char *name,
                                     struct error *err)
{
    list_each (metric, metrics) {
        if (!text_equal(metric->name, name))
            continue;
        if (!metric->missing)
            return metric;
        error_set(err, "the metric '%s' is not available: %s", name, metric->missing);
        error_remedy(err, "Use another, such as '%s'.", metrics->items[0].name);
        return NULL;
    }
    struct arena scratch = {0};
    struct strings known = {0};
    list_each (metric, metrics)
        if (!metric->missing)
            strings_add(&scratch, &known, metric->name);
    error_set(err, "unknown metric '%s'", name);
    error_suggest(err, name, &known);
    arena_release(&scratch);
    return NULL;
}
