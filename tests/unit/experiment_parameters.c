#include "sandbox.h"

#include "experiment/parameters.h"

TEST(a_scan_counts_in_decimal_and_stops_at_its_end)
{
    static const char *const cases[][4] = {
        {"1", "3", NULL, "1 2 3"},
        {"5", "5", NULL, "5"},
        {"-2", "+1", NULL, "-2 -1 0 1"},
        {"1", "10", "4", "1 5 9"},
        {"0.1", "0.3", "0.1", "0.1 0.2 0.3"},
        {"-0.5", "0.5", "0.5", "-0.5 0.0 0.5"},
        {"1", "1.5", "0.25", "1 1.25 1.50"},
        {"0.001", "2.5", "1", "0.001 1.001 2.001"},
        {"999999999999999998", "999999999999999999", NULL, "999999999999999998 999999999999999999"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct strings values;
        require(
            parameter_scan(&values, cases[i][0], cases[i][1], cases[i][2], &box.arena, &box.err));
        assert_string_equal(strings_join(&box.arena, &values, " "), cases[i][3]);
    }
}

TEST(a_scan_that_cannot_be_counted_is_refused)
{
    static const char *const cases[][4] = {
        {"3", "1", NULL, "never reaches"},
        {"1", "3", "0", "never reaches"},
        {"1", "3", "-1", "never reaches"},
        {"0.5", "3", NULL, "needs a step"},
        {"", "3", NULL, "not a decimal"},
        {"-", "3", NULL, "not a decimal"},
        {"1.2.3", "3", "1", "not a decimal"},
        {"1", "1e3", NULL, "not a decimal"},
        {"1", "9999999999999999999", NULL, "not a decimal"},
        {"0", "10000", NULL, "more than 10000"},
        {"999999999999999998", "999999999999999999", "0.01", "digits"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct strings values;
        assert_false(
            parameter_scan(&values, cases[i][0], cases[i][1], cases[i][2], &box.arena, &box.err));
        assert_contains(box.err.message, cases[i][3]);
    }
}

TEST(a_formatted_list_parses_back)
{
    struct parameter_list list = {"n", STRINGS("", "a,b", "c\\", "\\,", "d=e", "")}, back;
    require(parameter_list_parse(&back, parameter_list_format(&list, &box.arena), &box.arena,
                                 &box.err));
    assert_string_equal(back.name, "n");
    assert_string_equal(strings_join(&box.arena, &back.values, "|"), "|a,b|c\\|\\,|d=e|");
}

TEST(other_backslashes_in_a_list_stay)
{
    struct parameter_list list;
    require(parameter_list_parse(&list, "n=\\d,e\\", &box.arena, &box.err));
    assert_string_equal(strings_join(&box.arena, &list.values, "|"), "\\d|e\\");
}

TEST(filling_takes_whole_names_in_one_pass)
{
    struct parameter items[] = {{"n", "{nn}"}, {"nn", "2"}};
    struct parameters parameters = {.items = items, .count = COUNT_OF(items)};
    assert_string_equal(parameters_fill(&parameters, "{n}{nn}{nnn}{n", &box.arena), "{nn}2{nnn}{n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(a_scan_counts_in_decimal_and_stops_at_its_end),
        SANDBOXED(a_scan_that_cannot_be_counted_is_refused),
        SANDBOXED(a_formatted_list_parses_back),
        SANDBOXED(other_backslashes_in_a_list_stay),
        SANDBOXED(filling_takes_whole_names_in_one_pass),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
