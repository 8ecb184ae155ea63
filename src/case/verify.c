#include "case/changes.h"
#include "case/conclusion.h"
#include "experiment/reported.h"
#include "experiment/trees.h"

#include <math.h>
#include <string.h>

/* How far the baseline may move from its first measurement before that is pointed out. */
static const double notable_drift = 1.25;

static bool check_parameters(const struct plans *plans, const struct strings *set,
                             struct arena *arena, struct error *err)
{
    struct strings known = {0};
    list_each (plan, plans)
        list_each (parameter, &plan->variants.items[0].parameters)
            strings_add(arena, &known, parameter->name);
    list_each (text, set) {
        const char *name = text_copy(arena, *text, strcspn(*text, "="));
        if (strings_contain(&known, name))
            continue;
        error_set(err, "--set: the case has no parameter '%s'", name);
        error_remedy(err, "A parameter gets its first value when the case is opened, by --set.");
        return error_suggest(err, name, &known);
    }
    return true;
}

/* The candidate is the working tree, with the given parameters on top of the baseline's. */
static bool find_candidate(struct verification *verification, struct baseline *baseline,
                           const struct strings *set, const struct step *step, struct error *err)
{
    struct workload inherited = {.values[KEY_SET] = baseline->set},
                    given = {.values[KEY_SET] = *set};
    workload_override(&inherited, &given, step->arena);
    verification->set = inherited.values[KEY_SET];
    if (!changes_take_snapshot(&verification->snapshot, baseline, step, err) ||
        !changes_list(&verification->changed, baseline, verification, step, err))
        return false;
    /* A kept change that is verified again, or was tried first and predicted afterwards, is still
     * the change to test. */
    const struct entry *source = &step->ledger->entries.items[baseline->number - 1];
    if (!verification->changed.count && source->kind == ENTRY_VERIFY &&
        (!source->verification.number || !verification->number)) {
        *baseline = baseline_at(step->ledger, source->verification.baseline);
        if (!changes_list(&verification->changed, baseline, verification, step, err))
            return false;
    }
    verification->baseline = baseline->number;
    if (verification->changed.count || baseline->snapshot.commit)
        return true;
    error_set(err, "the case was opened outside git, so the old files are gone and both variants "
                   "would run the same code");
    return error_remedy(err, "Change a parameter with --set NAME=VALUE; or run `git init`, and "
                             "open a case before you edit.");
}

static bool add_variant(struct plan *plan, const char *label, const struct strings *set,
                        const struct step *step, struct error *err)
{
    struct workload workload = workload_with_parameters(&plan->workload, set, step->arena);
    struct variants variants;
    if (!variants_expand(&variants, &workload, step->observer, step->arena, err) ||
        !baseline_require_single(&variants, err))
        return error_wrap(err, "--set");
    struct variant *variant = list_push(step->arena, &plan->variants);
    *variant = variants.items[0];
    variant->label = label;
    variant->alias = NULL;
    return true;
}

static bool has_relative_goal(const struct results *results)
{
    list_each (standing, &results->standings)
        if (standing->role == ROLE_GOAL && standing->unit == UNIT_MULTIPLE)
            return true;
    return false;
}

/* A goal of 0.5x is half of the first baseline, so that one runs too once the baseline has moved.
 */
static bool add_variants(struct plans *plans, const struct baseline *baseline,
                         const struct verification *verification, const struct step *step,
                         struct error *err)
{
    bool with_first =
        baseline->number > 1 && has_relative_goal(&ledger_opening(step->ledger)->results);
    list_each (plan, plans) {
        plan->variants.count = 0;
        plan->criteria.origin = with_first ? FIRST : NULL;
        if (!add_variant(plan, BASELINE, &baseline->set, step, err) ||
            !add_variant(plan, CANDIDATE, &verification->set, step, err) ||
            (with_first && !add_variant(plan, FIRST, &(struct strings){0}, step, err)))
            return false;
    }
    return true;
}

static bool make_plans(struct plans *plans, struct baseline *baseline,
                       struct verification *verification, const struct step *step,
                       const struct workload *flags, struct error *err)
{
    const struct prediction *prediction = ledger_open_prediction(step->ledger);
    const struct strings *set = &flags->values[KEY_SET];
    struct workload shared = *flags;
    shared.values[KEY_SET] = (struct strings){0};
    verification->number = prediction ? prediction->number : 0;
    struct conditions conditions = {0};
    return (!prediction || prediction_conditions(&conditions, prediction, step->arena, err)) &&
           baseline_plans(plans, step, &ledger_opening(step->ledger)->workloads, &shared, err) &&
           check_parameters(plans, set, step->arena, err) &&
           find_candidate(verification, baseline, set, step, err) &&
           add_variants(plans, baseline, verification, step, err) &&
           plans_settle(plans, &conditions, step->arena, err);
}

static void warn_of_changes(const struct strings *changed, struct observer *observer)
{
    if (!changed->count)
        observer_warn(observer,
                      "Nothing has changed since the baseline, so both variants run the same "
                      "code. Files that git ignores do not count.");
    else if (changed->count > 1)
        observer_warn(observer,
                      "More than one thing changed (%zu), so the result cannot say which of "
                      "them mattered.",
                      changed->count);
}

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

/* Whether a baseline moved along with its candidate, as when their hooks share something. */
static bool warn_of_drift(const struct plans *plans, const struct baseline *baseline,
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

static bool is_same_candidate(const struct verification *first, const struct verification *second)
{
    bool same = text_equal(first->snapshot.tree, second->snapshot.tree) &&
                first->changed.count == second->changed.count;
    list_each (change, &first->changed)
        same &= strings_contain(&second->changed, *change);
    return same;
}

static bool was_measured_before_prediction(const struct verification *verification,
                                           const struct ledger *ledger)
{
    list_each (entry, &ledger->entries)
        if (entry->kind == ENTRY_VERIFY && entry->verification.number != verification->number &&
            entry->verification.results.benchmarks.count &&
            is_same_candidate(&entry->verification, verification))
            return verification->number != 0;
    return false;
}

/* The workload's stderr stays out of the ledger, which is shared: it may hold anything. */
static bool record_failure(const struct verification *verification, const struct step *step,
                           const struct error *err)
{
    struct entry entry = ledger_new_entry(step->ledger, ENTRY_INVALID, step->arena);
    entry.failure = (struct failure){
        verification->number, text_format(step->arena, "%s", err->message), verification->changed};
    struct error later;
    if (err->kind == ERROR_WORKLOAD && !observer_interruptions(step->observer) &&
        !ledger_append(step->ledger, &entry, step->arena, &later))
        observer_warn(step->observer, "The failure was not recorded: %s.", later.message);
    return false;
}

bool step_verify(struct entry *out, const struct step *step, const struct workload *flags,
                 struct error *err)
{
    struct ledger *ledger = step->ledger;
    struct arena *arena = step->arena;
    const struct opening *opening = ledger_opening(ledger);
    /* A case that was opened outside git stays so. */
    struct checkout checkout = *ledger->checkout;
    checkout.in_git = opening->snapshot.commit != NULL;

    *out = ledger_new_entry(ledger, ENTRY_VERIFY, arena);
    struct verification *verification = &out->verification;
    struct plans plans;
    struct inputs inputs;
    struct baseline baseline = baseline_current(ledger);
    if ((!ledger_open_prediction(ledger) && !baseline_choose(&baseline, step, err)) ||
        !make_plans(&plans, &baseline, verification, step, flags, err) ||
        !inputs_list(&inputs, &opening->workloads, &checkout, arena, err) ||
        !inputs_recall(&inputs, opening->inputs_id, &checkout, step->observer, arena, err))
        return false;
    warn_of_changes(&verification->changed, step->observer);

    const struct snapshot snapshots[] = {baseline.snapshot, verification->snapshot,
                                         opening->snapshot};
    struct trees trees = {&checkout, snapshots, .inputs = &inputs};
    if (!trees_run(&verification->results, NULL, &plans, &trees, step->observer, arena, err))
        return record_failure(verification, step, err);
    bool moved = warn_of_drift(&plans, &baseline, &verification->results, step);
    verification->results.warnings = step->observer->warnings;
    verification->after_the_fact = was_measured_before_prediction(verification, ledger);
    conclusion_draw(verification, &plans, moved || trees.may_share_code);
    return snapshot_pin(&verification->snapshot, &checkout, ledger->name, arena, err) &&
           ledger_append(ledger, out, arena, err);
}
