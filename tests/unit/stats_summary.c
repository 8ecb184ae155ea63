#include "reference.h"

#include "stats/summary.h"

static void check_summary(struct row *row)
{
    static const double shares[] = {0, 0.1, 0.25, 0.5, 0.75, 0.99, 1};
    double *values = row->at + 9;
    size_t count = row->count - 9;
    assert_close(values_mean(values, count), row->at[0], 1e-13);
    assert_close(values_deviation(values, count), row->at[1], 1e-11);
    values_sort(values, count);
    for (size_t i = 0; i < 7; i++)
        assert_close(sorted_quantile(values, count, shares[i]), row->at[2 + i], 1e-13);
}

TEST(summaries_agree_with_scipy)
{
    reference_each("summary", check_summary);
}

TEST(too_few_values_give_nan)
{
    values_sort(NULL, 0);
    assert_true(isnan(values_mean(NULL, 0)));
    assert_true(isnan(sorted_quantile(NULL, 0, 0.5)));
    assert_true(isnan(values_deviation((double[]){4}, 1)));
    assert_exactly(sorted_quantile((double[]){4}, 1, 0.5), 4);
}

TEST(values_that_never_vary_come_back_exactly)
{
    const double values[] = {0.1, 0.1, 0.1, 0.1, 0.1, 0.1};
    assert_exactly(values_mean(values, 6), 0.1);
    assert_exactly(values_deviation(values, 6), 0);
    assert_exactly(sorted_quantile(values, 6, 0.37), 0.1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(summaries_agree_with_scipy),
        cmocka_unit_test(too_few_values_give_nan),
        cmocka_unit_test(values_that_never_vary_come_back_exactly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
