/* Identical variants, on recorded noise. */
#include "trial.h"

TEST(identical_variants_seldom_differ)
{
    struct arena arena = {0};
    double same = 0;
    for (size_t i = 0; i < RECORDED_TAPES; i++) {
        struct tape tape = tape_recorded(i, &arena);
        struct rates rates = study_report((struct study){no_effect, 700, false}, &tape);
        assert_between(rates.alarms, 0, 0.03);
        assert_between(rates.covered, 0.96, 1);
        same += rates.verdicts[VERDICT_SAME] / RECORDED_TAPES;
    }
    /* A judge that never answered would raise no alarms either. */
    assert_between(same, 0.85, 1);
    arena_release(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(identical_variants_seldom_differ),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
