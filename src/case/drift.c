#include "case/drift.h"

#include "case/conclusion.h"
#include "experiment/reported.h"

#include <math.h>
#include <string.h>

/* How far the baseline may move from its first measurement before that is pointed out. */
static const double notable_drift = 1.25;

static bool warn_if_moved(const struct benchmark *first, const struct benchmark *again,
                          const char *metric, const char *reading, const struct step *step)
{
    const struct measure *old = first ? benchmark_find(first, metric) : NULL;
    const struct measure *new = again ? benchmark_find(again, metric) : NULL;
    if (!old || !new)
        return false;
    struct interval then = measure_median(old), now = measure_median(new);
    bool moved = (now.low > then.high || now.high < then.low) &&
                 fabs(log(now.estimate / then.estimate)) > log(notable_drift);
    if (moved)
        observer_warn(step->observer,
                      "The baseline's %s is now %s, and was %s when first measured. %s", metric,
                      unit_format(step->arena, now.estimate, old->metric.unit),
                      unit_format(step->arena, then.estimate, old->metric.unit), reading);
    return moved;
}

bool drift_warn(const struct plans *plans, const struct baseline *baseline,
                const struct results *results, const struct step *step)
{
    bool suspect = false;
    list_each (plan, plans) {
        const char *const *hooks = plan->variants.items[0].text;
        struct results own =
            reported_select(baseline->results, plan, baseline->variant, step->arena);
        list_each (first, &own.benchmarks) {
            const struct benchmark *again = results_baseline(results, first->name);
            list_each (condition, &plan->criteria.conditions)
                if (condition->limit.unit != UNIT_MULTIPLE &&
                    (!condition->name || strstr(first->name, condition->name)))
                    warn_if_moved(
                        first, again, condition->metric,
                        "The comparison is safe from such drift, but absolute limits are not.",
                        step);
            if ((hooks[KEY_BUILD] || hooks[KEY_SETUP]) && !conclusion_sees_difference(results))
                suspect |= warn_if_moved(
                    first, again, results_judged_metric(baseline->results, first->name),
                    "If build or setup acts outside the tree, both variants run "
                    "the same code: do that in --prepare.",
                    step);
        }
    }
    return suspect;
}
