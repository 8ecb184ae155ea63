/* The arithmetic of the split, from readings that are given and not taken. */
#include "check.h"

#include "run/split_probe.h"

static void check_split(struct split_probe probe, double cpu, double runnable, double blocked)
{
    struct split split = split_probe_result(&probe);
    assert_between(split.cpu, cpu - 1e-12, cpu + 1e-12);
    assert_between(split.runnable, runnable - 1e-12, runnable + 1e-12);
    assert_between(split.blocked, blocked - 1e-12, blocked + 1e-12);
    assert_close(split.cores, probe.cpu_s / probe.wall_s, 1e-12);
}

TEST(without_looks_the_kernels_totals_decide)
{
    check_split((struct split_probe){.wall_s = 2}, 0, 0, 1);
    check_split((struct split_probe){.wall_s = 2, .cpu_s = 1, .waited_s = 0.5}, 0.5, 0.25, 0.25);
}

TEST(threads_that_overlap_do_not_hide_a_sleep)
{
    check_split(
        (struct split_probe){
            .wall_s = 1, .cpu_s = 2, .looks = 1000, .busy_looks = 500, .ready_threads = 2000},
        0.5, 0, 0.5);
}

TEST(waits_that_only_the_looks_saw_are_counted)
{
    check_split(
        (struct split_probe){
            .wall_s = 1, .cpu_s = 1, .looks = 1000, .busy_looks = 1000, .ready_threads = 4000},
        0.25, 0.75, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(without_looks_the_kernels_totals_decide),
        cmocka_unit_test(threads_that_overlap_do_not_hide_a_sleep),
        cmocka_unit_test(waits_that_only_the_looks_saw_are_counted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
