#include "case/baseline.h"

#include "base/file.h"

bool baseline_require_single(const struct variants *variants, struct error *err)
{
    if (variants->count == 1)
        return true;
    error_set(err, "that makes %zu variants, and a case tests one change at a time",
              variants->count);
    return error_remedy(err, "Give one command, and one value for each parameter (\\, is a comma). "
                             "`perfcase bench` compares many.");
}

bool baseline_plans(struct plans *out, const struct step *step, const struct workloads *stored,
                    const struct workload *flags, struct error *err)
{
    *out = (struct plans){0};
    list_each (original, stored) {
        struct workload workload = *original;
        workload.directory =
            path_join(step->arena, step->ledger->checkout->root, workload.directory);
        if (flags)
            workload_override(&workload, flags, step->arena);
        if (!plans_add(out, &workload, step->observer, step->arena, err))
            return false;
        struct plan *plan = &out->items[out->count - 1];
        if (!baseline_require_single(&plan->variants, err))
            return error_wrap(err, "workload '%s'", workload.name);
        plan->variants.items[0].label = BASELINE;
        plan->variants.items[0].alias = NULL;
        plan->keep_stdout_clean = step->keep_stdout_clean;
    }
    return true;
}

bool prediction_conditions(struct conditions *out, const struct prediction *prediction,
                           struct arena *arena, struct error *err)
{
    *out = (struct conditions){0};
    return conditions_add(out, &prediction->expect, ROLE_EXPECT, arena, err) &&
           conditions_add(out, &prediction->wrong_if, ROLE_WRONG_IF, arena, err);
}
