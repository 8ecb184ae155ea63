/* A sandbox with a launcher, which is closed even if the test fails. */
#pragma once

#include "sandbox.h"

#include "run/launcher.h"

static struct launcher launcher;

static inline int jobs_enter(void **state)
{
    launcher = (struct launcher){.request.arena = &box.arena};
    return sandbox_enter(state);
}

static inline int jobs_leave(void **state)
{
    launcher_close(&launcher);
    return sandbox_leave(state);
}

#define LAUNCHING(test) cmocka_unit_test_setup_teardown(test, jobs_enter, jobs_leave)

static inline double keep_waiting(void *context __attribute__((unused)))
{
    return 0.01;
}

/* Its time-out is there only so that a broken launcher fails a test instead of hanging it. */
static const struct vigil patient = {.timeout_s = 120, .tick = keep_waiting};

static inline struct job shell_job(const char *script)
{
    return (struct job){.words = STRINGS("sh", "-c", script)};
}

static inline struct job_outcome run_under(struct job job, struct vigil vigil)
{
    struct job_outcome outcome;
    if (!launcher_run(&launcher, &job, &vigil, &outcome, &box.err))
        fail_msg("%s", box.err.message);
    return outcome;
}

static inline struct runner_reply run(struct job job)
{
    struct job_outcome outcome = run_under(job, patient);
    assert_int_equal(outcome.end, JOB_FINISHED);
    return outcome.reply;
}

static inline const char *printed_by(struct job job)
{
    struct text output;
    job.output = RUNNER_OUTPUT_CAPTURE;
    assert_int_equal(run(job).status, 0);
    require(launcher_read_output(&launcher, &output, &box.arena, &box.err));
    return output.data;
}
