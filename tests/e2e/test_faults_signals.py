"""Ctrl-C, kill and kill -9."""
import json
import os
import signal

import pytest
from conftest import is_alive, wait_until

# A child, an orphan in a session of its own, and a child that ignores every polite request.
TREE = """
sleep 1000 & echo $! >> pids
(setsid sleep 1000 & echo $! >> pids)
(trap '' INT TERM HUP; exec sleep 1000) & echo $! >> pids
echo $$ $PPID >> pids
touch ready
wait
"""
WAYS = [(os.killpg, signal.SIGINT), (os.kill, signal.SIGINT), (os.kill, signal.SIGTERM),
        (os.killpg, signal.SIGTERM), (os.killpg, signal.SIGHUP)]


@pytest.fixture
def hang(here):
    """Starts bench, and returns once some command or hook has run `. ./tree`."""
    here.write("tree", TREE)
    started = []

    def start(*args):
        started.append(here.start("bench", *args))
        wait_until((here.path / "ready").exists)
        return started[-1]

    yield start
    for process in started:
        process.kill()


def survivors(here):
    return [pid for pid in map(int, here.read("pids").split()) if is_alive(pid)]


def hanging_in_run(index):
    return f"[ $HYPERFINE_ITERATION != {index} ] || . ./tree"


@pytest.mark.parametrize("send, number", WAYS)
def test_an_interruption_ends_the_tree_cleans_up_and_reports(here, hang, send, number):
    process = hang("--json", "--read", "--runs", 100, "--cleanup", "echo cleanup >> log", "--save", "a.json",
                   "echo 1", f"{hanging_in_run(12)}; echo 2")
    send(process.pid, number)
    document = here.finish(process, expect=128 + number).json
    assert survivors(here) == [] and here.read("log") == "cleanup\n"
    assert document["interrupted"] and document == json.loads(here.read("a.json"))
    assert [b["metrics"]["value"]["samples"] for b in document["benchmarks"]] == [[1] * 12, [2] * 12]
    assert document["comparisons"][0]["verdict"] == "worse"


@pytest.mark.parametrize("send", [os.killpg, os.kill])
def test_an_interruption_empties_the_queue_and_keeps_the_earlier_runs(here, hang, send):
    process = hang("--json", "--no-counters", "--runs", 1000,
                   f"echo $HYPERFINE_ITERATION >> log; {hanging_in_run(30)}")
    send(process.pid, signal.SIGINT)
    document = here.finish(process, expect=130).json
    assert survivors(here) == [] and here.read("log").split()[-1] == "30"
    # Runs that were queued with the interrupted one are not reported.
    assert 1 <= len(document["benchmarks"][0]["metrics"]["time"]["samples"]) <= 30


def test_a_run_that_exits_0_on_ctrl_c_is_no_sample(here, hang):
    process = hang("--json", "--no-counters", "--runs", 1000,
                   f"trap 'exit 0' INT; echo $HYPERFINE_ITERATION >> log; {hanging_in_run(30)}")
    os.killpg(process.pid, signal.SIGINT)
    assert here.finish(process, expect=130).json["sampling"][0]["rounds"] <= 30


def test_ctrl_c_outranks_a_failed_gate(here, hang):
    process = hang("--read", "--gate", "--runs", 100, "echo 1", f"{hanging_in_run(12)}; echo 2")
    os.killpg(process.pid, signal.SIGINT)
    out = here.finish(process, expect=130).out
    assert "worse" in out and "interrupted" in out


@pytest.mark.parametrize("args", [["--setup", ". ./tree", "true"], ["--prepare", ". ./tree", "true"],
                                  ["--warmup", 1, ". ./tree"]])
def test_ctrl_c_before_the_first_sample_still_cleans_up(here, hang, args):
    exports = [f"--export-{name}={name}" for name in ("json", "csv", "markdown", "asciidoc", "orgmode")]
    process = hang("--json", "--cleanup", "echo cleanup >> log", *exports, *args)
    os.killpg(process.pid, signal.SIGINT)
    document = here.finish(process, expect=130).json
    assert (document["interrupted"], document["benchmarks"]) == (True, [])
    assert survivors(here) == [] and here.read("log") == "cleanup\n"


def test_ctrl_c_with_no_samples_leaves_an_earlier_file_alone(here, hang):
    here.write("a.json", "earlier")
    process = hang("--save", "a.json", ". ./tree")
    os.killpg(process.pid, signal.SIGINT)
    here.finish(process, expect=130)
    assert here.read("a.json") == "earlier"


def test_a_cleanup_that_the_first_ctrl_c_cut_short_is_run_again(here, hang):
    process = hang("--set", "v=a,b", "--setup", "touch made-{v}",
                   "--cleanup", "[ -e ready ] || . ./tree; rm made-{v}", "true")
    os.killpg(process.pid, signal.SIGINT)
    here.finish(process, expect=130)
    assert list(here.path.glob("made-*")) == []


def test_a_second_ctrl_c_ends_a_cleanup_that_hangs(here, hang):
    process = hang("--cleanup", "echo $$ >> pids; touch cleaning; exec sleep 1000", ". ./tree")
    os.killpg(process.pid, signal.SIGINT)
    wait_until((here.path / "cleaning").exists)
    os.kill(process.pid, signal.SIGINT)
    here.finish(process, expect=130)
    assert survivors(here) == []


@pytest.mark.parametrize("args", [[". ./tree"], ["--setup", ". ./tree", "true"]])
def test_kill_9_leaves_no_process(here, hang, args):
    process = hang(*args)
    assert len(survivors(here)) == 5
    process.kill()
    wait_until(lambda: not survivors(here))
    here.finish(process, expect=-signal.SIGKILL)
