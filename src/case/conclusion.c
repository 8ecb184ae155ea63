#include "case/conclusion.h"

#include "case/baseline.h"

/* Any one kill condition is enough. */
static enum decision kill_standing(const struct results *results)
{
    enum decision decision = DECISION_FAILS;
    list_each (standing, &results->standings)
        if (standing->role == ROLE_WRONG_IF && standing->ruling.decision < decision)
            decision = standing->ruling.decision;
    return decision;
}

/* An absolute limit can be met because the machine is faster today. The baseline, which ran beside
 * the candidate, shows whether the change was needed for it. */
static bool change_made_the_difference(const struct results *results, const struct plans *plans)
{
    list_each (plan, plans) {
        const struct benchmark *baseline = results_baseline(results, plan->name);
        list_each (condition, &plan->criteria.conditions) {
            if (condition->role != ROLE_EXPECT || !baseline)
                continue;
            const struct comparison *comparison =
                results_comparison(results, plan->name, CANDIDATE, condition->metric);
            enum verdict verdict = comparison ? comparison->judgement.verdict : VERDICT_UNCLEAR;
            struct standing before =
                assessment_standing(condition, baseline, baseline, plan->criteria.comparisons);
            if (condition->limit.unit == UNIT_MULTIPLE ||
                before.ruling.decision == DECISION_FAILS || verdict == VERDICT_BETTER ||
                verdict == VERDICT_WORSE)
                return true;
        }
    }
    return false;
}

static void judge_hypothesis(struct verification *verification, const struct plans *plans)
{
    const struct results *results = &verification->results;
    enum decision expected = results_standing(results, ROLE_EXPECT),
                  killed = kill_standing(results);
    verification->hypothesis = DECISION_UNCLEAR;
    if (!verification->number)
        return;
    if (results_interrupted(results))
        verification->reason = "the run was interrupted";
    else if (!verification->changed.count)
        verification->reason = "nothing has changed, so it was not tested";
    else if (killed == DECISION_HOLDS)
        verification->hypothesis = DECISION_FAILS;
    else if (killed == DECISION_UNCLEAR || expected == DECISION_UNCLEAR)
        verification->reason = "these runs do not decide it";
    else if (expected == DECISION_FAILS)
        verification->reason = "the result lies between the prediction and the kill condition";
    else if (!change_made_the_difference(results, plans))
        verification->reason = "the baseline meets the prediction too";
    else
        verification->hypothesis = DECISION_HOLDS;
}

static size_t count_verdicts(const struct results *results, enum verdict verdict)
{
    size_t count = 0;
    list_each (comparison, &results->comparisons)
        count += comparison->judged && comparison->judgement.verdict == verdict;
    return count;
}

static void advise(struct verification *verification, enum advice advice, const char *explanation)
{
    verification->advice = advice;
    verification->explanation = explanation;
}

static void advise_on_gain(struct verification *verification, bool has_goal, enum decision goal)
{
    if (verification->hypothesis == DECISION_FAILS)
        advise(verification, ADVICE_KEEP,
               "The change helps, though not as predicted: keep it, and think again.");
    else if (!has_goal)
        advise(verification, ADVICE_KEEP, "The change helps: keep it.");
    else if (goal == DECISION_FAILS)
        advise(verification, ADVICE_KEEP,
               "The change helps, but the goal is still missed: keep it, and go on.");
    else
        advise(verification, ADVICE_KEEP,
               "The change helps: keep it. Whether the goal is met is unclear.");
}

static void choose_advice(struct verification *verification)
{
    const struct results *results = &verification->results;
    bool has_goal = results_have_role(results, ROLE_GOAL);
    enum decision goal = results_standing(results, ROLE_GOAL);
    enum decision guards = results_standing(results, ROLE_GUARD), gate = results_gate(results);
    bool helps =
        count_verdicts(results, VERDICT_BETTER) || verification->hypothesis == DECISION_HOLDS;
    bool harmless = guards == DECISION_HOLDS && gate == DECISION_HOLDS;

    if (results_interrupted(results))
        advise(verification, ADVICE_CONTINUE, "Verify again for a verdict.");
    else if (!verification->changed.count)
        advise(verification, ADVICE_CONTINUE, "Make the change, and verify again.");
    else if (gate == DECISION_FAILS)
        advise(verification, ADVICE_REVERT, "The change makes it worse: revert it.");
    else if (guards == DECISION_FAILS)
        advise(verification, ADVICE_REVERT, "The change breaks a guard: revert it.");
    else if (harmless && has_goal && goal == DECISION_HOLDS)
        advise(verification, ADVICE_STOP,
               helps ? "Goal met: keep the change and stop."
                     : "Goal met, though not shown to be by this change: stop.");
    else if (harmless && helps)
        advise_on_gain(verification, has_goal, goal);
    else if (!helps && !count_verdicts(results, VERDICT_UNCLEAR))
        advise(verification, ADVICE_REVERT, "The change makes no difference: revert it.");
    else if (!helps && verification->hypothesis == DECISION_FAILS)
        advise(verification, ADVICE_REVERT, "No gain was shown: revert the change.");
    else
        advise(verification, ADVICE_CONTINUE,
               "Not decided: continue, with more runs or a quieter machine.");
}

void conclusion_draw(struct verification *verification, const struct plans *plans)
{
    judge_hypothesis(verification, plans);
    choose_advice(verification);
}
