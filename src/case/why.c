#include "case/amdahl.h"
#include "experiment/trees.h"

static bool pick_workload(struct workloads *out, const struct step *step, const char *name,
                          struct error *err)
{
    const struct workloads *all = &ledger_opening(step->ledger)->workloads;
    struct strings names = {0};
    list_each (workload, all) {
        strings_add(step->arena, &names, workload->name);
        if (name ? text_equal(name, workload->name) : all->count == 1)
            *list_push(step->arena, out) = *workload;
    }
    if (out->count)
        return true;
    if (name) {
        error_set(err, "the case has no workload '%s'", name);
        return error_suggest(err, name, &names);
    }
    error_set(err, "the case has %zu workloads, and a profile is of one", all->count);
    return error_remedy(err, "Pick with --workload from: %s.",
                        strings_join(step->arena, &names, ", "));
}

static bool take_profile(struct insight *insight, const struct workloads *picked,
                         const struct workload *flags, const struct profiling *profiling,
                         const struct step *step, struct error *err)
{
    const struct opening *opening = ledger_opening(step->ledger);
    struct checkout checkout = ledger_checkout(step->ledger);
    struct plans plans;
    struct inputs inputs;
    struct trees trees = {&checkout, &insight->snapshot, .inputs = &inputs};
    insight->profile = arena_alloc(step->arena, 1, sizeof(struct profile));
    return baseline_plans(&plans, step, picked, flags, err) &&
           inputs_list(&inputs, &opening->workloads, &checkout, step->arena, err) &&
           inputs_recall(&inputs, opening->inputs_id, &checkout, step->observer, step->arena,
                         err) &&
           trees_profile(insight->profile, &plans, &trees, profiling, step->observer, step->arena,
                         err);
}

/* NULL if the profile stands for the workload as the case has it. */
static const char *find_flaw(const struct profile *profile, const struct workload *workload,
                             const struct workload *flags, const struct step *step)
{
    static const enum workload_key defining[] = {KEY_RUN,   KEY_START,  KEY_RATE, KEY_CONNECTIONS,
                                                 KEY_INPUT, KEY_REPLAY, KEY_BODY, KEY_BODY_FILE};
    for (size_t i = 0; i < COUNT_OF(defining); i++)
        if (flags->values[defining[i]].count)
            return text_format(step->arena, "--%s makes it one of another workload",
                               workload_keys[defining[i]].name);
    if (step->ledger->lock_fd < 0)
        return "the case is closed";
    if (observer_interruptions(step->observer))
        return "it was interrupted";
    if (profile->format || workload_is_service(workload))
        return NULL;
    bool ignored[256];
    struct error checked_before;
    workload_ignored_codes(ignored, workload_value(workload, KEY_IGNORE_FAILURE), &checked_before);
    if (!(profile->exit_code >= 0 && profile->exit_code < 256))
        return "the run did not reach its end";
    return profile->exit_code > 0 && !ignored[(int)profile->exit_code] ? "the run failed" : NULL;
}

bool step_why(struct entry *out, const struct step *step, const char *name, struct profile *given,
              const struct workload *flags, const struct profiling *profiling, struct error *err)
{
    struct checkout checkout = ledger_checkout(step->ledger);
    struct workloads picked = {0};
    struct baseline baseline;
    *out = ledger_new_entry(step->ledger, ENTRY_WHY, step->arena);
    struct insight *insight = &out->insight;
    if (!pick_workload(&picked, step, name, err) || !baseline_choose(&baseline, step, err) ||
        !snapshot_take(&insight->snapshot, &checkout, step->arena, err))
        return false;
    struct workload kept = {.values[KEY_SET] = baseline.set};
    workload_override(&kept, flags, step->arena);
    insight->set = kept.values[KEY_SET];
    insight->workload = picked.items[0].name;
    insight->profile = given;
    picked.items[0] = workload_with_parameters(picked.items, &baseline.set, step->arena);
    if (!given && !take_profile(insight, &picked, flags, profiling, step, err))
        return false;

    const char *flaw = find_flaw(insight->profile, picked.items, flags, step);
    struct error later;
    if (!flaw)
        amdahl_rate_costs(insight, &baseline, step);
    if (!flaw && !ledger_append(step->ledger, out, step->arena, &later))
        flaw = later.message;
    if (flaw)
        observer_warn(step->observer, "The case does not keep this profile: %s.", flaw);
    return true;
}
