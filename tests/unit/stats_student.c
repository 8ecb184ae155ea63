#include "reference.h"

#include "stats/student.h"

static void check_tails(struct row *row)
{
    double t = row->at[0], freedom = row->at[1], p = row->at[2];
    assert_close(student_tails(t, freedom), p, 1e-8);
    assert_close(student_tails(-t, freedom), p, 1e-8);
}

TEST(tails_agree_with_scipy)
{
    reference_each("tails", check_tails);
}

static void check_critical(struct row *row)
{
    assert_close(student_critical(row->at[0], row->at[1]), row->at[2], 1e-7);
}

TEST(critical_values_agree_with_scipy)
{
    reference_each("critical", check_critical);
}

static void check_test(struct row *row)
{
    struct student_test test = student_test(row->at + 4, row->count - 4, row->at[0]);
    assert_close(test.p, row->at[1], 1e-7);
    assert_close(test.low, row->at[2], 1e-7);
    assert_close(test.high, row->at[3], 1e-7);
}

TEST(the_test_agrees_with_scipy)
{
    reference_each("test", check_test);
}

TEST(nothing_lies_beyond_infinity)
{
    assert_exactly(student_tails(INFINITY, 3), 0);
    assert_exactly(student_tails(-1e200, 3), 0);
}

TEST(fewer_than_two_values_bound_nothing)
{
    for (size_t count = 0; count < 2; count++) {
        struct student_test test = student_test((double[]){5}, count, 0.05);
        assert_exactly(test.low, -INFINITY);
        assert_exactly(test.high, INFINITY);
        assert_exactly(test.p, 1);
    }
}

TEST(values_that_never_vary_give_a_point)
{
    struct student_test test = student_test((double[]){0.1, 0.1, 0.1}, 3, 0.05);
    assert_exactly(test.low, 0.1);
    assert_exactly(test.high, 0.1);
    assert_exactly(test.p, 0);
    assert_exactly(student_test((double[]){0, 0, 0}, 3, 0.05).p, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tails_agree_with_scipy),
        cmocka_unit_test(critical_values_agree_with_scipy),
        cmocka_unit_test(the_test_agrees_with_scipy),
        cmocka_unit_test(nothing_lies_beyond_infinity),
        cmocka_unit_test(fewer_than_two_values_bound_nothing),
        cmocka_unit_test(values_that_never_vary_give_a_point),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
