/* The interleaver with an instrument that starts no process. */
#include "sandbox.h"

#include "experiment/interleaver.h"

static struct fake {
    struct plan plan;
    struct results results;
    struct builder log;      /* for variant 0: "+0" is a setup, "0" a run, "-0" a cleanup */
    struct builder foreseen; /* the runs that were announced, as in the log */
    size_t awaited;          /* announced, and not yet asked for */
    size_t runs, interrupt_at, gap_at;
    bool wavers; /* so that no verdict is ever reached */
} fake;

static bool set_up(void *state, size_t variant, struct error *err)
{
    (void)state, (void)err;
    builder_format(&fake.log, "+%zu", variant);
    return true;
}

static bool clean_up(void *state, size_t variant, struct error *err)
{
    (void)state, (void)err;
    assert_int_equal(fake.awaited, 0);
    builder_format(&fake.log, "-%zu", variant);
    return true;
}

static bool foresee(void *state, size_t variant, struct run_id id)
{
    (void)state, (void)id;
    builder_format(&fake.foreseen, "%zu", variant);
    fake.awaited++;
    return true;
}

static bool measure(void *state, size_t variant, struct run_id id, struct sample *sample,
                    struct error *err)
{
    (void)state;
    if (fake.awaited)
        assert_int_equal(fake.foreseen.data[fake.foreseen.length - fake.awaited--], '0' + variant);
    if (++fake.runs == fake.interrupt_at)
        return error_interrupted(err);
    builder_format(&fake.log, "%zu", variant);
    sample->values[0] = !variant ? 100 : fake.wavers && id.index % 2 ? 50 : 200;
    sample->values[1] = fake.runs == fake.gap_at ? NAN : 1;
    return true;
}

/* Two variants in one folder, with no least time. */
static void start(void)
{
    static struct metric metrics[] = {{.name = "value"}, {.name = "cycles"}};
    fake = (struct fake){.log.arena = &box.arena, .foreseen.arena = &box.arena};
    fake.plan = (struct plan){
        .name = "job",
        .sampling = {.min_runs = SIZE_MAX, .max_runs = SIZE_MAX, .budget_s = 1000, .seed = 1},
        .metrics = {.items = metrics, .count = COUNT_OF(metrics)},
        .criteria = {.metric = "value", .margin = 0.02, .comparisons = 1},
    };
    *list_push(&box.arena, &fake.plan.variants) = (struct variant){.label = "old"};
    *list_push(&box.arena, &fake.plan.variants) = (struct variant){.label = "new"};
}

static bool run(void)
{
    struct instrument instrument = {
        .set_up = set_up, .measure = measure, .foresee = foresee, .clean_up = clean_up};
    struct observer observer = {.arena = &box.arena};
    return interleave(&fake.results, NULL, &fake.plan, &instrument, &observer, &box.arena,
                      &box.err);
}

static void check_stop(size_t rounds, enum stop_reason reason)
{
    require(run());
    assert_int_equal(fake.results.sampling.items[0].rounds, rounds);
    assert_int_equal(fake.results.sampling.items[0].stopped, reason);
    list_each (benchmark, &fake.results.benchmarks)
        assert_int_equal(benchmark_find(benchmark, "value")->samples.count, rounds);
}

static size_t count_in_log(char mark)
{
    size_t count = 0;
    for (size_t i = 0; i < fake.log.length; i++)
        count += fake.log.data[i] == mark;
    return count;
}

TEST(the_minimum_beats_the_default_budget)
{
    start();
    fake.wavers = true;
    fake.plan.sampling.budget_s = 0;
    check_stop(9, STOP_BUDGET);
}

TEST(an_exact_count_beats_the_default_budget)
{
    start();
    fake.plan.sampling.runs = 500;
    fake.plan.sampling.budget_s = 0;
    check_stop(500, STOP_RUNS);
}

TEST(a_given_budget_beats_the_minimum)
{
    start();
    fake.plan.sampling.budget_s = 0;
    fake.plan.sampling.budget_given = true;
    check_stop(1, STOP_BUDGET);
}

TEST(announced_runs_come_as_announced_and_never_pass_the_limit)
{
    start();
    fake.wavers = true;
    fake.plan.sampling.max_runs = 1001;
    check_stop(1001, STOP_RUNS);
    assert_int_equal(fake.runs, 2002);
    assert_true(fake.foreseen.length > 0);
}

TEST(a_round_that_was_cut_short_is_dropped)
{
    start();
    fake.interrupt_at = 8;
    check_stop(3, STOP_INTERRUPTED);
    assert_true(text_ends_with(builder_string(&fake.log), "-0"));
}

TEST(a_metric_that_one_run_lacks_is_not_available_for_any)
{
    start();
    fake.gap_at = 5;
    check_stop(9, STOP_DECIDED);
    list_each (benchmark, &fake.results.benchmarks)
        assert_null(benchmark_find(benchmark, "cycles"));
    assert_int_equal(fake.results.unavailable.count, 1);
}

TEST(a_run_that_lacks_the_judged_metric_is_invalid)
{
    start();
    fake.gap_at = 5;
    fake.plan.criteria.metric = "cycles";
    assert_false(run());
    assert_contains(box.err.message, "run 3");
    assert_int_equal(box.err.kind, ERROR_WORKLOAD);
}

TEST(different_setups_switch_only_in_a_shared_folder)
{
    for (int shared = 0; shared < 2; shared++) {
        start();
        fake.plan.sampling.runs = 50;
        fake.plan.variants.items[1].text[KEY_SETUP] = "other";
        fake.plan.variants.items[1].directory = shared ? NULL : "elsewhere";
        check_stop(50, STOP_RUNS);
        assert_int_equal(count_in_log('+'), count_in_log('-'));
        assert_in_range(count_in_log('+'), shared ? 51 : 2, shared ? 101 : 2);
        /* A run that started early would miss its setup. */
        assert_true(!shared || !fake.foreseen.length);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(the_minimum_beats_the_default_budget),
        SANDBOXED(an_exact_count_beats_the_default_budget),
        SANDBOXED(a_given_budget_beats_the_minimum),
        SANDBOXED(announced_runs_come_as_announced_and_never_pass_the_limit),
        SANDBOXED(a_round_that_was_cut_short_is_dropped),
        SANDBOXED(a_metric_that_one_run_lacks_is_not_available_for_any),
        SANDBOXED(a_run_that_lacks_the_judged_metric_is_invalid),
        SANDBOXED(different_setups_switch_only_in_a_shared_folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
