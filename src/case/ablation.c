#include "case/ablation.h"

#include "case/changes.h"
#include "case/conclusion.h"
#include "experiment/patches.h"

#include <string.h>

enum {
    MOST_CHANGES = 12,
    LONGEST_SUBJECT = 50
};

struct study {
    struct single_changes *changes;
    struct versions *versions;
    const struct step *step;
};

/* With each workload's own values filled in, for the parameters that a version does not name. */
static bool have_same_parameters(const struct version *first, const struct version *second,
                                 const struct step *step)
{
    list_each (workload, &ledger_opening(step->ledger)->workloads) {
        struct workload one = workload_with_parameters(workload, &first->set, step->arena);
        struct workload other = workload_with_parameters(workload, &second->set, step->arena);
        list_each (parameter, &one.values[KEY_SET])
            if (!strings_contain(&other.values[KEY_SET], *parameter))
                return false;
    }
    return true;
}

static bool have_same_files(const struct version *first, const struct version *second,
                            const struct step *step)
{
    struct strings paths = {0};
    struct error unknown;
    if (text_equal(first->snapshot.tree, second->snapshot.tree))
        return true;
    return changes_list_paths(&paths, &first->snapshot, &second->snapshot, step, &unknown) &&
           !paths.count;
}

static size_t add_version(const struct study *study, struct version version)
{
    struct versions *versions = study->versions;
    for (size_t i = 0; i < versions->count && !version.failure; i++)
        if (!versions->items[i].failure && !text_equal(versions->items[i].label, FIRST) &&
            have_same_parameters(&versions->items[i], &version, study->step) &&
            have_same_files(&versions->items[i], &version, study->step))
            return i;
    *list_push(study->step->arena, versions) = version;
    return versions->count - 1;
}

static void add_change(const struct study *study, struct single_change change, struct version alone,
                       struct version without)
{
    struct arena *arena = study->step->arena;
    alone.label = text_format(arena, "only %s", change.name);
    without.label = text_format(arena, "without %s", change.name);
    change.alone = add_version(study, alone);
    change.without = add_version(study, without);
    *list_push(arena, study->changes) = change;
}

/* A copy of set, in which the parameter's name has the value that source gives it, or none. */
static struct strings with_value_of(const struct strings *set, const char *parameter,
                                    const struct strings *source, struct arena *arena)
{
    size_t length = strcspn(parameter, "=") + 1;
    struct strings copy = {0};
    list_each (text, set)
        if (strncmp(*text, parameter, length) != 0)
            strings_add(arena, &copy, *text);
    list_each (text, source)
        if (strncmp(*text, parameter, length) == 0)
            strings_add(arena, &copy, *text);
    return copy;
}

static void add_parameters(const struct study *study)
{
    struct arena *arena = study->step->arena;
    struct version baseline = study->versions->items[BEFORE],
                   candidate = study->versions->items[AFTER];
    list_each (parameter, &candidate.set) {
        struct version alone = baseline, without = candidate;
        alone.set = with_value_of(&baseline.set, *parameter, &candidate.set, arena);
        without.set = with_value_of(&candidate.set, *parameter, &baseline.set, arena);
        if (!have_same_parameters(&alone, &baseline, study->step))
            add_change(study, (struct single_change){.name = *parameter}, alone, without);
    }
}

/* A commit goes by its file, if it has only one and has that to itself. */
static const char *name_patch(const struct patch *patch, const struct patches *all,
                              struct arena *arena)
{
    bool is_sole = patch->paths.count == 1;
    list_each (other, all)
        is_sole &= other == patch || !strings_contain(&other->paths, patch->paths.items[0]);
    if (is_sole || !patch->subject)
        return patch->paths.items[0];
    return text_format(arena, "%.8s %s", patch->to,
                       text_shorten(arena, patch->subject, LONGEST_SUBJECT));
}

static bool add_patch(const struct study *study, const struct patch *patch,
                      const struct patches *all, struct error *err)
{
    const struct step *step = study->step;
    struct version sides[SIDES];
    for (enum side side = 0; side < SIDES; side++) {
        struct version base = sides[side] = study->versions->items[side];
        if (!patch_apply(&sides[side].snapshot, &base.snapshot, patch, side == AFTER,
                         step->ledger->checkout, step->arena, err))
            return false;
        sides[side].failure = sides[side].snapshot.tree ? NULL : "its patch overlaps another's";
    }
    add_change(study,
               (struct single_change){name_patch(patch, all, step->arena),
                                      patch->subject ? patch->to : NULL, .paths = patch->paths},
               sides[BEFORE], sides[AFTER]);
    return true;
}

bool ablation_plan(struct single_changes *out, struct versions *versions, bool by_file,
                   const struct step *step, struct error *err)
{
    struct snapshot before = versions->items[BEFORE].snapshot,
                    after = versions->items[AFTER].snapshot;
    struct study study = {out, versions, step};
    struct strings paths = {0};
    struct patches patches = {0};
    *out = (struct single_changes){0};
    add_parameters(&study);
    if (before.commit &&
        (!changes_list_paths(&paths, &before, &after, step, err) ||
         (!by_file && !patches_by_commit(&patches, &before, &after, &paths, step->ledger->checkout,
                                         step->arena, err))))
        return false;
    if (patches.count < 2 ||
        (patches.count + out->count > MOST_CHANGES && paths.count < patches.count)) {
        patches.count = 0;
        patches_by_file(&patches, before.commit, after.commit, &paths, step->ledger->checkout,
                        step->arena);
    }
    if (patches.count + out->count > MOST_CHANGES) {
        error_set(err, "--ablate takes up to %d changes, and there are %zu", MOST_CHANGES,
                  patches.count + out->count);
        return error_remedy(err, "Commit those that belong together: a commit is one change.");
    }
    list_each (patch, &patches)
        if (!add_patch(&study, patch, &patches, err))
            return false;
    return true;
}

static void pair_up(struct criteria *criteria, const struct version *before,
                    const struct version *after, struct arena *arena)
{
    if (before->failure || after->failure || before == after)
        return;
    list_each (pairing, &criteria->pairings)
        if (pairing->before == before->label && pairing->after == after->label)
            return;
    *list_push(arena, &criteria->pairings) = (struct pairing){before->label, after->label};
}

void ablation_pair(struct plan *plan, const struct single_changes *changes,
                   const struct versions *versions, struct arena *arena)
{
    const struct version *all = versions->items;
    list_each (change, changes) {
        pair_up(&plan->criteria, &all[BEFORE], &all[change->alone], arena);
        pair_up(&plan->criteria, &all[change->without], &all[AFTER], arena);
    }
}

static struct trial_result find_trial(const struct results *results, const char *benchmark,
                                      const struct version *before, const struct version *after)
{
    const struct version *both[] = {before, after};
    for (size_t i = 0; i < COUNT_OF(both); i++) {
        if (both[i]->failure)
            return (struct trial_result){.reason = both[i]->failure};
        if (conclusion_sees_new_failure(results, both[i]->label))
            return (struct trial_result){.reason = "it then fails where the baseline does not"};
    }
    list_each (contrast, &results->contrasts)
        if (text_equal(contrast->name, benchmark) &&
            text_equal(contrast->baseline, before->label) &&
            text_equal(contrast->candidate, after->label))
            return (struct trial_result){NULL, contrast->judgement};
    return (struct trial_result){.reason = "that leaves the files as they were"};
}

static enum effect find_effect(const struct ablation *ablation)
{
    static const enum effect effects[VERDICT_KINDS] = {[VERDICT_UNCLEAR] = EFFECT_UNCLEAR,
                                                       [VERDICT_SAME] = EFFECT_NOTHING,
                                                       [VERDICT_BETTER] = EFFECT_HELPED,
                                                       [VERDICT_WORSE] = EFFECT_HURT};
    enum effect alone = effects[ablation->alone.judgement.verdict],
                on_top = effects[ablation->on_top.judgement.verdict];
    if (ablation->alone.reason)
        return EFFECT_DEPENDENT;
    if (ablation->on_top.reason || alone == on_top)
        return alone;
    if (alone != EFFECT_UNCLEAR && on_top != EFFECT_UNCLEAR)
        return EFFECT_INTERACTS;
    enum effect known = alone == EFFECT_UNCLEAR ? on_top : alone;
    return known == EFFECT_NOTHING ? EFFECT_UNCLEAR : known;
}

void ablation_conclude(struct verification *verification, const struct single_changes *changes,
                       const struct versions *versions, struct arena *arena)
{
    const struct results *results = &verification->results;
    const struct version *all = versions->items;
    list_each (whole, &results->comparisons) {
        for (size_t i = 0; whole->judged && i < changes->count; i++) {
            const struct single_change *change = &changes->items[i];
            struct ablation ablation = {
                change->name,
                change->commit,
                change->paths,
                whole->name,
                whole->metric,
                find_trial(results, whole->name, &all[BEFORE], &all[change->alone]),
                .on_top = find_trial(results, whole->name, &all[change->without], &all[AFTER])};
            ablation.effect = find_effect(&ablation);
            /* One that cannot be taken out may have been written over, and be in the candidate no
             * more. */
            ablation.is_hidden = whole->judgement.verdict != VERDICT_WORSE &&
                                 !ablation.on_top.reason &&
                                 (ablation.effect == EFFECT_HURT ||
                                  ablation.on_top.judgement.verdict == VERDICT_WORSE);
            *list_push(arena, &verification->findings.ablations) = ablation;
        }
    }
}
