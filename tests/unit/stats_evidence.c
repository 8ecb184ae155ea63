#include "reference.h"

#include "stats/evidence.h"
#include "stats/random.h"

static void check_evidence(struct row *row)
{
    struct evidence evidence = {0};
    for (size_t i = 1; i < row->count; i++)
        evidence_add(&evidence, row->at[i]);
    assert_close(evidence_log(&evidence), row->at[0], 1e-10);
}

TEST(evidence_agrees_with_exact_products)
{
    reference_each("evidence", check_evidence);
}

static void check_signs(struct row *row)
{
    struct evidence evidence = evidence_from_signs((size_t)row->at[0], (size_t)row->at[1]);
    assert_close(evidence_log(&evidence), row->at[2], 1e-10);
}

TEST(signs_agree_even_beyond_the_range_of_a_double)
{
    reference_each("signs", check_signs);
}

static void check_wins(struct row *row)
{
    assert_int_equal(evidence_wins_needed((size_t)row->at[0], row->at[1]), (size_t)row->at[2]);
}

static void check_fewest(struct row *row)
{
    assert_int_equal(evidence_fewest(row->at[0]), (size_t)row->at[1]);
}

TEST(ranks_agree_with_an_exhaustive_search)
{
    reference_each("wins", check_wins);
    reference_each("fewest", check_fewest);
}

TEST(the_growth_needed_just_reaches_the_threshold)
{
    struct evidence now = evidence_from_signs(6, 4);
    double growth = evidence_growth_needed(&now, 50);
    size_t below = (size_t)floor(growth), above = below + 1;
    struct evidence short_of = evidence_from_signs(6 * below, 4 * below);
    struct evidence past = evidence_from_signs(6 * above, 4 * above);
    assert_true(evidence_log(&short_of) < log(50));
    assert_true(evidence_log(&past) >= log(50));
}

TEST(growth_is_one_when_reached_and_infinite_without_a_lead)
{
    struct evidence reached = evidence_from_signs(9, 0), level = evidence_from_signs(5, 5);
    struct evidence none = {0};
    assert_exactly(evidence_growth_needed(&reached, 50), 1);
    assert_exactly(evidence_growth_needed(&level, 50), INFINITY);
    assert_exactly(evidence_growth_needed(&none, 50), INFINITY);
}

TEST(a_fair_coin_seldom_reaches_the_threshold_however_often_one_looks)
{
    enum {
        TRIALS = 10000
    };
    struct random random = {1};
    double reached = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        struct evidence evidence = {0};
        for (int toss = 0; toss < 500 && evidence_log(&evidence) < log(50); toss++)
            evidence_add(&evidence, random_below(&random, 2) ? 1 : -1);
        reached += evidence_log(&evidence) >= log(50);
    }
    /* Far below the bound would mean that evidence is being wasted. */
    assert_between(reached / TRIALS, 0.5 / 50, 1.0 / 50);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(evidence_agrees_with_exact_products),
        cmocka_unit_test(signs_agree_even_beyond_the_range_of_a_double),
        cmocka_unit_test(ranks_agree_with_an_exhaustive_search),
        cmocka_unit_test(the_growth_needed_just_reaches_the_threshold),
        cmocka_unit_test(growth_is_one_when_reached_and_infinite_without_a_lead),
        cmocka_unit_test(a_fair_coin_seldom_reaches_the_threshold_however_often_one_looks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
