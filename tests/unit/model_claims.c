/* Claims about a level, and about a multiple of the baseline. */
#include "trial.h"

static const double ramp[] = {15, 11, 19, 13, 17, 12, 18, 14, 16};
static const double tens[] = {10, 10, 10, 10, 10, 10, 10, 10, 10};

static enum decision ramp_is(bool above, double limit)
{
    return judge_level(ramp, 9, (struct claim){limit, above, 1}).decision;
}

TEST(a_level_is_decided_only_outside_its_interval)
{
    assert_int_equal(ramp_is(false, 20), DECISION_HOLDS);
    assert_int_equal(ramp_is(false, 18), DECISION_UNCLEAR);
    assert_int_equal(ramp_is(false, 10), DECISION_FAILS);
    assert_int_equal(ramp_is(true, 10), DECISION_HOLDS);
    assert_int_equal(ramp_is(true, 12), DECISION_UNCLEAR);
    assert_int_equal(ramp_is(true, 20), DECISION_FAILS);
}

TEST(a_value_at_the_limit_is_neither_below_nor_above)
{
    double after[9];
    for (int above = 0; above < 2; above++) {
        assert_int_equal(judge_level(tens, 9, (struct claim){10, above, 1}).decision,
                         DECISION_FAILS);
        for (int tenths = 0; tenths <= 40; tenths++) {
            for (size_t i = 0; i < 9; i++)
                after[i] = tenths;
            struct claim claim = {tenths / 10.0, above, 1};
            assert_int_equal(judge_multiple(tens, after, 9, claim).decision, DECISION_FAILS);
        }
    }
}

TEST(a_multiple_is_reported_as_one)
{
    struct ruling ruling = judge_multiple(tens, ramp, 9, (struct claim){2, false, 1});
    assert_int_equal(ruling.decision, DECISION_HOLDS);
    assert_close(ruling.value.estimate, 1.5, 1e-12);
    assert_close(ruling.value.low, 1.1, 1e-12);
    assert_close(ruling.value.high, 1.9, 1e-12);
}

TEST(pairing_shields_a_multiple_from_drift)
{
    double halves[9];
    for (size_t i = 0; i < 9; i++)
        halves[i] = ramp[i] / 2;
    assert_int_equal(judge_multiple(ramp, halves, 9, (struct claim){0.51, false, 1}).decision,
                     DECISION_HOLDS);
}

TEST(something_is_more_than_any_multiple_of_nothing)
{
    const double zeros[9] = {0};
    struct claim claim = {1000, false, 1};
    assert_int_equal(judge_multiple(zeros, ramp, 9, claim).decision, DECISION_FAILS);
    assert_int_equal(judge_multiple(zeros, zeros, 9, claim).decision, DECISION_HOLDS);
}

TEST(more_comparisons_need_more_samples)
{
    assert_int_equal(judge_level(ramp, 9, (struct claim){99, false, 1}).method, METHOD_SEQUENTIAL);
    assert_int_equal(judge_level(ramp, 9, (struct claim){99, false, 4}).method, METHOD_STUDENT);
}

TEST(one_sample_decides_nothing)
{
    struct ruling ruling = judge_level(ramp, 1, (struct claim){99, false, 1});
    assert_int_equal(ruling.decision, DECISION_UNCLEAR);
    assert_exactly(ruling.more_runs, 8);
}

TEST(the_runs_asked_for_settle_a_claim_if_they_are_alike)
{
    double samples[MOST_PAIRS];
    for (size_t i = 0; i < MOST_PAIRS; i++)
        samples[i] = ramp[i % 9];
    struct claim claim = {16.5, false, 1};
    double more_runs = judge_level(samples, 9, claim).more_runs;
    assert_between(more_runs, 18, MOST_PAIRS - 18);
    size_t repeats = 1 + (size_t)ceil(more_runs / 9);
    assert_int_equal(judge_level(samples, 9 * repeats, claim).decision, DECISION_HOLDS);
    assert_int_equal(judge_level(samples, 9 * (repeats - 1), claim).decision, DECISION_UNCLEAR);
}

static enum decision sample_multiple(struct trial *trial, double limit)
{
    enum decision decision = DECISION_UNCLEAR;
    while (decision == DECISION_UNCLEAR && trial->rounds < 100) {
        trial_add_round(trial);
        if (trial->rounds >= judge_fewest_pairs(1))
            decision = judge_multiple(trial->samples[0], trial->samples[1], trial->rounds,
                                      (struct claim){limit, false, 1})
                           .decision;
    }
    return decision;
}

TEST(a_goal_that_is_only_just_missed_seldom_holds)
{
    enum {
        TRIALS = 500
    };
    struct arena arena = {0};
    struct random random = {1};
    struct trial trial;
    for (size_t i = 0; i < RECORDED_TAPES; i++) {
        struct tape tape = tape_recorded(i, &arena);
        double wrongly = 0, rightly = 0;
        for (size_t j = 0; j < TRIALS; j++) {
            trial_start(&trial, &tape, (struct effect){0.5, 1}, &random);
            wrongly += sample_multiple(&trial, 0.5) == DECISION_HOLDS;
            trial_start(&trial, &tape, (struct effect){0.4, 1}, &random);
            rightly += sample_multiple(&trial, 0.5) == DECISION_HOLDS;
        }
        print_message(
            "%-11s <0.5x within 100 pairs, %d trials: holds %.1f%% at 0.5x, %.1f%% at 0.4x\n",
            tape.name, TRIALS, 100 * wrongly / TRIALS, 100 * rightly / TRIALS);
        assert_between(wrongly / TRIALS, 0, 0.03);
        assert_between(rightly / TRIALS, 0.8, 1);
    }
    arena_release(&arena);
}

TEST(a_multiple_of_a_negative_baseline_keeps_its_sign)
{
    double before[9], after[9];
    for (size_t i = 0; i < 9; i++) {
        before[i] = -10;
        after[i] = -ramp[i];
    }
    /* About -15 is below 0.5 times -10, and above 2 times -10. */
    struct ruling ruling = judge_multiple(before, after, 9, (struct claim){0.5, false, 1});
    assert_int_equal(ruling.decision, DECISION_HOLDS);
    assert_close(ruling.value.estimate, 1.5, 1e-12);
    assert_close(ruling.value.low, 1.1, 1e-12);
    assert_int_equal(judge_multiple(before, after, 9, (struct claim){2, false, 1}).decision,
                     DECISION_FAILS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_level_is_decided_only_outside_its_interval),
        cmocka_unit_test(a_value_at_the_limit_is_neither_below_nor_above),
        cmocka_unit_test(a_multiple_is_reported_as_one),
        cmocka_unit_test(pairing_shields_a_multiple_from_drift),
        cmocka_unit_test(something_is_more_than_any_multiple_of_nothing),
        cmocka_unit_test(more_comparisons_need_more_samples),
        cmocka_unit_test(one_sample_decides_nothing),
        cmocka_unit_test(the_runs_asked_for_settle_a_claim_if_they_are_alike),
        cmocka_unit_test(a_goal_that_is_only_just_missed_seldom_holds),
        cmocka_unit_test(a_multiple_of_a_negative_baseline_keeps_its_sign),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
