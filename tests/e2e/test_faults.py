"""A workload that fails is an invalid measurement: exit 4, the place, and no timing."""
import pytest
from conftest import is_alive

HOOKS = ["build", "setup", "prepare", "check", "conclude", "cleanup"]


def test_a_failure_names_the_variant_the_run_and_the_end_of_stderr(here):
    here.write("run", "[ $HYPERFINE_ITERATION != 2 ] || { seq 100000 >&2; echo last words >&2; exit 7; }")
    done = here.run("bench", "-n", "good", "-n", "bad", "true", "sh run", expect=4)
    assert done.out == ""
    assert all(part in done.err for part in ("'bad'", "run 3", "status 7", "100000", "last words"))
    assert len(done.err) < 5000 and "good" not in done.err


def test_in_json_a_failure_is_an_error_without_timings(here):
    error = here.ask("bench", "echo $((6 * 7)) >&2; exit 1", expect=4)
    assert (error["schema"], error["kind"]) == (1, "error")
    assert "42" in error["message"] and "benchmarks" not in error


def test_stderr_is_that_of_the_failed_run_alone(here):
    error = here.ask("bench", "--prepare", "echo hook >&2",
                     "echo run $HYPERFINE_ITERATION >&2; [ $HYPERFINE_ITERATION = 0 ]", expect=4)
    assert error["stderr"].strip() == "run 1"


def test_a_failure_in_warm_up_says_so(here):
    assert "warm-up run 1" in here.run("bench", "--warmup", 2, "false", expect=4).err


@pytest.mark.parametrize("args, cause", [
    (["no-such-program"], "not found"), (["./missing > out"], "not found"),
    (["-i", "no-such-program"], "not found"), (["./missing"], "No such file"),
    (["./plain"], "Permission denied"), (["/"], "Permission denied"), (["kill -SEGV $$"], "signal 11"),
    (["kill -INT $$; exit 1"], "run 1"), (["--shell", "no-such-shell", "true"], "no-such-shell")])
def test_a_command_that_cannot_run_gives_the_cause(here, args, cause):
    here.write("plain", "true")
    assert cause in here.run("bench", "--runs", 2, *args, expect=4).err


@pytest.mark.parametrize("hook", HOOKS)
def test_a_failed_hook_is_named(here, hook):
    done = here.run("bench", "--runs", 2, f"--{hook}", "echo $((6 * 7)) >&2; exit 3", "true", expect=4)
    assert all(part in done.err for part in (hook, "'true'", "status 3", "42")) and done.out == ""


@pytest.mark.parametrize("failing", [["false"], ["--setup", "false", "true"], ["--prepare", "false", "true"],
                                     ["--check", "false", "true"], ["--timeout", "50ms", "sleep 100"]])
def test_cleanup_runs_once_whatever_failed(here, failing):
    here.run("bench", "--cleanup", "echo cleanup >> log", *failing, expect=4)
    assert here.read("log") == "cleanup\n"


def test_a_failed_run_is_concluded_but_not_checked(here):
    here.run("bench", "--check", "echo check >> log", "--conclude", "echo conclude >> log", "false", expect=4)
    assert here.read("log") == "conclude\n"


def test_a_failed_cleanup_does_not_hide_the_first_failure(here):
    done = here.run("bench", "--json", "--cleanup", "exit 5", "exit 6", expect=4)
    assert "status 6" in done.json["message"] and "status 5" in done.err


@pytest.mark.parametrize("flags", [[], ["-i"], ["--output=pipe"]])
def test_a_timeout_is_an_invalid_measurement(here, flags):
    done = here.run("bench", "--timeout", "50ms", *flags, "sleep 1000", expect=4)
    assert all(part in done.err for part in ("'sleep 1000'", "run 1", "timed out", "50ms"))


def test_a_timeout_ends_what_the_command_left_behind_but_not_the_server(here):
    here.run("bench", "--timeout", "50ms", "--setup", "sleep 1000 & echo $! > server",
             "--prepare", "setsid sleep 1000 & echo $! > stray",
             "--cleanup", "for p in server stray; do kill -0 $(cat $p) && echo $p; done > alive; true",
             "sleep 1000", expect=4)
    assert here.read("alive") == "server\n"
    assert not is_alive(int(here.read("server")))


def test_the_timeout_is_not_for_hooks(here):
    error = here.ask("bench", "--timeout", "1ms", "--prepare", "sleep 0.1; echo done > log", "sleep 1000",
                     expect=4)
    assert "the command timed out" in error["message"] and here.read("log") == "done\n"


def test_what_a_command_leaves_running_neither_holds_nor_outlives_perfcase(here):
    here.run("bench", "--read", "--runs", 3, "setsid sleep 1000 & echo $! | tee -a pids")
    assert [is_alive(int(pid)) for pid in here.read("pids").split()] == [False] * 3


def test_a_command_that_kills_its_parent_is_an_invalid_measurement(here):
    assert "killed" in here.run("bench", "kill -9 $PPID", expect=4).err
