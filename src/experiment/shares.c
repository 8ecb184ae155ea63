#include "experiment/shares.h"

#include "model/outline.h"

#include <math.h>

enum {
    MOST_REPEATS = 1000
};

/* A short command is repeated until a sample rests on about a hundred looks. */
static const double each_sample_s = 0.1;

struct shares {
    struct instrument inner;
    const struct plan *plan;
};

bool shares_need_stacks(const struct metrics *metrics)
{
    list_each (metric, metrics)
        if (state_by_name(metric->name) == STATE_NONE)
            return true;
    return false;
}

/* A function that the first run never entered is more likely misspelt than refuted. */
static bool find_share(double *out, const struct tally *tally, const char *name, bool must_exist,
                       struct arena *scratch, struct error *err)
{
    struct budget budget = profile_budget(tally->profile);
    enum state state = state_by_name(name);
    struct strings names = {0};
    *out = state == STATE_NONE ? 0 : budget.spent[state] / budget_total(&budget);
    list_each (function, &tally->functions)
        strings_add(scratch, &names, function->frame->name);
    list_each (cost, &tally->profile->costs)
        if (state == STATE_NONE && cost->aside != ASIDE_IDLE &&
            cost_is_of_target(tally->profile, cost, name))
            *out += cost->value / tally->total;
    if (state == STATE_NONE && *out > 0)
        *out = fmin(1, *out - target_doubled(tally, name) / tally->total);
    if (state != STATE_NONE || *out > 0 || !must_exist)
        return true;
    error_set(err, "the profile has no function '%s'", name);
    names.count = names.count > 200 ? 200 : names.count;
    return error_suggest(err, name, &names);
}

static bool measure(void *state, size_t variant, struct run_id id, struct sample *sample,
                    struct error *err)
{
    const struct shares *shares = state;
    const struct metrics *metrics = &shares->plan->shares;
    struct profiling profiling = {
        .settings = {.probe = shares_need_stacks(metrics) ? PROBE_TIME : PROBE_QUICK,
                     .rate = USUAL_RATE},
        .most_runs = MOST_REPEATS,
        .enough_s = each_sample_s,
        .duration_s = INFINITY,
        .is_strict = true};
    struct profile profile;
    if (!shares->inner.profile(shares->inner.state, variant, &profiling, &profile, err))
        return false;
    if (!profile.arena) {
        error_set(err, "perfcase does not start this service, so it cannot look at its threads");
        return error_remedy(err, "Use `perfcase why -p PID`.");
    }
    struct arena scratch = {0};
    struct tally tally = tally_make(&profile, &scratch);
    bool ok = true;
    for (size_t i = 0; ok && i < metrics->count; i++)
        ok = find_share(&sample->values[i], &tally, metrics->items[i].name, !id.index, &scratch,
                        err);
    arena_release(&scratch);
    return ok;
}

static bool set_up(void *state, size_t variant, struct error *err)
{
    const struct instrument *inner = &((const struct shares *)state)->inner;
    return inner->set_up(inner->state, variant, err);
}

static bool clean_up(void *state, size_t variant, struct error *err)
{
    const struct instrument *inner = &((const struct shares *)state)->inner;
    return inner->clean_up(inner->state, variant, err);
}

static void close_inner(void *state)
{
    const struct instrument *inner = &((const struct shares *)state)->inner;
    inner->close(inner->state);
}

struct instrument shares_wrap(struct instrument inner, const struct plan *plan, struct arena *arena)
{
    struct shares *shares = arena_alloc(arena, 1, sizeof(*shares));
    *shares = (struct shares){inner, plan};
    return (struct instrument){shares,  inner.shell,          set_up,
                               measure, .clean_up = clean_up, .close = close_inner};
}
