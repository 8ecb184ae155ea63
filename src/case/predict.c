#include "case/baseline.h"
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

bool step_predict(struct entry *out, const struct step *step, struct prediction prediction,
                  struct error *err)
{
    struct ledger *ledger = step->ledger;
    struct conditions conditions;
    struct plans plans;
    if (!prediction_conditions(&conditions, &prediction, step->arena, err) ||
        !baseline_plans(&plans, step, &ledger_opening(ledger)->workloads, NULL, err) ||
        !plans_settle(&plans, &conditions, step->arena, err) ||
        !check_falsifiable(&conditions, err))
        return false;
    struct baseline baseline;
    if (!baseline_choose(&baseline, step, err))
        return false;
    list_each (plan, &plans) {
        struct results own = reported_select(baseline.results, plan, baseline.variant, step->arena);
        if (!reported_check(&plan->criteria, &own, step->arena, err))
            return false;
    }
    warn_if_already_true(&plans, &baseline, step);
    prediction.baseline = baseline.number;
    if (baseline.number > 1 && !ledger->entries.items[baseline.number - 1].verification.number)
        observer_warn(step->observer,
                      "The change of step %zu is now part of the baseline. If this prediction is "
                      "about that change, verify before you edit anything else.",
                      baseline.number);

    const struct entry *last = ledger_last(ledger, ENTRY_PREDICT);
    const struct prediction *open = ledger_open_prediction(ledger);
    prediction.number = last ? last->prediction.number + 1 : 1;
    prediction.supersedes = open ? open->number : 0;
    *out = ledger_new_entry(ledger, ENTRY_PREDICT, step->arena);
    out->prediction = prediction;
    return ledger_append(ledger, out, step->arena, err);
}
