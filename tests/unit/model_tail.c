/* A candidate whose typical run is unchanged, but which is now and then far slower.
 *
 * One trial in 24 meets no such run in its first JUDGE_TAIL_PAIRS pairs, and others meet too few to
 * move the mean past the margin. No rule that answers so early can catch those. */
#include "trial.h"

static const struct effect one_in_ten = {3, 0.1};

TEST(the_tail_rule_catches_one_slow_run_in_ten)
{
    struct arena arena = {0};
    for (size_t i = 0; i < RECORDED_TAPES; i++) {
        struct tape tape = tape_recorded(i, &arena);
        struct rates rates = study_report((struct study){one_in_ten, 300, false}, &tape);
        assert_between(rates.verdicts[VERDICT_WORSE], 0.87, 1);
        assert_between(rates.in_tail, 0.8, 1);
        assert_between(rates.verdicts[VERDICT_SAME], 0, 0.07);
    }
    arena_release(&arena);
}

TEST(the_gate_seldom_passes_one_slow_run_in_ten)
{
    struct arena arena = {0};
    double passed = 0;
    for (size_t i = 0; i < RECORDED_TAPES; i++) {
        struct tape tape = tape_recorded(i, &arena);
        struct rates rates = study_report((struct study){one_in_ten, 300, true}, &tape);
        assert_between(rates.passed, 0, 0.12);
        passed += rates.passed / RECORDED_TAPES;
    }
    assert_between(passed, 0, 0.07);
    arena_release(&arena);
}

static void fill(double *flat, double *spiky, size_t pairs, double typical)
{
    for (size_t i = 0; i < pairs; i++) {
        flat[i] = 1;
        spiky[i] = i % 10 == 9 ? 3 : typical;
    }
}

TEST(a_tail_verdict_reports_the_change_in_the_mean)
{
    double flat[200], spiky[200];
    fill(flat, spiky, 200, 1);
    struct judgement found = judge_pairs(flat, spiky, 200, usual_rule);
    assert_int_equal(found.verdict, VERDICT_WORSE);
    assert_int_equal(found.statistic, STATISTIC_MEAN);
    assert_close(found.change.estimate, 0.2, 1e-6);
    assert_between(found.change.low, 0.02, 0.2);
    assert_between(found.p, 0, 1.0 / 200);

    found = judge_pairs(spiky, flat, 200, usual_rule);
    assert_int_equal(found.verdict, VERDICT_BETTER);
    assert_close(found.change.estimate, 1 / 1.2 - 1, 1e-6);
}

TEST(faster_typical_runs_do_not_excuse_a_slower_tail)
{
    double flat[500], spiky[500];
    fill(flat, spiky, 500, 0.97);
    struct judgement found = judge_pairs(flat, spiky, 500, usual_rule);
    assert_int_equal(found.verdict, VERDICT_WORSE);
    assert_int_equal(found.gate, DECISION_FAILS);
}

TEST(a_tail_that_is_seen_but_not_proven_holds_the_gate_open)
{
    double flat[40], spiky[40];
    fill(flat, spiky, 40, 1);
    struct judgement found = judge_pairs(flat, spiky, 40, usual_rule);
    assert_int_equal(found.verdict, VERDICT_UNCLEAR);
    assert_int_equal(found.gate, DECISION_UNCLEAR);
}

TEST(faster_typical_runs_are_no_gain_while_slow_ones_outweigh_them)
{
    double flat[20], spiky[20];
    fill(flat, spiky, 20, 0.95);
    assert_int_equal(judge_pairs(flat, spiky, 20, usual_rule).verdict, VERDICT_UNCLEAR);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tail_rule_catches_one_slow_run_in_ten),
        cmocka_unit_test(the_gate_seldom_passes_one_slow_run_in_ten),
        cmocka_unit_test(a_tail_verdict_reports_the_change_in_the_mean),
        cmocka_unit_test(faster_typical_runs_do_not_excuse_a_slower_tail),
        cmocka_unit_test(a_tail_that_is_seen_but_not_proven_holds_the_gate_open),
        cmocka_unit_test(faster_typical_runs_are_no_gain_while_slow_ones_outweigh_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
