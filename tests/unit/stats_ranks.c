#include "reference.h"

#include "stats/random.h"
#include "stats/ranks.h"
#include "stats/summary.h"

static void check_p(struct row *row)
{
    size_t count = (size_t)row->at[1];
    struct two_samples samples = {row->at + 2, row->at + 2 + count, count, row->count - 2 - count};
    assert_close(ranks_p(&samples), row->at[0], 1e-9);
}

TEST(p_agrees_with_scipy_with_ties_and_without)
{
    reference_each("ranks", check_p);
}

/* One more than the critical U of the usual table, for 5% on two sides. */
TEST(critical_ranks_are_those_of_the_table)
{
    static const size_t rows[][3] = {{3, 3, 0}, {4, 4, 1},    {5, 5, 3},
                                     {3, 9, 3}, {10, 10, 24}, {20, 20, 128}};
    for (size_t i = 0; i < sizeof(rows) / sizeof(rows[0]); i++)
        assert_int_equal(ranks_critical(rows[i][0], rows[i][1], 0.05), rows[i][2]);
}

TEST(the_fewest_values_are_the_fewest_with_a_critical_rank)
{
    for (int comparisons = 1; comparisons < 5000; comparisons *= 3) {
        size_t count = ranks_fewest(0.05 / comparisons);
        assert_true(ranks_critical(count, count, 0.05 / comparisons) > 0);
        assert_int_equal(ranks_critical(count - 1, count - 1, 0.05 / comparisons), 0);
    }
}

TEST(each_difference_is_found_without_listing_them)
{
    struct random random = {7};
    double first[7], second[9], differences[63];
    for (size_t i = 0; i < 9; i++) {
        first[i % 7] = (double)random_below(&random, 6);
        second[i] = 8 * random_unit(&random);
    }
    values_sort(first, 7);
    values_sort(second, 9);
    for (size_t i = 0; i < 63; i++)
        differences[i] = second[i % 9] - first[i / 9];
    values_sort(differences, 63);
    for (size_t k = 1; k <= 63; k++)
        assert_exactly(ranks_difference(&(struct two_samples){first, second, 7, 9}, k),
                       differences[k - 1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(p_agrees_with_scipy_with_ties_and_without),
        cmocka_unit_test(critical_ranks_are_those_of_the_table),
        cmocka_unit_test(the_fewest_values_are_the_fewest_with_a_critical_rank),
        cmocka_unit_test(each_difference_is_found_without_listing_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
