#include "case/amdahl.h"
#include "case/diagnosis.h"
#include "case/time_box.h"
#include "experiment/reported.h"

/* An expectation about the same quantity that the condition contradicts, or with overlap, one that
 * it does not. */
static const struct condition *find_expectation(const struct conditions *conditions,
                                                const struct condition *condition, bool overlap)
{
    list_each (expect, conditions)
        if (expect->role == ROLE_EXPECT && conditions_comparable(expect, condition) &&
            conditions_overlap(expect, condition) == overlap)
            return expect;
    return NULL;
}

static bool check_falsifiable(const struct conditions *conditions, struct error *err)
{
    list_each (condition, conditions) {
        const struct condition *excluded = find_expectation(conditions, condition, false);
        const struct condition *allowed = find_expectation(conditions, condition, true);
        if (condition->role == ROLE_EXPECT && excluded) {
            error_set(err, "no result could satisfy both --expect '%s' and --expect '%s'",
                      condition->text, excluded->text);
            return error_remedy(err, "Drop one, or turn it round.");
        }
        if (condition->role == ROLE_WRONG_IF && allowed && !excluded) {
            error_set(err, "one result could satisfy both --expect '%s' and --wrong-if '%s'",
                      allowed->text, condition->text);
            return error_remedy(
                err,
                "Make them exclude each other, as in --expect 'time<0.5x' --wrong-if 'time>0.8x'.");
        }
    }
    return true;
}

/* A prediction that the unchanged code fulfils cannot tell a good change from none. */
static void warn_if_already_true(const struct plans *plans, const struct baseline *chosen,
                                 const struct step *step)
{
    list_each (plan, plans) {
        struct results own = reported_select(chosen->results, plan, chosen->variant, step->arena);
        list_each (baseline, &own.benchmarks)
            list_each (condition, &plan->criteria.conditions)
                if (condition->role == ROLE_EXPECT &&
                    (!condition->name || text_equal(condition->name, baseline->name)) &&
                    assessment_standing(condition, baseline, baseline, 1).ruling.decision !=
                        DECISION_HOLDS)
                    return;
    }
    observer_warn(step->observer,
                  "The baseline already does what you expect, so a change that does "
                  "nothing would too. Expect more.");
}

static void warn_of_floor(const struct plan *plan, const struct baseline *baseline,
                          const struct step *step)
{
    list_each (distance, &baseline->results->floors)
        list_each (condition, &plan->criteria.conditions)
            if (condition->role == ROLE_EXPECT && text_equal(distance->name, plan->name) &&
                text_equal(condition->metric, distance->metric) &&
                floor_rules_out(distance->floor, condition, distance->measured))
                observer_warn(
                    step->observer,
                    "'%s' lies beyond the floor of %s: it takes a change of architecture.",
                    condition->text,
                    unit_format(step->arena, distance->floor.value, distance->floor.unit));
}

static bool check_change(struct prediction *prediction, const struct conditions *conditions,
                         const struct baseline *baseline, const struct step *step,
                         struct error *err)
{
    const struct ledger *ledger = step->ledger;
    struct plans plans;
    if (!baseline_plans(&plans, step, &ledger_opening(ledger)->workloads, NULL, err) ||
        !plans_settle(&plans, conditions, step->arena, err) || !check_falsifiable(conditions, err))
        return false;
    list_each (plan, &plans) {
        struct results own =
            reported_select(baseline->results, plan, baseline->variant, step->arena);
        if (!reported_check(&plan->criteria, &own, step->arena, err))
            return false;
        warn_of_floor(plan, baseline, step);
    }
    if (!prediction->wrong_if.count) {
        error_set(err, "predict needs --wrong-if, for what would refute the hypothesis");
        return error_remedy(err, "For example: --expect 'time<0.2x' --wrong-if 'time>0.5x'");
    }
    if (prediction->target && !amdahl_weigh_target(prediction, &plans, baseline, step, err))
        return false;
    warn_if_already_true(&plans, baseline, step);
    if (baseline->number > 1 && !ledger->entries.items[baseline->number - 1].verification.number)
        observer_warn(step->observer,
                      "The change of step %zu is now part of the baseline. If this prediction is "
                      "about that change, verify before you edit anything else.",
                      baseline->number);
    return true;
}

static bool check_prediction(struct prediction *prediction, const struct baseline *baseline,
                             const struct step *step, struct error *err)
{
    struct conditions conditions;
    if (!diagnosis_recognise(prediction, step, err) ||
        !prediction_conditions(&conditions, prediction, step->arena, err))
        return false;
    if (!prediction->is_diagnosis)
        return check_change(prediction, &conditions, baseline, step, err);
    if (!prediction->target)
        return check_falsifiable(&conditions, err);
    error_set(err, "--target names what a change will remove, and a diagnosis changes nothing");
    return error_remedy(err, "Leave it out.");
}

bool step_predict(struct entry *out, const struct step *step, struct prediction prediction,
                  struct error *err)
{
    struct ledger *ledger = step->ledger;
    struct baseline baseline;
    if (!time_box_check_extension(ledger, step->allowance_s, step->arena, err) ||
        !baseline_choose(&baseline, step, err) ||
        !check_prediction(&prediction, &baseline, step, err))
        return false;
    const struct entry *last = ledger_last(ledger, ENTRY_PREDICT);
    const struct prediction *open = ledger_open_prediction(ledger);
    bool is_beyond = ceilings_broken(&prediction.ceilings);
    prediction.baseline = baseline.number;
    prediction.is_refused = is_beyond && !prediction.is_forced;
    prediction.is_forced &= is_beyond;
    *out = ledger_new_entry(ledger, ENTRY_PREDICT, step->arena);
    out->prediction = prediction;
    if (prediction.is_refused)
        return true;
    out->prediction.number = last ? last->prediction.number + 1 : 1;
    out->prediction.supersedes = open ? open->number : 0;
    out->allowance_s = step->allowance_s;
    return ledger_append(ledger, out, step->arena, err);
}
