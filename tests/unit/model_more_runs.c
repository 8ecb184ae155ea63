/* Holds the forecast of an unclear verdict against the pairs that it then took. */
#include "trial.h"

enum {
    TRIALS = 300
};

struct forecasts {
    LIST(double) ratios; /* all the pairs needed, over all those forecast */
    size_t close, hopeless, hopeless_but_settled;
};

static void add_forecast(struct forecasts *forecasts, struct trial *trial, size_t pairs,
                         struct arena *arena)
{
    while (trial->rounds < pairs) {
        trial_add_round(trial);
        if (trial->rounds >= judge_fewest_pairs(1) &&
            trial_judge(trial, 1, usual_rule).verdict != VERDICT_UNCLEAR)
            return;
    }
    double more_runs = trial_judge(trial, 1, usual_rule).more_runs;
    assert_between(more_runs, 1, INFINITY);
    struct judgement last = trial_finish(trial, usual_rule, false);
    if (isinf(more_runs)) {
        forecasts->hopeless++;
        forecasts->hopeless_but_settled += last.verdict != VERDICT_UNCLEAR;
        return;
    }
    double ratio = (double)last.pairs / ((double)pairs + more_runs);
    *list_push(arena, &forecasts->ratios) = ratio;
    forecasts->close += ratio >= 1.0 / 3 && ratio <= 3;
}

static void check_forecasts(struct effect effect, size_t pairs)
{
    struct arena arena = {0};
    struct forecasts found = {0};
    struct random random = {1};
    struct trial trial;
    for (size_t i = 0; i < RECORDED_TAPES; i++) {
        struct tape tape = tape_recorded(i, &arena);
        for (size_t j = 0; j < TRIALS; j++) {
            trial_start(&trial, &tape, effect, &random);
            add_forecast(&found, &trial, pairs, &arena);
        }
    }
    size_t count = found.ratios.count;
    values_sort(found.ratios.items, count);
    double median = sorted_quantile(found.ratios.items, count, 0.5);
    double close = (double)found.close / (double)count;
    print_message("%gx, unclear at %zu pairs: needed over forecast %.2f (deciles %.2f to %.2f), "
                  "within 3x %.0f%% of %zu; no forecast for %zu, of which %zu settled\n",
                  effect.factor, pairs, median, sorted_quantile(found.ratios.items, count, 0.1),
                  sorted_quantile(found.ratios.items, count, 0.9), 100 * close, count,
                  found.hopeless, found.hopeless_but_settled);
    arena_release(&arena);
    assert_between(median, 0.5, 2);
    assert_between(close, 0.6, 1);
}

TEST(the_forecast_is_roughly_right_for_a_change)
{
    check_forecasts(five_percent, 10);
    check_forecasts(five_percent, 30);
}

TEST(the_forecast_is_roughly_right_for_no_change)
{
    check_forecasts(no_effect, 30);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_forecast_is_roughly_right_for_a_change),
        cmocka_unit_test(the_forecast_is_roughly_right_for_no_change),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
