/* The judge's answers to exact inputs. The programs that include trial.h measure its rates. */
#include "reference.h"
#include "trial.h"

static struct judgement judge_constants(double before, double after, size_t pairs, double margin)
{
    double baseline[MOST_PAIRS], candidate[MOST_PAIRS];
    for (size_t i = 0; i < pairs; i++) {
        baseline[i] = before;
        candidate[i] = after;
    }
    return judge_pairs(baseline, candidate, pairs, (struct judge_rule){margin, 1, false});
}

static void check_interval(struct interval interval, const double *expected, double tolerance)
{
    assert_close(interval.estimate, expected[0], tolerance);
    assert_close(interval.low, expected[1], tolerance);
    assert_close(interval.high, expected[2], tolerance);
}

static void check_median(struct row *row)
{
    check_interval(judge_median(row->at + 3, row->count - 3), row->at, 1e-14);
}

static struct judgement check_pairs(const struct row *row)
{
    size_t pairs = (row->count - 5) / 2;
    struct judgement found = judge_pairs(row->at + 5, row->at + 5 + pairs, pairs,
                                         (struct judge_rule){0.02, (size_t)row->at[0], false});
    assert_close(found.p, row->at[1], 1e-8);
    check_interval(found.change, row->at + 2, 1e-6);
    assert_int_equal(found.pairs, pairs);
    return found;
}

static void check_sequential(struct row *row)
{
    struct judgement found = check_pairs(row);
    assert_int_equal(found.method, METHOD_SEQUENTIAL);
    assert_int_equal(found.statistic, STATISTIC_MEDIAN);
}

static void check_paired(struct row *row)
{
    struct judgement found = check_pairs(row);
    assert_int_equal(found.method, METHOD_STUDENT);
    assert_int_equal(found.statistic, STATISTIC_GEOMEAN);
}

TEST(intervals_agree_with_the_reference)
{
    reference_each("median", check_median);
    reference_each("sequential", check_sequential);
}

TEST(too_few_pairs_get_the_t_interval)
{
    assert_int_equal(judge_fewest_pairs(1), 9);
    reference_each("paired", check_paired);
}

TEST(too_few_pairs_can_show_a_change_but_never_its_absence)
{
    for (size_t pairs = 3; pairs < 9; pairs++) {
        struct judgement found = judge_constants(1, 1, pairs, 0.02);
        assert_int_equal(found.method, METHOD_STUDENT);
        assert_int_equal(found.verdict, VERDICT_UNCLEAR);
        assert_int_equal(found.gate, DECISION_UNCLEAR);
        assert_int_equal(judge_constants(1, 2, pairs, 0.02).verdict, VERDICT_WORSE);
        assert_int_equal(judge_constants(2, 1, pairs, 0.02).verdict, VERDICT_BETTER);
    }
}

TEST(the_t_interval_keeps_its_rate_on_normal_noise)
{
    struct random random = {1};
    for (size_t pairs = 3; pairs < 9; pairs++) {
        double alarms = 0, baseline[8], candidate[8];
        for (size_t trial = 0; trial < 10000; trial++) {
            for (size_t i = 0; i < pairs; i++) {
                baseline[i] = 1 + 0.1 * draw_normal(&random);
                candidate[i] = 1 + 0.1 * draw_normal(&random);
            }
            alarms +=
                judge_pairs(baseline, candidate, pairs, usual_rule).verdict != VERDICT_UNCLEAR;
        }
        assert_between(alarms / 10000, 0.015, 0.025);
    }
}

TEST(two_pairs_or_fewer_show_nothing)
{
    for (size_t pairs = 0; pairs < 3; pairs++) {
        struct judgement found = judge_constants(1, 10, pairs, 0.02);
        assert_int_equal(found.verdict, VERDICT_UNCLEAR);
        assert_exactly(found.change.low, -INFINITY);
        assert_exactly(found.change.high, INFINITY);
        assert_exactly(found.p, 1);
        assert_between(found.more_runs, 1, INFINITY);
    }
}

TEST(constants_that_differ_are_decided_at_once)
{
    struct judgement found = judge_constants(100, 110, 9, 0.02);
    assert_int_equal(found.method, METHOD_SEQUENTIAL);
    assert_int_equal(found.verdict, VERDICT_WORSE);
    assert_int_equal(found.gate, DECISION_FAILS);
    check_interval(found.change, (double[]){0.1, 0.1, 0.1}, 1e-12);
    assert_int_equal(judge_constants(110, 100, 9, 0.02).gate, DECISION_HOLDS);
}

TEST(same_waits_until_the_tail_could_have_shown)
{
    const double constants[] = {7, 0, -7};
    for (size_t i = 0; i < COUNT_OF(constants); i++) {
        struct judgement early = judge_constants(constants[i], constants[i], 29, 0.02);
        assert_int_equal(early.verdict, VERDICT_UNCLEAR);
        assert_int_equal(early.gate, DECISION_UNCLEAR);
        struct judgement found = judge_constants(constants[i], constants[i], 30, 0.02);
        assert_int_equal(found.verdict, VERDICT_SAME);
        assert_int_equal(found.gate, DECISION_HOLDS);
        check_interval(found.change, (double[]){0, 0, 0}, 0);
    }
}

TEST(constants_are_told_exactly_how_many_more_runs_they_need)
{
    for (size_t pairs = 1; pairs < JUDGE_TAIL_PAIRS; pairs++)
        assert_exactly(judge_constants(7, 7, pairs, 0.02).more_runs,
                       (double)(JUDGE_TAIL_PAIRS - pairs));
}

TEST(a_change_of_exactly_the_margin_is_within_it)
{
    for (int percent = 1; percent <= 50; percent++) {
        double margin = percent / 100.0, after = 100 + percent;
        assert_int_equal(judge_constants(100, after, 30, margin).verdict, VERDICT_SAME);
        assert_int_equal(judge_constants(after, 100, 30, margin).verdict, VERDICT_SAME);
        assert_int_equal(judge_constants(100, after, 5, margin).verdict, VERDICT_UNCLEAR);
        assert_int_equal(judge_constants(100, after + 1e-6, 30, margin).verdict, VERDICT_WORSE);
    }
}

TEST(a_margin_of_zero_sees_one_count_in_a_billion)
{
    assert_int_equal(judge_constants(1e9, 1e9 + 1, 9, 0).verdict, VERDICT_WORSE);
    assert_int_equal(judge_constants(1e9, 1e9, 30, 0).verdict, VERDICT_SAME);
}

TEST(a_margin_of_zero_never_calls_noise_the_same)
{
    struct arena arena = {0};
    struct tape tape = tape_recorded(0, &arena);
    struct random random = {1};
    struct trial trial;
    for (size_t i = 0; i < 10; i++) {
        trial_start(&trial, &tape, no_effect, &random);
        struct judgement found = trial_finish(&trial, (struct judge_rule){.comparisons = 1}, false);
        assert_int_not_equal(found.verdict, VERDICT_SAME);
    }
    arena_release(&arena);
}

TEST(any_rise_from_zero_is_infinitely_large)
{
    struct judgement found = judge_constants(0, 1e-9, 9, 0.5);
    assert_int_equal(found.verdict, VERDICT_WORSE);
    assert_exactly(found.change.estimate, INFINITY);
    found = judge_constants(0, -3, 9, 0.02);
    assert_int_equal(found.verdict, VERDICT_BETTER);
    assert_exactly(found.change.estimate, -INFINITY);
}

TEST(a_fall_to_zero_is_all_of_the_baseline)
{
    struct judgement found = judge_constants(4, 0, 9, 0.02);
    assert_int_equal(found.verdict, VERDICT_BETTER);
    assert_exactly(found.change.estimate, -1);
}

TEST(negative_values_change_by_a_fraction_of_their_size)
{
    struct judgement found = judge_constants(-10, -9, 9, 0.02);
    assert_int_equal(found.verdict, VERDICT_WORSE);
    assert_close(found.change.estimate, 0.1, 1e-12);
    assert_int_equal(judge_constants(-10, -11, 9, 0.02).verdict, VERDICT_BETTER);
    assert_int_equal(judge_constants(-10, -10.1, 30, 0.02).verdict, VERDICT_SAME);
    assert_close(judge_constants(-1, 1, 9, 0.02).change.estimate, 2, 1e-12);
}

TEST(a_stray_zero_does_not_upset_the_rest)
{
    double baseline[30], candidate[30];
    for (size_t i = 0; i < 30; i++) {
        baseline[i] = i == 3 ? 0 : 10;
        candidate[i] = i == 7 ? 0 : 12;
    }
    struct judgement found = judge_pairs(baseline, candidate, 30, usual_rule);
    assert_int_equal(found.verdict, VERDICT_WORSE);
    check_interval(found.change, (double[]){0.2, 0.2, 0.2}, 1e-12);
}

TEST(ties_are_no_evidence_of_a_change)
{
    double baseline[15], candidate[15];
    for (size_t i = 0; i < 15; i++) {
        baseline[i] = 10;
        candidate[i] = i < 8 ? 11 : 10;
    }
    assert_int_equal(judge_pairs(baseline, candidate, 15, usual_rule).verdict, VERDICT_UNCLEAR);
    candidate[8] = 11;
    assert_int_equal(judge_pairs(baseline, candidate, 15, usual_rule).verdict, VERDICT_WORSE);
}

TEST(the_gate_can_hold_before_there_is_a_verdict)
{
    double baseline[30], candidate[30];
    for (size_t i = 0; i < 30; i++) {
        baseline[i] = 100;
        candidate[i] = i % 2 ? 101 : 96;
    }
    struct judgement found = judge_pairs(baseline, candidate, 30, usual_rule);
    assert_int_equal(found.verdict, VERDICT_UNCLEAR);
    assert_int_equal(found.gate, DECISION_HOLDS);
    found = judge_pairs(baseline, candidate, 30, (struct judge_rule){0.02, 1, true});
    assert_int_equal(found.gate, DECISION_UNCLEAR);
}

TEST(the_median_of_few_positive_values_is_not_said_to_be_negative)
{
    struct interval median = judge_median((double[]){1, 2, 30}, 3);
    assert_exactly(median.estimate, 2);
    assert_exactly(median.low, 0);
    assert_true(isnan(judge_median(NULL, 0).estimate));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(intervals_agree_with_the_reference),
        cmocka_unit_test(too_few_pairs_get_the_t_interval),
        cmocka_unit_test(too_few_pairs_can_show_a_change_but_never_its_absence),
        cmocka_unit_test(the_t_interval_keeps_its_rate_on_normal_noise),
        cmocka_unit_test(two_pairs_or_fewer_show_nothing),
        cmocka_unit_test(constants_that_differ_are_decided_at_once),
        cmocka_unit_test(same_waits_until_the_tail_could_have_shown),
        cmocka_unit_test(constants_are_told_exactly_how_many_more_runs_they_need),
        cmocka_unit_test(a_change_of_exactly_the_margin_is_within_it),
        cmocka_unit_test(a_margin_of_zero_sees_one_count_in_a_billion),
        cmocka_unit_test(a_margin_of_zero_never_calls_noise_the_same),
        cmocka_unit_test(any_rise_from_zero_is_infinitely_large),
        cmocka_unit_test(a_fall_to_zero_is_all_of_the_baseline),
        cmocka_unit_test(negative_values_change_by_a_fraction_of_their_size),
        cmocka_unit_test(a_stray_zero_does_not_upset_the_rest),
        cmocka_unit_test(ties_are_no_evidence_of_a_change),
        cmocka_unit_test(the_gate_can_hold_before_there_is_a_verdict),
        cmocka_unit_test(the_median_of_few_positive_values_is_not_said_to_be_negative),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
