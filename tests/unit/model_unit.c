#include "sandbox.h"

#include "model/unit.h"

struct example {
    const char *text;
    double value;
    enum unit unit;
};

TEST(quantities_are_read_exactly)
{
    static const struct example examples[] = {
        {"50ms", 0.05, UNIT_SECONDS},
        {"9 ms", 0.009, UNIT_SECONDS},
        {"3ns", 3e-9, UNIT_SECONDS},
        {"5us", 5e-6, UNIT_SECONDS},
        {"5\u00b5s", 5e-6, UNIT_SECONDS},
        {"5\u03bcs", 5e-6, UNIT_SECONDS},
        {".5s", 0.5, UNIT_SECONDS},
        {"2m", 120, UNIT_SECONDS},
        {"2min", 120, UNIT_SECONDS},
        {"1.5h", 5400, UNIT_SECONDS},
        {"7B", 7, UNIT_BYTES},
        {"2KiB", 2048, UNIT_BYTES},
        {"200MiB", 209715200, UNIT_BYTES},
        {"2GB", 2e9, UNIT_BYTES},
        {"7%", 0.07, UNIT_SHARE},
        {"0.5x", 0.5, UNIT_MULTIPLE},
        {"0x", 0, UNIT_MULTIPLE},
        {"-1e3", -1000, UNIT_NONE},
    };
    for (size_t i = 0; i < COUNT_OF(examples); i++) {
        struct quantity quantity;
        require(quantity_parse(&quantity, examples[i].text, &box.err));
        assert_exactly(quantity.value, examples[i].value);
        assert_int_equal(quantity.unit, examples[i].unit);
    }
}

TEST(a_bad_quantity_gets_a_cause_and_a_remedy)
{
    static const char *const cases[][3] = {
        {"", "'' does not start with a number", "as in 50ms"},
        {"fast", "'fast' does not start with a number", "as in 50ms"},
        {"nan", "does not start with a number", "as in 50ms"},
        {"inf", "does not start with a number", "as in 50ms"},
        {"1e999s", "does not start with a number", "as in 50ms"},
        {"1e308TiB", "'1e308TiB' is too large", ""},
        {"5 seconds", "unknown unit 'seconds' in '5 seconds'", "Did you mean 's'?"},
        {"5msec", "unknown unit 'msec'", "Did you mean 'ms'?"},
        {"5mib", "unknown unit 'mib'", "Did you mean 'MiB'?"},
        {"5mb", "unknown unit 'mb'", "Did you mean 'MB'?"},
        {"0x10", "unknown unit 'x10'", "Choose from: ns, us, ms, s"},
        {"5furlongs", "unknown unit 'furlongs'", "Choose from: ns, us, ms, s"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct quantity quantity;
        assert_refused(quantity_parse(&quantity, cases[i][0], &box.err), cases[i][1], cases[i][2]);
    }
}

TEST(only_zero_may_go_without_the_unit_asked_for)
{
    double value;
    require(quantity_parse_as(&value, "2%", UNIT_SHARE, &box.err));
    assert_exactly(value, 0.02);
    assert_true(quantity_parse_as(&value, "0", UNIT_SECONDS, &box.err));
    assert_refused(quantity_parse_as(&value, "2", UNIT_SHARE, &box.err), "'2' has no unit",
                   "a percentage");
    assert_refused(quantity_parse_as(&value, "2MB", UNIT_SECONDS, &box.err),
                   "'2MB' has the wrong unit", "a time");
    assert_refused(quantity_parse_as(&value, "-1B", UNIT_BYTES, &box.err), "'-1B' is negative",
                   "a size");
}

TEST(a_count_is_digits_alone)
{
    static const char *const wrong[] = {"",    "-1",  "+1", " 1",
                                        "1.0", "1e3", "2x", "99999999999999999999"};
    size_t count;
    require(count_parse(&count, "020", &box.err));
    assert_int_equal(count, 20);
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        assert_refused(count_parse(&count, wrong[i], &box.err), "not a whole number", "digits");
}

TEST(values_are_shown_to_three_digits)
{
    static const struct example examples[] = {
        {"526 ms", 0.5264, UNIT_SECONDS},
        {"52.6 ms", 0.05264, UNIT_SECONDS},
        {"5.26 µs", 5.264e-6, UNIT_SECONDS},
        {"999 ms", 0.9994, UNIT_SECONDS},
        {"1.00 s", 0.9996, UNIT_SECONDS},
        {"10.0 s", 9.996, UNIT_SECONDS},
        {"7200 s", 7200, UNIT_SECONDS},
        {"0 s", 0, UNIT_SECONDS},
        {"-2.50 ms", -0.0025, UNIT_SECONDS},
        {"0.250 ns", 2.5e-10, UNIT_SECONDS},
        {"1000 B", 1000, UNIT_BYTES},
        {"1.50 MiB", 1572864, UNIT_BYTES},
        {"2.00%", 0.02, UNIT_SHARE},
        {"0.500x", 0.5, UNIT_MULTIPLE},
        {"3", 3, UNIT_COUNT},
        {"3.50", 3.5, UNIT_COUNT},
        {"1234567", 1234567, UNIT_COUNT},
        {"1e+300", 1e300, UNIT_NONE},
        {"0.00123", 0.001234, UNIT_NONE},
        {"?", NAN, UNIT_COUNT},
    };
    for (size_t i = 0; i < COUNT_OF(examples); i++)
        assert_string_equal(unit_format(&box.arena, examples[i].value, examples[i].unit),
                            examples[i].text);
}

TEST(neighbours_can_share_a_scale)
{
    struct scale scale = scale_for(0.9, UNIT_SECONDS);
    assert_string_equal(scale_format(&box.arena, scale, 1.2), "1200 ms");
    assert_string_equal(scale_digits(&box.arena, scale, 0.05), "50.0");
}

TEST(what_is_shown_can_be_typed_back)
{
    for (enum unit unit = UNIT_SECONDS; unit < UNIT_KINDS; unit++) {
        for (int step = -80; step <= 120; step++) {
            double value = pow(1.37, step), typed;
            require(
                quantity_parse_as(&typed, unit_format(&box.arena, value, unit), unit, &box.err));
            assert_close(typed, value, 0.005);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(quantities_are_read_exactly),
        SANDBOXED(a_bad_quantity_gets_a_cause_and_a_remedy),
        SANDBOXED(only_zero_may_go_without_the_unit_asked_for),
        SANDBOXED(a_count_is_digits_alone),
        SANDBOXED(values_are_shown_to_three_digits),
        SANDBOXED(neighbours_can_share_a_scale),
        SANDBOXED(what_is_shown_can_be_typed_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
