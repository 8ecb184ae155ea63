#include "micro/sampling.h"

#include "micro/allocations.h"
#include "micro/calibration.h"
#include "micro/timer.h"
#include "stats/random.h"

#include <math.h>

/* An empty loop takes one cycle or two, depending on where it lies. */
static const double hollow_loops = 2.5;

struct session {
    struct suite *suite;
    struct benchmark *benchmark;
    const struct limits *limits;
    struct judge_rule rule;
    struct random random;
    size_t *order;
    double hollow_s;
    size_t next_look;
};

static bool run_round(struct session *session, bool recorded)
{
    struct benchmark *benchmark = session->benchmark;
    for (size_t i = 0; i < benchmark->variants.count; i++)
        session->order[i] = i;
    random_shuffle(&session->random, session->order, benchmark->variants.count);
    for (size_t i = 0; i < benchmark->variants.count; i++) {
        struct variant *variant = &benchmark->variants.items[session->order[i]];
        struct timing timing;
        if (!timer_call(&timing, session->suite, benchmark, variant, variant->iterations))
            return false;
        if (!recorded)
            continue;
        double time_s = timing.timed_s / (double)variant->iterations;
        *list_push(&session->suite->arena, &variant->times_s) = time_s;
        variant->pauses = (double)timing.pauses / (double)variant->iterations;
        variant->hollow |= time_s < session->hollow_s;
    }
    benchmark->rounds += recorded;
    return true;
}

/* True if more rounds would add nothing. */
static bool judge_variants(struct session *session)
{
    const struct benchmark *benchmark = session->benchmark;
    const struct variant *baseline = benchmark->variants.items;
    bool settled = true;
    for (size_t i = 1; i < benchmark->variants.count; i++) {
        struct variant *variant = &benchmark->variants.items[i];
        struct judgement *judgement = &variant->judgement;
        *judgement = judge_pairs(baseline->times_s.items, variant->times_s.items, benchmark->rounds,
                                 session->rule);
        if (baseline->hollow || variant->hollow) {
            /* Code that is not there would win every time. */
            judgement->verdict = VERDICT_UNCLEAR;
            judgement->gate = DECISION_UNCLEAR;
            judgement->more_runs = INFINITY;
        } else {
            settled &= judgement->verdict != VERDICT_UNCLEAR;
        }
    }
    return settled;
}

static bool all_hollow(const struct benchmark *benchmark)
{
    list_each (variant, &benchmark->variants)
        if (!variant->hollow)
            return false;
    return true;
}

static const char *reason_to_stop(struct session *session)
{
    const struct limits *limits = session->limits;
    const struct benchmark *benchmark = session->benchmark;
    size_t rounds = benchmark->rounds;
    if (limits->runs)
        return rounds >= limits->runs ? "runs" : NULL;
    bool enough = rounds >= judge_fewest_pairs(session->rule.comparisons);
    /* A deleted loop would fill the minimum time with millions of samples. */
    if (enough && rounds >= session->next_look &&
        (benchmark->elapsed_s >= limits->min_time_s || all_hollow(benchmark))) {
        if (judge_variants(session))
            return "decided";
        /* Each look sorts all the samples, so looks get rarer. */
        session->next_look = rounds + rounds / 32;
    }
    bool spent = benchmark->elapsed_s >= limits->budget_s;
    return spent && (enough || limits->strict_budget) ? "budget" : NULL;
}

static bool count_allocations(struct suite *suite, const struct benchmark *benchmark)
{
    list_each (variant, &benchmark->variants) {
        struct timing timing;
        allocations_begin();
        bool ok = timer_call(&timing, suite, benchmark, variant, variant->iterations);
        struct allocations counted = allocations_end();
        if (!ok)
            return false;
        variant->allocations = (double)counted.calls / (double)variant->iterations;
        variant->allocated_bytes = (double)counted.bytes / (double)variant->iterations;
    }
    return true;
}

bool sampling_run(struct suite *suite, struct benchmark *benchmark, const struct limits *limits)
{
    struct session session = {
        .suite = suite,
        .benchmark = benchmark,
        .limits = limits,
        .rule.margin = suite->margin,
        .rule.comparisons = benchmark->variants.count > 1 ? suite_comparisons(suite) : 1,
        .random = {suite->seed + (uint64_t)(benchmark - suite->benchmarks.items)},
        .order = arena_alloc(&suite->arena, benchmark->variants.count, sizeof(size_t)),
    };
    if (!calibrate(suite, benchmark))
        return false;
    session.hollow_s = hollow_loops * timer_empty_loop_s();

    /* The warm-up's length varies, and must not change the order that a seed gives. */
    struct random seeded = session.random;
    for (double end = timer_now() + limits->warmup_s; timer_now() < end;)
        if (!run_round(&session, false))
            return false;
    session.random = seeded;

    double began = timer_now();
    do {
        if (!run_round(&session, true))
            return false;
        benchmark->elapsed_s = timer_now() - began;
    } while (!(benchmark->stopped = reason_to_stop(&session)));
    judge_variants(&session);
    return suite->uncounted || count_allocations(suite, benchmark);
}
