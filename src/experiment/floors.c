#include "experiment/floors.h"

#include "experiment/parameters.h"

bool floors_parse(struct floor *out, const struct workload *workload,
                  const struct parameters *parameters, struct arena *arena, struct error *err)
{
    struct known_costs costs = costs_built_in(arena);
    if (!costs_define(&costs, &workload->values[KEY_COST], arena, err))
        return workload_blame(workload, KEY_COST, err);
    return floor_parse(out, parameters_fill(parameters, workload_value(workload, KEY_FLOOR), arena),
                       &costs, arena, err) ||
           workload_blame(workload, KEY_FLOOR, err);
}

/* The judged metric if the floor bounds it, or else the first that it does. */
static const struct measure *find_bounded(const struct benchmark *benchmark, const char *judged,
                                          struct quantity floor)
{
    const struct measure *found = NULL;
    list_each (measure, &benchmark->measures)
        if (floor_bounds(floor, measure->metric.name, measure->metric.unit) &&
            (!found || text_equal(measure->metric.name, judged)))
            found = measure;
    return found;
}

static void find_impossible(struct distance *distance, const struct benchmark *origin,
                            const struct criteria *criteria, struct arena *arena)
{
    list_each (goal, &criteria->conditions) {
        const struct measure *measure = benchmark_find(origin, goal->metric);
        if (goal->role == ROLE_GOAL && measure &&
            (!goal->name || text_equal(goal->name, distance->name) ||
             text_equal(goal->name, distance->variant)) &&
            floor_bounds(distance->floor, goal->metric, measure->metric.unit) &&
            floor_rules_out(distance->floor, goal, measure_median(measure).estimate))
            strings_add(arena, &distance->impossible, goal->text);
    }
}

void floors_record(struct results *results, const struct plan *plan,
                   const struct criteria *criteria, struct observer *observer, struct arena *arena)
{
    if (!plan->workload.values[KEY_FLOOR].count)
        return;
    list_each (benchmark, &results->benchmarks) {
        const struct benchmark *baseline = results_baseline(results, benchmark->name);
        const struct benchmark *origin =
            criteria->origin ? results_find(results, benchmark->name, criteria->origin) : baseline;
        struct floor floor = {0};
        struct error checked_before;
        if ((benchmark == baseline && plan->variants.count > 1) ||
            !criteria_is_contender(criteria, benchmark->variant) ||
            !floors_parse(&floor, &plan->workload, &benchmark->parameters, arena, &checked_before))
            continue;
        const struct measure *measure =
            find_bounded(benchmark, criteria_metric(criteria, baseline), floor.limit);
        if (!measure) {
            observer_warn(observer, "The floor is not used: '%s' has no metric that is %s.",
                          benchmark->name, unit_example(floor.limit.unit));
            continue;
        }
        struct distance *distance = list_push(arena, &results->floors);
        *distance = (struct distance){
            benchmark->name,  benchmark->variant, measure->metric.name,
            floor.expression, floor.limit,        .measured = measure_median(measure).estimate};
        find_impossible(distance, origin, criteria, arena);
    }
}
