/* hyperfine's tables for times that no test could wait for. */
#include "sandbox.h"

#include "format/format.h"

static const char *table_for(double first_s, double second_s)
{
    const double times[] = {first_s, second_s};
    struct results results = {0};
    for (size_t i = 0; i < COUNT_OF(times); i++) {
        struct benchmark *benchmark = list_push(&box.arena, &results.benchmarks);
        *benchmark = (struct benchmark){.command = i ? "b" : "a"};
        struct measure *measure = list_push(&box.arena, &benchmark->measures);
        *measure = (struct measure){.metric = {.name = "time", .unit = UNIT_SECONDS}};
        *list_push(&box.arena, &measure->samples) = 0.9 * times[i];
        *list_push(&box.arena, &measure->samples) = 1.1 * times[i];
    }
    FILE *stream = fopen("out.md", "we");
    require(stream);
    hyperfine_markdown_format.write(stream, &(struct outcome){.results = &results});
    require(fclose(stream) == 0);
    return content_of("out.md");
}

TEST(the_first_command_sets_the_unit_and_the_fastest_is_1)
{
    assert_string_equal(table_for(2, 0.1),
                        "| Command | Mean [s] | Min [s] | Max [s] | Relative |\n"
                        "|:---|---:|---:|---:|---:|\n"
                        "| `a` | 2.000 ± 0.283 | 1.800 | 2.200 | 20.00 ± 4.00 |\n"
                        "| `b` | 0.100 ± 0.014 | 0.090 | 0.110 | 1.00 |\n");
}

TEST(the_only_units_are_hyperfines_three)
{
    assert_contains(table_for(1e-7, 1), "Mean [µs]");
    assert_contains(table_for(0.0009, 1), "Mean [µs]");
    assert_contains(table_for(0.9, 1), "Mean [ms]");
    assert_contains(table_for(300, 1), "Mean [s]");
    assert_contains(table_for(10000, 1), "Mean [s]");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(the_first_command_sets_the_unit_and_the_fastest_is_1),
        SANDBOXED(the_only_units_are_hyperfines_three),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
