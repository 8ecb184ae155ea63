"""Ctrl-C and kill -9 in the middle of a step."""
import os
import random
import signal
import time

import pytest

from cases import (QUICK, contents, hypotheses, lines, open_number, predict, processes_of, scratch_folders,
                   status, steps, values, verify, verify_number)
from conftest import wait_until

ENDLESS = ("--runs", "1000000")
PREDICT = ("predict", "slow", "--because", "it waits", "--expect", "value<0.5x", "--wrong-if", "value>0.9x")


def logging_hooks(log):
    return "--prepare", f"echo run >> {log}", "--cleanup", f"echo cleanup >> {log}"


def interrupt(folder, process, when, number=signal.SIGINT):
    try:
        wait_until(when)
    finally:
        os.killpg(process.pid, number)
    done = folder.finish(process, 128 + number)
    wait_until(lambda: not processes_of(folder))
    assert not scratch_folders(folder)
    return done


def leftovers(folder):
    """A kill can fall between making a folder and marking it. Such a folder holds no data, and stays."""
    return [path for path in scratch_folders(folder) if any(contents(path).values())]


def seconds_of(folder, *arguments):
    start = time.monotonic()
    folder.run(*arguments)
    return time.monotonic() - start


def kill_after(folder, seconds, arguments, kill):
    process = folder.start(*arguments)
    time.sleep(seconds)
    kill(process.pid, signal.SIGKILL)
    folder.finish(process)
    wait_until(lambda: not processes_of(folder))


def test_ctrl_c_during_open_cleans_up_reports_what_it_has_and_opens_nothing(repo):
    log = repo.base / "log"
    process = repo.start("open", "slow", "--json", "--read", *ENDLESS, *logging_hooks(log), "echo 100")
    document = interrupt(repo, process, lambda: len(lines(log)) > 5).json
    assert document["interrupted"] and values(document) == [100]
    assert lines(log)[-1] == "cleanup"
    assert not (repo.path / ".perfcase").exists() and repo.git("for-each-ref", "refs/perfcase/") == ""


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_signal_during_verify_cleans_up_reports_what_it_has_and_judges_nothing(repo, number):
    log = repo.base / "log"
    open_number(repo, *logging_hooks(log))
    predict(repo)
    log.unlink()
    repo.write("number", "10\n")
    process = repo.start("verify", "slow", "--json", *ENDLESS,
                         preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL))
    document = interrupt(repo, process, lambda: len(lines(log)) > 30, number).json
    assert document["interrupted"] and values(document) == [100, 10]
    assert (document["hypothesis"], document["advice"]) == ("unclear", "continue")
    assert lines(log)[-2:] == ["cleanup", "cleanup"]
    assert hypotheses(repo) == ["untested"] and status(repo)["next"] == "perfcase verify slow"
    assert verify(repo)["hypothesis"] == "supported"


@pytest.mark.parametrize("hook", ["--build", "--prepare", "--check"])
def test_ctrl_c_stops_a_stuck_hook_with_its_children_and_is_no_invalid_measurement(repo, hook):
    started = repo.base / "started"
    repo.write("hook.sh", "")
    open_number(repo, hook, "sh hook.sh")
    repo.write("hook.sh", f"sleep 1000 & touch {started}; wait")
    interrupt(repo, repo.start("verify", "slow"), started.exists)
    assert "invalid" not in steps(repo)
    assert "No change has been measured" in repo.run("report").out


def test_ctrl_c_in_the_first_run_of_open_leaves_no_trace(repo):
    started = repo.base / "started"
    interrupt(repo, repo.start("open", "slow", f"touch {started}; sleep 1000"), started.exists)
    assert not (repo.path / ".perfcase").exists()


def test_ctrl_c_at_any_moment_of_verify_leaves_no_tree(repo):
    moments = random.Random(1)
    open_number(repo)
    repo.write("number", "10\n")
    span = seconds_of(repo, "verify", "slow", *QUICK)
    for _ in range(10):
        process = repo.start("verify", "slow", *ENDLESS)
        time.sleep(moments.uniform(0, span))
        os.killpg(process.pid, signal.SIGINT)
        assert repo.finish(process).code in (130, -signal.SIGINT)
        assert not scratch_folders(repo)
    assert "invalid" not in steps(repo)


@pytest.mark.parametrize("kill", [os.kill, os.killpg])
def test_kill_9_during_open_leaves_a_whole_case_or_none(repo, kill):
    moments = random.Random(2)
    repo.write(".gitignore", "number\n")
    repo.write("number", "100\n")
    flags = ("--read", *QUICK, "--inputs", "number", "cat number")
    span = seconds_of(repo, "open", "first", *flags)
    for i in range(6):
        kill_after(repo, moments.uniform(0, span), ("open", f"case{i}", *flags), kill)
        if f"case{i}" in [case["name"] for case in repo.ask("status")["cases"]]:
            assert values(repo.ask("verify", f"case{i}", *QUICK), f"case{i}") == [100, 100]
        else:
            repo.run("open", f"case{i}", *flags)
    repo.run("open", "last", *flags)
    assert not leftovers(repo)


@pytest.mark.parametrize("kill", [os.kill, os.killpg])
@pytest.mark.parametrize("arguments", [PREDICT, ("verify", "slow", *QUICK)], ids=["predict", "verify"])
def test_kill_9_at_any_moment_leaves_a_ledger_that_opens(repo, arguments, kill):
    moments = random.Random(3)
    open_number(repo)
    repo.write("number", "10\n")
    span = seconds_of(repo, *arguments)
    before = contents(repo.path / ".perfcase")
    for _ in range(10):
        kill_after(repo, moments.uniform(0, span), arguments, kill)
        assert set(steps(repo)) == {"open", arguments[0]}
    assert verify_number(repo, 5)["advice"] == "keep"
    after = contents(repo.path / ".perfcase")
    assert before.items() < after.items() and len(after) == len(steps(repo))
    assert not leftovers(repo)


def test_kill_9_takes_the_workload_and_its_children_along(repo):
    started = repo.base / "started"
    process = repo.start("open", "slow", f"sleep 1000 & touch {started}; wait")
    wait_until(started.exists)
    process.kill()
    repo.finish(process)
    wait_until(lambda: not processes_of(repo))
    assert repo.ask("status")["cases"] == []
