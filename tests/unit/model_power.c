/* Real changes, on recorded noise. */
#include "trial.h"

TEST(five_percent_is_called_worse_and_covered)
{
    struct arena arena = {0};
    for (size_t i = 0; i < RECORDED_TAPES; i++) {
        struct tape tape = tape_recorded(i, &arena);
        struct rates rates = study_report((struct study){five_percent, 1500, false}, &tape);
        assert_between(rates.verdicts[VERDICT_WORSE], 0.97, 1);
        assert_between(rates.passed, 0, 0.01);
        /* Either end of the interval may be wrong once in 50 times. */
        assert_between(rates.covered, 0.96, 1);
    }
    arena_release(&arena);
}

static enum verdict opposite(enum verdict verdict)
{
    if (verdict == VERDICT_BETTER)
        return VERDICT_WORSE;
    return verdict == VERDICT_WORSE ? VERDICT_BETTER : verdict;
}

static void check_mirrors(const struct trial *trial, struct judgement found)
{
    struct judge_rule upward = usual_rule;
    upward.higher_is_better = true;
    struct judgement flipped = trial_judge(trial, 1, upward);
    assert_int_equal(flipped.verdict, opposite(found.verdict));
    assert_exactly(flipped.change.estimate, found.change.estimate);

    struct judgement swapped =
        judge_pairs(trial->samples[1], trial->samples[0], trial->rounds, usual_rule);
    assert_int_equal(swapped.verdict, opposite(found.verdict));
    assert_int_equal(swapped.gate, flipped.gate);
    assert_close(1 + swapped.change.estimate, 1 / (1 + found.change.estimate), 1e-12);
    if (found.statistic == STATISTIC_MEDIAN)
        assert_close(1 + swapped.change.low, 1 / (1 + found.change.high), 1e-12);
    assert_close(swapped.p, found.p, 1e-12);
}

TEST(swapping_the_variants_or_the_direction_mirrors_the_verdict)
{
    const struct effect effects[] = {five_percent, no_effect, {0.9, 1}};
    struct arena arena = {0};
    struct tape tape = tape_recorded(0, &arena);
    struct random random = {1};
    struct trial trial;
    bool seen[VERDICT_KINDS] = {0};
    for (size_t i = 0; i < 300; i++) {
        trial_start(&trial, &tape, effects[i % COUNT_OF(effects)], &random);
        struct judgement found = trial_finish(&trial, usual_rule, false);
        check_mirrors(&trial, found);
        seen[found.verdict] = true;
    }
    for (size_t verdict = 0; verdict < VERDICT_KINDS; verdict++)
        assert_true(seen[verdict]);
    arena_release(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(five_percent_is_called_worse_and_covered),
        cmocka_unit_test(swapping_the_variants_or_the_direction_mirrors_the_verdict),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
