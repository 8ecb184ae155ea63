#include "case/baseline.h"

static bool check_falsifiable(const struct conditions *conditions, struct error *err)
{
    list_each (expect, conditions) {
        list_each (kill, conditions) {
            if (expect->role != ROLE_EXPECT || kill->role != ROLE_WRONG_IF ||
                !conditions_overlap(expect, kill))
                continue;
            error_set(err, "one result could satisfy both --expect '%s' and --wrong-if '%s'",
                      expect->text, kill->text);
            return error_remedy(err, "Make them exclude each other, as in --expect 'time<0.5x' "
                                     "--wrong-if 'time>0.8x'.");
        }
    }
    return true;
}

/* A prediction that the unchanged code fulfils cannot tell a good change from none. */
static void warn_if_already_true(const struct plans *plans, const struct step *step)
{
    const struct results *results = &ledger_opening(step->ledger)->results;
    list_each (plan, plans) {
        const struct benchmark *baseline = results_baseline(results, plan->name);
        list_each (condition, &plan->criteria.conditions)
            if (baseline && condition->role == ROLE_EXPECT &&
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
    warn_if_already_true(&plans, step);

    const struct entry *last = ledger_last(ledger, ENTRY_PREDICT);
    const struct prediction *open = ledger_open_prediction(ledger);
    prediction.number = last ? last->prediction.number + 1 : 1;
    prediction.supersedes = open ? open->number : 0;
    *out = ledger_new_entry(ledger, ENTRY_PREDICT, step->arena);
    out->prediction = prediction;
    return ledger_append(ledger, out, step->arena, err);
}
