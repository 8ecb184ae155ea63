#include "sandbox.h"

#include "base/spelling.h"

TEST(context_gathers_before_the_cause)
{
    errno = ENOENT;
    assert_false(error_system(&box.err, "cannot read %s", "a"));
    assert_false(error_remedy(&box.err, "Make it."));
    assert_false(error_wrap(&box.err, "step %d", 2));
    assert_string_equal(box.err.message, "step 2: cannot read a: No such file or directory");
    assert_string_equal(box.err.remedy, "Make it.");
    assert_int_equal(box.err.kind, ERROR_INPUT);
}

TEST(a_new_error_drops_the_old_remedy_but_may_quote_the_old_message)
{
    error_set(&box.err, "old");
    error_remedy(&box.err, "Old.");
    error_workload(&box.err, "new, after %s", box.err.message);
    assert_string_equal(box.err.message, "new, after old");
    assert_string_equal(box.err.remedy, "");
    assert_int_equal(box.err.kind, ERROR_WORKLOAD);
}

TEST(a_long_message_keeps_its_place_and_its_cause)
{
    struct builder name = {.arena = &box.arena};
    for (int i = 0; i < 5000; i++)
        builder_add(&name, "日");
    error_set(&box.err, "place %s cause", name.data);
    assert_true(text_starts_with(box.err.message, "place 日"));
    assert_true(text_ends_with(box.err.message, "日 cause"));
    assert_true(utf8_is_valid(box.err.message));
}

TEST(slips_of_spelling_find_their_name)
{
    static const char *const cases[][2] = {
        {"tiem", "time"},
        {"tme", "time"},
        {"timee", "time"},
        {"TIME", "time"},
        {"mem", "memory"},
        {"memroy", "memory"},
        {"instr", "instructions"},
        {"run", "runs"},
        {"rns", "runs"},
        {"me", NULL},
        {"x", NULL},
        {"", NULL},
        {"latency", NULL},
    };
    struct strings known = STRINGS("time", "memory", "instructions", "runner", "runs", "s");
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        if (!text_equal(spelling_nearest(cases[i][0], &known), cases[i][1]))
            fail_msg("wrong suggestion for '%s'", cases[i][0]);
}

TEST(very_long_names_are_not_compared)
{
    const char *longest = text_format(&box.arena, "%064d", 1);
    struct strings known = STRINGS(text_format(&box.arena, "%0500d", 0), longest);
    assert_ptr_equal(spelling_nearest(text_format(&box.arena, "%064d", 2), &known), longest);
    assert_null(spelling_nearest(text_format(&box.arena, "%0500d", 2), &known));
}

TEST(without_a_near_name_all_are_listed)
{
    struct strings known = STRINGS("json", "csv");
    error_suggest(&box.err, "jsno", &known);
    assert_string_equal(box.err.remedy, "Did you mean 'json'?");
    error_suggest(&box.err, "parquet", &known);
    assert_string_equal(box.err.remedy, "Choose from: json, csv.");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(context_gathers_before_the_cause),
        SANDBOXED(a_new_error_drops_the_old_remedy_but_may_quote_the_old_message),
        SANDBOXED(a_long_message_keeps_its_place_and_its_cause),
        SANDBOXED(slips_of_spelling_find_their_name),
        SANDBOXED(very_long_names_are_not_compared),
        SANDBOXED(without_a_near_name_all_are_listed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
