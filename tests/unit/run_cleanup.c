/* Nothing that a command starts outlives its launcher. */
#include "jobs.h"

#include <signal.h>

/* Scripts write a process id to a file, by renaming, so that it is whole once it is there. */
#define RECORD(id) "echo " id " >draft; mv draft id"

static pid_t recorded_id(void)
{
    pid_t id = (pid_t)strtol(content_of("id"), NULL, 10);
    require(id > 1);
    return id;
}

static bool is_alive(pid_t id)
{
    return kill(id, 0) == 0;
}

static double stop_once_recorded(void *context __attribute__((unused)))
{
    return file_exists("id") ? -1 : 0.01;
}

static const struct vigil until_recorded = {.timeout_s = 120, .tick = stop_once_recorded};

TEST(a_leftover_lives_between_jobs_and_ends_on_close)
{
    run(shell_job("setsid sleep 600 & " RECORD("$!")));
    run(shell_job("true"));
    assert_true(is_alive(recorded_id()));
    pid_t runner = launcher.runner;
    launcher_close(&launcher);
    assert_false(is_alive(recorded_id()));
    assert_false(is_alive(runner));
    assert_string_equal(printed_by(shell_job("echo again")), "again\n");
}

TEST(a_time_out_ends_the_job_and_earlier_leftovers)
{
    run(shell_job("sleep 600 & " RECORD("$!")));
    struct vigil brief = {.timeout_s = 0.05, .tick = keep_waiting};
    assert_int_equal(run_under(shell_job("sleep 600"), brief).end, JOB_TIMED_OUT);
    assert_false(is_alive(recorded_id()));
    assert_int_equal(run(shell_job("true")).status, 0);
}

TEST(a_job_that_ends_after_its_time_out_has_timed_out)
{
    struct vigil instant = {.timeout_s = 1e-9, .tick = keep_waiting};
    assert_int_equal(run_under(shell_job("true"), instant).end, JOB_TIMED_OUT);
}

TEST(a_stopped_job_loses_its_grandchildren_and_keeps_its_stderr)
{
    struct job job = shell_job("echo stuck >&2; (sleep 600 & " RECORD("$!") "; wait); true");
    assert_int_equal(run_under(job, until_recorded).end, JOB_STOPPED);
    assert_string_equal(launcher.errors, "stuck");
    assert_false(is_alive(recorded_id()));
}

TEST(a_job_that_ignores_sigterm_is_killed)
{
    struct job job = shell_job("trap '' TERM; " RECORD("$$") "; exec sleep 600");
    assert_int_equal(run_under(job, until_recorded).end, JOB_STOPPED);
    assert_false(is_alive(recorded_id()));
}

TEST(a_killed_runner_is_reported_and_replaced)
{
    struct job job = shell_job("true");
    struct job_outcome outcome;
    require(launcher_start(&launcher, &box.err) && launcher.runner > 1);
    assert_int_equal(kill(launcher.runner, SIGKILL), 0);
    assert_refused(launcher_run(&launcher, &job, &patient, &outcome, &box.err),
                   "runner, was killed", "signals");
    assert_int_equal(run(job).status, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LAUNCHING(a_leftover_lives_between_jobs_and_ends_on_close),
        LAUNCHING(a_time_out_ends_the_job_and_earlier_leftovers),
        LAUNCHING(a_job_that_ends_after_its_time_out_has_timed_out),
        LAUNCHING(a_stopped_job_loses_its_grandchildren_and_keeps_its_stderr),
        LAUNCHING(a_job_that_ignores_sigterm_is_killed),
        LAUNCHING(a_killed_runner_is_reported_and_replaced),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
