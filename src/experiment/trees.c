#include "experiment/trees.h"

#include "base/file.h"
#include "base/folder.h"
#include "experiment/experiment.h"
#include "experiment/missing.h"
#include "experiment/reach.h"

static bool plant(struct variant *variant, const struct snapshot *snapshot, const char *tree,
                  const struct trees *trees, struct observer *observer, struct arena *arena,
                  struct error *err)
{
    if (observer_interruptions(observer))
        return error_interrupted(err);
    variant->tree = tree;
    variant->directory =
        path_join(arena, tree, path_within(variant->directory, trees->checkout->root));
    if (!snapshot_extract(snapshot, trees->checkout, tree, arena, err) ||
        !inputs_copy_into(trees->inputs, tree, arena, err) || !folder_make(variant->directory, err))
        return error_wrap(err, "cannot make the tree of '%s'", variant->label);
    reach_warn(variant, trees->checkout, observer);
    return true;
}

static bool plant_all(struct plans *plans, const char *folder, const struct trees *trees,
                      struct observer *observer, struct arena *arena, struct error *err)
{
    observer_activity(observer, "making scratch trees");
    size_t planted = 0;
    list_each (plan, plans) {
        for (size_t i = 0; i < plan->variants.count; i++) {
            /* Paths of one length, so that the variants' environments are of one size. */
            const char *tree = text_format(arena, "%s/%04zu", folder, planted++);
            if (!plant(&plan->variants.items[i], &trees->snapshots[i], tree, trees, observer, arena,
                       err))
                return false;
        }
    }
    return true;
}

static bool run_planted(struct results *out, struct split *splits, const struct plans *plans,
                        const struct trees *trees, struct observer *observer, struct arena *arena,
                        struct error *err)
{
    struct timespec start;
    clock_gettime(CLOCK_REALTIME_COARSE, &start); /* the clock that stamps files */
    if (experiment_run(out, splits, plans, observer, arena, err)) {
        list_each (plan, plans)
            list_each (variant, &plan->variants)
                reach_warn_of_shared_build(variant, start, observer);
        out->warnings = observer->warnings;
        return true;
    }
    const struct variants *variants = &plans->items[0].variants;
    /* A lone variant has never run in a tree before, so the tree is the first suspect. */
    if (err->kind != ERROR_INTERRUPTED)
        missing_explain(&variants->items[variants->count > 1], trees->checkout,
                        variants->count == 1 && err->kind == ERROR_WORKLOAD, err);
    return false;
}

bool trees_run(struct results *out, struct split *splits, struct plans *plans,
               const struct trees *trees, struct observer *observer, struct arena *arena,
               struct error *err)
{
    if (!trees->checkout->in_git)
        return experiment_run(out, splits, plans, observer, arena, err);
    struct scratch scratch;
    if (!checkout_open_scratch(trees->checkout, &scratch, arena, err))
        return false;
    bool ok = plant_all(plans, scratch.path, trees, observer, arena, err);
    ok = ok && run_planted(out, splits, plans, trees, observer, arena, err);
    observer_activity(observer, "removing scratch trees");
    const char *path = scratch.path;
    if (!checkout_close_scratch(trees->checkout, &scratch))
        observer_warn(observer, "Could not remove all of %s. Remove it by hand.", path);
    return ok;
}
