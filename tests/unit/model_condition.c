#include "sandbox.h"

#include "model/condition.h"

static struct condition parsed(const char *text)
{
    struct condition condition;
    require(condition_parse(&condition, text, ROLE_GOAL, &box.arena, &box.err));
    return condition;
}

TEST(a_condition_is_a_metric_a_side_and_a_limit)
{
    struct condition condition = parsed("time<50ms");
    assert_null(condition.name);
    assert_string_equal(condition.metric, "time");
    assert_false(condition.above);
    assert_exactly(condition.limit.value, 0.05);

    condition = parsed(" parse : rate > 1.5x ");
    assert_string_equal(condition.name, "parse");
    assert_string_equal(condition.metric, "rate");
    assert_true(condition.above);
    assert_int_equal(condition.limit.unit, UNIT_MULTIPLE);
}

TEST(a_name_may_hold_signs_and_colons)
{
    struct condition condition = parsed("std::sort<int> >out:time<1s");
    assert_string_equal(condition.name, "std::sort<int> >out");
    assert_string_equal(condition.metric, "time");
    assert_false(condition.above);
}

TEST(a_bad_condition_gets_a_cause_and_a_remedy)
{
    static const char *const cases[][3] = {
        {"time", "'time' has no < or >", "in quotes"},
        {"time<=5ms", "uses <=", "Did you mean 'time<5ms'?"},
        {"rate>=5", "uses >=", "Did you mean 'rate>5'?"},
        {"<5ms", "names no metric", "Did you mean 'time<5ms'?"},
        {"time<", "the condition 'time<': '' does not start with a number", "as in 50ms"},
        {"time<5sec", "unknown unit 'sec'", "Did you mean 's'?"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct condition condition;
        assert_refused(condition_parse(&condition, cases[i][0], ROLE_GOAL, &box.arena, &box.err),
                       cases[i][1], cases[i][2]);
    }
}

TEST(a_list_names_the_flag_of_its_bad_condition)
{
    struct conditions list = {0};
    struct strings good = STRINGS("time<1s", "memory<1MB"), bad = STRINGS("time");
    require(conditions_add(&list, &good, ROLE_GUARD, &box.arena, &box.err));
    require(list.count == 2);
    assert_int_equal(list.items[1].role, ROLE_GUARD);
    assert_false(conditions_add(&list, &bad, ROLE_WRONG_IF, &box.arena, &box.err));
    assert_contains(box.err.message, "--wrong-if: the condition 'time'");
}

static bool fits(const char *text)
{
    struct metric known[] = {
        {.name = "time", .unit = UNIT_SECONDS},
        {.name = "faults", .unit = UNIT_COUNT},
        {.name = "cycles", .unit = UNIT_COUNT, .missing = "no counters"},
    };
    struct condition condition = parsed(text);
    return condition_check(&condition, &(struct metrics){known, 3, 3}, &box.err);
}

TEST(a_limit_is_in_the_metrics_unit_or_a_multiple)
{
    assert_true(fits("time<1s"));
    assert_true(fits("time<0.9x"));
    assert_true(fits("faults<100"));
    assert_refused(fits("time<50"), "goal 'time<50': the limit has no unit for time", "a time");
    assert_refused(fits("time<10%"), "the wrong unit", "0.9x for 10% less");
    assert_refused(fits("faults<1s"), "the wrong unit for faults", "a bare number");
}

TEST(the_metric_must_be_known_and_available)
{
    assert_refused(fits("tiem<1s"), "unknown metric 'tiem'", "Did you mean 'time'?");
    assert_refused(fits("joules<1"), "unknown metric", "Choose from: time, faults.");
    assert_refused(fits("cycles<1"), "'cycles' is not available: no counters", "such as 'time'");
}

static void check_overlap(const char *first_text, const char *second_text, bool expected)
{
    struct condition first = parsed(first_text), second = parsed(second_text);
    assert_int_equal(conditions_overlap(&first, &second), expected);
    assert_int_equal(conditions_overlap(&second, &first), expected);
}

TEST(conditions_overlap_where_one_value_meets_both)
{
    check_overlap("time<1s", "time<2s", true);
    check_overlap("time<2s", "time>1500ms", true);
    check_overlap("time<1s", "time>1000ms", false);
    check_overlap("time<1s", "time>2s", false);
    check_overlap("time<2s", "time>1x", false);
    check_overlap("time<2s", "user>1s", false);
    check_overlap("a:time<2s", "b:time>1s", false);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(a_condition_is_a_metric_a_side_and_a_limit),
        SANDBOXED(a_name_may_hold_signs_and_colons),
        SANDBOXED(a_bad_condition_gets_a_cause_and_a_remedy),
        SANDBOXED(a_list_names_the_flag_of_its_bad_condition),
        SANDBOXED(a_limit_is_in_the_metrics_unit_or_a_multiple),
        SANDBOXED(the_metric_must_be_known_and_available),
        SANDBOXED(conditions_overlap_where_one_value_meets_both),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
