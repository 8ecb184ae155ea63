/* What a command is given, and what is learnt from it. */
#include "jobs.h"

#include "run/host.h"

#include <sys/wait.h>

TEST(exit_codes_and_signals_are_reported)
{
    assert_int_equal(run(shell_job("exit 0")).status, 0);
    int status = run(shell_job("exit 127")).status;
    assert_true(WIFEXITED(status) && WEXITSTATUS(status) == 127);
    status = run(shell_job("kill -KILL $$")).status;
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
}

TEST(a_failure_carries_the_end_of_its_own_stderr)
{
    run(shell_job("seq 100000 >&2; echo not this; exit 1"));
    assert_true(text_starts_with(launcher.errors, "99989\n"));
    assert_true(text_ends_with(launcher.errors, "\n100000"));
    run(shell_job("echo harmless >&2"));
    assert_string_equal(launcher.errors, "");
    run(shell_job("printf 'a\\0b' >&2; exit 1"));
    assert_string_equal(launcher.errors, "a b");
}

TEST(words_arrive_as_they_are)
{
    struct job job = {.words = STRINGS("printf", "[%s]", "a b", "", "$HOME", "")};
    assert_string_equal(printed_by(job), "[a b][][$HOME][]");
}

TEST(directory_input_and_variables_last_for_one_job)
{
    put_file("inner/here", "");
    put_file("input", "fed\n");
    assert_int_equal(setenv("UNIT_A", "old", 1) | setenv("UNIT_AB", "kept", 1), 0);
    struct job plain = shell_job("ls; cat; echo $UNIT_A $UNIT_AB"), job = plain;
    job.directory = "inner";
    job.input = path_join(&box.arena, box.path, "input");
    job.variables = STRINGS("UNIT_A=new");
    for (int repeat = 0; repeat < 2; repeat++)
        assert_string_equal(printed_by(job), "here\nfed\nnew kept\n");
    assert_string_equal(printed_by(plain), "inner\ninput\nold kept\n");
}

TEST(output_goes_to_a_file_or_down_a_drained_pipe)
{
    put_file("out", "something longer");
    struct job job = shell_job("echo new");
    job.output = RUNNER_OUTPUT_FILE;
    job.output_path = "out";
    run(job);
    assert_string_equal(content_of("out"), "new\n");
    job = shell_job("test -p /dev/stdout && head -c 1000000 /dev/zero");
    job.output = RUNNER_OUTPUT_PIPE;
    assert_int_equal(run(job).status, 0);
}

TEST(the_runners_descriptors_are_not_passed_on)
{
    assert_string_equal(
        printed_by(shell_job("for fd in 3 4 5; do test ! -e /proc/$$/fd/$fd || echo $fd; done")),
        "");
}

TEST(pinning_lasts_for_one_job)
{
    cpu_set_t cpus;
    const char *cpu = text_format(&box.arena, "%d", sched_getcpu());
    require(host_parse_cpus(&cpus, cpu, &box.err));
    struct job plain = {.words = STRINGS("grep", "Cpus_allowed_list", "/proc/self/status")};
    struct job pinned = plain;
    pinned.cpus = &cpus;
    const char *before = printed_by(plain);
    assert_string_equal(printed_by(pinned),
                        text_format(&box.arena, "Cpus_allowed_list:\t%s\n", cpu));
    assert_string_equal(printed_by(plain), before);
}

TEST(peak_memory_is_the_commands_own)
{
    enum {
        LARGE_KIB = 64 << 10
    };
    memset(arena_alloc(&box.arena, LARGE_KIB, 1024), 1, (size_t)LARGE_KIB * 1024);
    struct job large = {.words = STRINGS("dd", "if=/dev/zero", "bs=64M", "count=1")};
    assert_in_range(run(large).usage.ru_maxrss, LARGE_KIB / 2, 2 * LARGE_KIB);
    assert_in_range(run((struct job){.words = STRINGS("true")}).usage.ru_maxrss, 0, LARGE_KIB / 4);
}

TEST(a_script_without_an_interpreter_line_runs_in_a_shell)
{
    put_file("script", "echo got $1\n");
    assert_int_equal(chmod("script", 0755), 0);
    assert_string_equal(printed_by((struct job){.words = STRINGS("./script", "it")}), "got it\n");
}

static bool starts(struct job job)
{
    struct job_outcome outcome;
    return launcher_run(&launcher, &job, &patient, &outcome, &box.err);
}

TEST(a_job_that_cannot_start_says_why_and_spoils_nothing)
{
    struct strings words = STRINGS("true");
    put_file("plain", "");
    assert_refused(starts((struct job){.words = STRINGS("no-such-program")}),
                   "no-such-program: command not found", "PATH");
    assert_int_equal(box.err.kind, ERROR_WORKLOAD);
    assert_refused(starts((struct job){.words = STRINGS("./plain")}),
                   "cannot run ./plain: Permission denied", "executable");
    assert_refused(starts((struct job){.words = words, .directory = "absent"}),
                   "cannot enter absent", "");
    assert_refused(starts((struct job){.words = words, .input = "absent"}),
                   "cannot read the input absent", "--input");
    assert_int_equal(box.err.kind, ERROR_INPUT);
    assert_refused(starts((struct job){
                       .words = words, .output = RUNNER_OUTPUT_FILE, .output_path = "absent/out"}),
                   "cannot write the output absent/out", "");
    assert_refused(starts(shell_job(text_format(&box.arena, "%*s", RUNNER_MOST_BYTES, ""))),
                   "too long", "script");
    assert_string_equal(printed_by(shell_job("echo fine")), "fine\n");
}

TEST(a_missing_helper_is_explained)
{
    assert_refused(launcher_find_helper("absent", &box.arena, &box.err), "libexec/perfcase/absent",
                   "side by side");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LAUNCHING(exit_codes_and_signals_are_reported),
        LAUNCHING(a_failure_carries_the_end_of_its_own_stderr),
        LAUNCHING(words_arrive_as_they_are),
        LAUNCHING(directory_input_and_variables_last_for_one_job),
        LAUNCHING(output_goes_to_a_file_or_down_a_drained_pipe),
        LAUNCHING(the_runners_descriptors_are_not_passed_on),
        LAUNCHING(pinning_lasts_for_one_job),
        LAUNCHING(peak_memory_is_the_commands_own),
        LAUNCHING(a_script_without_an_interpreter_line_runs_in_a_shell),
        LAUNCHING(a_job_that_cannot_start_says_why_and_spoils_nothing),
        LAUNCHING(a_missing_helper_is_explained),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
