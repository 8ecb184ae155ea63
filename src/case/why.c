#include "case/baseline.h"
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

bool step_why(struct profile *out, const struct step *step, const char *name,
              const struct workload *flags, const struct profiling *profiling, struct error *err)
{
    const struct opening *opening = ledger_opening(step->ledger);
    struct checkout *checkout = &(struct checkout){0};
    *checkout = *step->ledger->checkout;
    checkout->in_git = opening->snapshot.commit != NULL;
    struct workloads picked = {0};
    struct baseline baseline;
    if (!pick_workload(&picked, step, name, err) || !baseline_choose(&baseline, step, err))
        return false;
    picked.items[0] = workload_with_parameters(picked.items, &baseline.set, step->arena);

    struct plans plans;
    struct snapshot snapshot;
    struct inputs inputs;
    struct trees trees = {checkout, &snapshot, .inputs = &inputs};
    return baseline_plans(&plans, step, &picked, flags, err) &&
           snapshot_take(&snapshot, checkout, step->arena, err) &&
           inputs_list(&inputs, &opening->workloads, checkout, step->arena, err) &&
           inputs_recall(&inputs, opening->inputs_id, checkout, step->observer, step->arena, err) &&
           trees_profile(out, &plans, &trees, profiling, step->observer, step->arena, err);
}
