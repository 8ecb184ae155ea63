/* Searches and verdicts on runs that are made up, so that every outcome is known. */
#include "check.h"

#include "model/capacity.h"

static struct condition goal = {.text = "p99<100ms", .metric = "p99", .limit = {0.1, UNIT_SECONDS}};
static const struct conditions goals = {&goal, 1, 1};

static struct load_run run_at(double rate, double latency_s)
{
    struct load_run run = {
        .rate = rate, .duration_s = 5, .throughput = rate, .latency.count = 5 * rate};
    for (enum quantile quantile = 0; quantile < QUANTILES; quantile++)
        run.latency.quantiles[quantile] = latency_s;
    return run;
}

/* One run of the search, by its number, comes out the wrong way. */
static double search(double limit, size_t fluke)
{
    struct arena arena = {0};
    struct capacity capacity = {
        .conditions = &goals, .generator_limit = INFINITY, .is_search = true};
    for (double rate; (rate = capacity_next_rate(&capacity, 100, 5)) > 0;) {
        struct load_run run =
            run_at(rate, (rate <= limit) != (capacity.runs.count == fluke) ? 0.01 : 1);
        *list_push(&arena, &capacity.runs) = run;
    }
    double found = capacity_highest_met(&capacity);
    arena_release(&arena);
    return found;
}

TEST(the_search_ends_within_five_percent_despite_any_one_fluke)
{
    static const double limits[] = {7, 99, 100, 1234, 56789};
    for (size_t i = 0; i < COUNT_OF(limits); i++)
        for (size_t fluke = 0; fluke < 25; fluke++)
            assert_between(search(limits[i], fluke), limits[i] / 1.05, limits[i]);
    assert_exactly(search(0, SIZE_MAX), 0);
}

TEST(a_bump_below_a_level_rate_is_no_knee)
{
    struct load_run runs[] = {run_at(100, 0.01), run_at(200, 0.05), run_at(400, 0.012),
                              run_at(800, 0.2)};
    struct capacity capacity = {.runs = {runs, 4, 4}};
    assert_exactly(capacity_knee(&capacity), 400);
    capacity.runs.count = 3;
    assert_true(isnan(capacity_knee(&capacity)));
}

TEST(a_queue_that_grows_fails_however_loose_the_goal)
{
    struct capacity capacity = {.conditions = &(struct conditions){0}};
    struct load_run growing = run_at(100, 0.5), spread = growing, stalled = growing;
    for (size_t quarter = 0; quarter < 4; quarter++) {
        for (size_t k = 0; k < 3; k++) {
            growing.quartiles[quarter][k] = 0.04 * (double)quarter + 0.01 * (double)k;
            spread.quartiles[quarter][k] = 0.02 * (double)quarter + 0.1 * (double)k;
            stalled.quartiles[quarter][k] = quarter >= 2 ? 0.5 : 0.01;
        }
    }
    assert_false(capacity_run_passes(&capacity, &growing));
    assert_true(capacity_run_passes(&capacity, &spread));
    assert_true(capacity_run_passes(&capacity, &stalled));
}

TEST(the_generator_answers_for_its_own_lag_and_no_more)
{
    struct error err;
    struct load_run run = run_at(100, 0.11);
    run.lag_s[QUANTILE_99] = 0.02;
    assert_true(load_run_check_generator(&run, NULL, &err));
    assert_false(load_run_check_generator(&run, &goals, &err));
    run.lag_s[QUANTILE_99] = 0.005;
    assert_true(load_run_check_generator(&run, &goals, &err));
    run.late = 400;
    assert_true(load_run_check_generator(&run, NULL, &err));
    run.busy = 0.95;
    assert_false(load_run_check_generator(&run, NULL, &err));
    assert_contains(err.remedy, "--threads");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_search_ends_within_five_percent_despite_any_one_fluke),
        cmocka_unit_test(a_bump_below_a_level_rate_is_no_knee),
        cmocka_unit_test(a_queue_that_grows_fails_however_loose_the_goal),
        cmocka_unit_test(the_generator_answers_for_its_own_lag_and_no_more),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
