/* Page faults stand in for the hardware counters, which virtual machines seldom expose. The kernel
 * hands both kinds down to children in the same way. */
#include "jobs.h"

#include "run/counters.h"

#include <linux/perf_event.h>
#include <sys/mman.h>

static const struct counter faults = {"faults", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS};

enum {
    PAGES = 20000,
    /* A bound on what starting a few programs adds, sanitized ones included. */
    START_FAULTS = 8000
};

/* The workload: this program again, making one fault in user space for each of PAGES pages. */
static int touch_pages(void)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    volatile char *memory =
        mmap(NULL, page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        return 1;
    for (size_t i = 0; i < PAGES; i++) {
        *memory = 1;
        madvise((void *)memory, page, MADV_DONTNEED);
    }
    return 0;
}

static int open_on_runner(void)
{
    if (counter_obstacle(&faults))
        skip();
    require(launcher_start(&launcher, &box.err));
    int fd = counter_open(&faults, launcher.runner);
    require(fd >= 0);
    return fd;
}

static double count_faults(const char *script)
{
    struct job job = shell_job(script);
    strings_add(&box.arena, &job.words, path_resolve(&box.arena, "/proc/self/exe"));
    int fd = open_on_runner();
    assert_int_equal(run(job).status, 0);
    return counter_finish(fd);
}

TEST(the_whole_tree_is_counted)
{
    double count = count_faults("\"$0\" touch & (\"$0\" touch; true); wait; exec \"$0\" touch");
    assert_between(count, 3 * PAGES, 3 * PAGES + 2 * START_FAULTS);
}

TEST(each_run_is_counted_by_itself)
{
    for (int repeat = 0; repeat < 3; repeat++) {
        assert_between(count_faults("\"$0\" touch"), PAGES, PAGES + START_FAULTS);
        assert_between(count_faults("true"), 1, START_FAULTS);
    }
}

TEST(the_runners_own_work_is_not_counted)
{
    struct job job = {.words = STRINGS("no-such-program", text_format(&box.arena, "%500000s", ""))};
    struct job_outcome outcome;
    int fd = open_on_runner();
    assert_false(launcher_run(&launcher, &job, &patient, &outcome, &box.err));
    assert_true(isnan(counter_finish(fd)));
}

TEST(a_counter_that_does_not_exist_has_an_obstacle_and_no_count)
{
    const struct counter unknown = {"unknown", PERF_TYPE_SOFTWARE, 9999};
    assert_non_null(counter_obstacle(&unknown));
    assert_true(isnan(counter_finish(counter_open(&unknown, 0))));
}

int main(int count, char **arguments)
{
    if (count > 1 && text_equal(arguments[1], "touch"))
        return touch_pages();
    const struct CMUnitTest tests[] = {
        LAUNCHING(the_whole_tree_is_counted),
        LAUNCHING(each_run_is_counted_by_itself),
        LAUNCHING(the_runners_own_work_is_not_counted),
        LAUNCHING(a_counter_that_does_not_exist_has_an_obstacle_and_no_count),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
