#include "check.h"

#include "stats/random.h"

/* A recorded seed has to give the same order of runs in every release. */
TEST(the_sequence_is_that_of_splitmix64)
{
    struct random random = {0};
    assert_int_equal(random_next(&random), 0xe220a8397b1dcdafU);
    assert_int_equal(random_next(&random), 0x6e789e6aa1b965f4U);
    assert_int_equal(random_next(&random), 0x06c45d188009454fU);
}

TEST(draws_are_uniform_and_within_their_bound)
{
    struct random random = {1};
    double counts[7] = {0};
    for (int i = 0; i < 70000; i++) {
        size_t drawn = random_below(&random, 7);
        require(drawn < 7);
        counts[drawn]++;
    }
    for (size_t i = 0; i < 7; i++)
        assert_close(counts[i], 10000, 0.04);
}

TEST(every_order_of_a_round_is_equally_likely)
{
    struct random random = {2};
    double counts[3][3] = {0};
    for (int i = 0; i < 60000; i++) {
        size_t items[] = {0, 1, 2};
        random_shuffle(&random, items, 3);
        assert_int_equal(1U << items[0] | 1U << items[1] | 1U << items[2], 7);
        counts[items[0]][items[1]]++;
    }
    for (size_t first = 0; first < 3; first++)
        for (size_t second = 0; second < 3; second++)
            assert_close(counts[first][second], first == second ? 0 : 10000, 0.04);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_sequence_is_that_of_splitmix64),
        cmocka_unit_test(draws_are_uniform_and_within_their_bound),
        cmocka_unit_test(every_order_of_a_round_is_equally_likely),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
