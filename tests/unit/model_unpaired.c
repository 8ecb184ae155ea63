/* Samples that are independent, drawn at random from recorded noise. */
#include "reference.h"
#include "trial.h"

#include "model/unpaired.h"

enum {
    TRIALS = 500,
    MOST_SAMPLES = 100
};

static struct measure measure_of(double *values, size_t count)
{
    return (struct measure){.metric = {.name = "time", .unit = UNIT_SECONDS},
                            .samples = {values, count, count}};
}

static struct rates study(const struct tape *tape, size_t count, double factor, enum method method)
{
    struct random random = {3};
    struct rates rates = {0};
    for (size_t trial = 0; trial < TRIALS; trial++) {
        double values[2][MOST_SAMPLES];
        for (size_t i = 0; i < 2 * count; i++)
            values[i % 2][i / 2] =
                tape->times.items[random_below(&random, tape->times.count)] * (i % 2 ? factor : 1);
        struct measure old = measure_of(values[0], count), new = measure_of(values[1], count);
        struct judgement found = unpaired_judge(&old, &new, usual_rule, method);
        rates.verdicts[found.verdict] += 1.0 / TRIALS;
        rates.covered +=
            (found.change.low <= factor - 1 && found.change.high >= factor - 1) / (double)TRIALS;
    }
    rates.alarms = rates.verdicts[VERDICT_BETTER] + rates.verdicts[VERDICT_WORSE];
    print_message("%-11s %gx, %zu a side, %s: differs %.1f%%, covered %.1f%%\n", tape->name, factor,
                  count, method_names[method], 100 * rates.alarms, 100 * rates.covered);
    return rates;
}

TEST(equal_samples_seldom_differ)
{
    struct arena arena = {0};
    for (size_t i = 0; i < RECORDED_TAPES; i++) {
        struct tape tape = tape_recorded(i, &arena);
        for (size_t count = 10; count <= MOST_SAMPLES; count *= 10) {
            assert_between(study(&tape, count, 1, METHOD_RANKS).alarms, 0, 0.075);
            assert_between(study(&tape, count, 1, METHOD_WELCH).alarms, 0, 0.075);
        }
    }
    arena_release(&arena);
}

TEST(a_real_change_is_found_and_covered)
{
    struct arena arena = {0};
    for (size_t i = 0; i < RECORDED_TAPES; i++) {
        struct tape tape = tape_recorded(i, &arena);
        struct rates rates = study(&tape, 20, 2, METHOD_RANKS);
        assert_between(rates.verdicts[VERDICT_WORSE], 0.9, 1.001);
        assert_between(rates.covered, 0.925, 1.001);
    }
    arena_release(&arena);
}

static void check_welch(struct row *row)
{
    size_t count = (size_t)row->at[1];
    struct measure old = measure_of(row->at + 2, count);
    struct measure new = measure_of(row->at + 2 + count, row->count - 2 - count);
    assert_close(unpaired_judge(&old, &new, usual_rule, METHOD_WELCH).p, row->at[0], 1e-7);
}

TEST(welch_agrees_with_scipy)
{
    reference_each("welch", check_welch);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(equal_samples_seldom_differ),
        cmocka_unit_test(a_real_change_is_found_and_covered),
        cmocka_unit_test(welch_agrees_with_scipy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
