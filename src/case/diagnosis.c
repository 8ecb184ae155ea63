#include "case/diagnosis.h"

#include "base/spelling.h"
#include "case/changes.h"
#include "case/conclusion.h"
#include "experiment/command_metrics.h"
#include "experiment/shares.h"
#include "experiment/trees.h"

#include <string.h>
#include <sys/param.h>

/* A function's name may hold colons, so only a workload's name before one picks a workload. */
static void reread(struct condition *condition, const struct ledger *ledger, struct arena *arena)
{
    const char *subject =
        text_trim(arena, text_copy(arena, condition->text,
                                   (size_t)(strrchr(condition->text, condition->above ? '>' : '<') -
                                            condition->text)));
    const char *first = text_copy(arena, subject, strcspn(subject, ":"));
    bool is_named = subject[strlen(first)] && subject[strlen(first) + 1] != ':' &&
                    ledger_workload(ledger, first);
    condition->name = is_named ? first : NULL;
    condition->metric = is_named ? text_trim(arena, subject + strlen(first) + 1) : subject;
}

/* A share is a diagnosis unless it is a metric that a workload has, or nearly spells one that is a
 * share. */
static bool is_diagnostic(const struct condition *condition, const struct ledger *ledger,
                          struct arena *arena)
{
    struct strings metrics = {0}, shares = {0};
    if (condition->limit.unit != UNIT_SHARE || state_by_name(condition->metric) != STATE_NONE)
        return condition->limit.unit == UNIT_SHARE;
    list_each (benchmark, &ledger_opening(ledger)->results.benchmarks)
        list_each (measure, &benchmark->measures)
            strings_add(arena, measure->metric.unit == UNIT_SHARE ? &shares : &metrics,
                        measure->metric.name);
    /* A colon by itself ends a name that is no workload's, which the usual checks then speak of. */
    const char *colon = strrchr(condition->metric, ':');
    return !strings_contain(&metrics, condition->metric) &&
           !spelling_nearest(condition->metric, &shares) &&
           !(colon && (colon == condition->metric || colon[-1] != ':'));
}

static bool check_share(const struct condition *condition, struct error *err)
{
    struct strings states = {(const char **)state_names, STATES, 0};
    const char *nearest = spelling_nearest(condition->metric, &states);
    if (nearest && state_by_name(condition->metric) == STATE_NONE) {
        error_set(err, "'%s': there is no kind of wait '%s'", condition->text, condition->metric);
        return error_remedy(err, "Did you mean '%s'? For a function, write %s().", nearest,
                            condition->metric);
    }
    const char *vague[] = {"blocked", "io", "wait", "waiting", "idle", "off-cpu"};
    if (strings_contain(&(struct strings){vague, COUNT_OF(vague), 0}, condition->metric)) {
        error_set(err, "'%s': there is no kind of wait '%s'", condition->text, condition->metric);
        return error_suggest(err, "", &states);
    }
    if (condition->limit.value > 0 && condition->limit.value < 1)
        return true;
    error_set(err, "'%s' could never, or only ever, hold", condition->text);
    return error_remedy(err, "Give a share between 0%% and 100%%.");
}

static bool read_conditions(struct conditions *out, const struct prediction *prediction,
                            const struct step *step, struct error *err)
{
    if (!prediction_conditions(out, prediction, step->arena, err))
        return false;
    list_each (condition, out)
        if (condition->limit.unit == UNIT_SHARE)
            reread(condition, step->ledger, step->arena);
    return true;
}

bool diagnosis_recognise(struct prediction *prediction, const struct step *step, struct error *err)
{
    struct conditions conditions;
    size_t count = 0;
    if (!read_conditions(&conditions, prediction, step, err))
        return false;
    list_each (condition, &conditions) {
        bool is_one = is_diagnostic(condition, step->ledger, step->arena);
        if (is_one && !text_ends_with(condition->metric, "()") && !check_share(condition, err))
            return false;
        if (is_one && state_by_name(condition->metric) == STATE_NONE)
            observer_warn(step->observer, "'%s' is no kind of wait, so it is taken for a function.",
                          condition->metric);
        count += is_one;
    }
    prediction->is_diagnosis = count > 0;
    if (count && count < conditions.count) {
        error_set(err,
                  "a share of the time is a diagnosis of the baseline, and cannot stand beside "
                  "a condition on a change");
        return error_remedy(err, "Predict and verify the one, and then the other.");
    }
    for (size_t i = 0, given = prediction->wrong_if.count; !given && i < count; i++) {
        char *opposite = text_format(step->arena, "%s", conditions.items[i].text);
        *strrchr(opposite, conditions.items[i].above ? '>' : '<') =
            conditions.items[i].above ? '<' : '>';
        strings_add(step->arena, &prediction->wrong_if, opposite);
    }
    return true;
}

/* Keeps the plans that a condition concerns. Their goals play no part. */
static void aim(struct plans *plans, const struct conditions *conditions, struct arena *arena)
{
    size_t kept = 0, comparisons = 0;
    list_each (plan, plans) {
        struct strings names = {0};
        list_each (given, conditions) {
            if (given->name && !text_equal(given->name, plan->name))
                continue;
            struct condition *condition = list_push(arena, &plan->criteria.conditions);
            *condition = *given;
            condition->name = NULL;
            if (!strings_contain(&names, given->metric))
                *list_push(arena, &plan->shares) =
                    (struct metric){given->metric, .unit = UNIT_SHARE};
            strings_add(arena, &names, given->metric);
        }
        comparisons += plan->shares.count;
        plan->criteria.metric = plan->shares.count ? plan->shares.items[0].name : NULL;
        if (plan->shares.count)
            plans->items[kept++] = *plan;
    }
    plans->count = kept;
    list_each (plan, plans)
        plan->criteria.comparisons = MAX(1, comparisons);
}

bool diagnosis_verify(struct verification *verification, const struct step *step,
                      const struct workload *flags, struct error *err)
{
    const struct prediction *prediction = ledger_open_prediction(step->ledger);
    const struct opening *opening = ledger_opening(step->ledger);
    struct baseline baseline = baseline_current(step->ledger);
    struct checkout checkout = ledger_checkout(step->ledger);
    struct workloads workloads = {0};
    struct conditions conditions;
    struct plans plans;
    struct inputs inputs;
    struct trees trees = {&checkout, &baseline.snapshot, .inputs = &inputs};
    *verification = (struct verification){.number = prediction->number,
                                          .baseline = baseline.number,
                                          .snapshot = baseline.snapshot,
                                          .set = baseline.set};
    list_each (workload, &opening->workloads)
        *list_push(step->arena, &workloads) =
            workload_with_parameters(workload, &baseline.set, step->arena);
    if (!read_conditions(&conditions, prediction, step, err) ||
        !baseline_plans(&plans, step, &workloads, flags, err) ||
        !changes_require_baseline(&baseline, step, err) ||
        !inputs_list(&inputs, &opening->workloads, &checkout, step->arena, err) ||
        !inputs_recall(&inputs, opening->inputs_id, &checkout, step->observer, step->arena, err))
        return false;
    aim(&plans, &conditions, step->arena);
    verification->probe = "quick";
    list_each (plan, &plans)
        verification->probe = shares_need_stacks(&plan->shares) ? "stacks" : verification->probe;
    if (!trees_run(&verification->results, NULL, &plans, &trees, step->observer, step->arena, err))
        return false;
    conclusion_diagnose(verification);
    return true;
}
