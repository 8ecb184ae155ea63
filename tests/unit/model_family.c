/* Several comparisons in one answer share one chance of a false alarm. */
#include "trial.h"

enum {
    TRIALS = 600,
    ROUNDS = 60
};

/* Stopping at any alarm is the worst case: perfcase itself goes on until all are decided. */
static bool raises_alarm(struct trial *trial, struct judge_rule rule)
{
    while (trial->rounds < ROUNDS) {
        trial_add_round(trial);
        if (trial->rounds < judge_fewest_pairs(rule.comparisons))
            continue;
        for (size_t variant = 1; variant < trial->variants; variant++) {
            enum verdict verdict = trial_judge(trial, variant, rule).verdict;
            if (verdict == VERDICT_BETTER || verdict == VERDICT_WORSE)
                return true;
        }
    }
    return false;
}

static double alarm_rate(const struct tape *tape, size_t comparisons)
{
    struct random random = {1};
    struct trial trial;
    double alarms = 0;
    for (size_t i = 0; i < TRIALS; i++) {
        trial_start(&trial, tape, no_effect, &random);
        trial.variants = MOST_VARIANTS;
        /* With no margin to hide behind, only the thresholds keep the rate down. */
        alarms += raises_alarm(&trial, (struct judge_rule){.comparisons = comparisons});
    }
    return alarms / TRIALS;
}

TEST(five_identical_candidates_raise_no_more_alarms_than_one)
{
    struct arena arena = {0};
    for (size_t i = 0; i < RECORDED_TAPES; i++) {
        struct tape tape = tape_recorded(i, &arena);
        double rate = alarm_rate(&tape, MOST_VARIANTS - 1);
        print_message("%-11s 5 candidates, margin 0, %d rounds, %d trials: any alarm %.1f%%\n",
                      tape.name, ROUNDS, TRIALS, 100 * rate);
        assert_between(rate, 0, 0.03);
    }
    arena_release(&arena);
}

TEST(judged_one_by_one_they_would)
{
    struct arena arena = {0};
    struct tape tape = tape_recorded(0, &arena);
    assert_between(alarm_rate(&tape, 1), 0.05, 1);
    arena_release(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(five_identical_candidates_raise_no_more_alarms_than_one),
        cmocka_unit_test(judged_one_by_one_they_would),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
