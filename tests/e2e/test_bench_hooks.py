"""Hooks, checks and parameters."""
import itertools

import pytest

HOOKS = ["build", "setup", "prepare", "check", "conclude", "cleanup"]


def logging(*hooks, suffix=""):
    return [word for hook in hooks for word in (f"--{hook}", f"echo {hook}{suffix} >> log")]


def commands(document):
    return [benchmark["command"] for benchmark in document["benchmarks"]]


def test_hooks_surround_every_run_warm_up_included(here):
    here.run("bench", "--warmup", 1, "--runs", 2, *logging(*HOOKS), "echo run >> log")
    assert here.read("log").split() == ["build", "setup", *["prepare", "run", "check", "conclude"] * 3,
                                        "cleanup"]


def test_each_run_gets_the_hooks_of_its_own_variant(here):
    here.run("bench", "--runs", 4, "--set", "v=a,b", *logging("prepare", "check", "conclude", suffix="-{v}"),
             "echo run-{v} >> log")
    log = here.read("log").split()
    assert sorted(log[i:i + 4] for i in range(0, len(log), 4)) == [
        [f"{step}-{v}" for step in ("prepare", "run", "check", "conclude")] for v in "aaaabbbb"]


def test_a_setup_that_variants_share_runs_once(here):
    here.run("bench", "--runs", 5, *logging("build", "setup", "cleanup"), "true a", "true b")
    assert here.read("log").split() == ["build", "setup", "cleanup"]


@pytest.mark.parametrize("hook", ["--setup", "--build"])
def test_each_variant_measures_what_its_own_setup_made(here, hook):
    document = here.ask("bench", "--read", "--runs", 12, "--set", "n=1,2,3", hook, "echo {n} > made",
                        "cat made")
    assert [b["metrics"]["value"]["samples"] for b in document["benchmarks"]] == [[n] * 12 for n in (1, 2, 3)]


def test_cleanup_and_setup_run_at_each_switch_and_only_then(here):
    here.run("bench", "--no-counters", "--runs", 30, "--seed", 1, "--set", "v=a,b",
             *logging("setup", "cleanup", suffix="-{v}"), "echo run-{v} >> log")
    log = here.read("log").split()
    for v, group in itertools.groupby(log, key=lambda line: line[-1]):
        steps = list(group)
        assert steps == [f"setup-{v}", *[f"run-{v}"] * (len(steps) - 2), f"cleanup-{v}"]
    assert log.count("run-a") == log.count("run-b") == 30


def test_a_new_setup_is_warmed_up_again(here):
    document = here.ask("bench", "--read", "--warmup", 1, "--runs", 6, "--set", "v=a,b",
                        "--setup", "echo 100 > cost # {v}", "cat cost; echo 1 > cost")
    assert [b["metrics"]["value"]["samples"] for b in document["benchmarks"]] == [[1] * 6] * 2


def test_each_different_cleanup_runs(here):
    here.run("bench", "--runs", 2, "--set", "v=a,b", *logging("cleanup", suffix="-{v}"), "true {v}")
    assert sorted(here.read("log").split()) == ["cleanup-a", "cleanup-b"]


def test_a_server_from_setup_lives_until_cleanup(here):
    here.run("bench", "--runs", 3, "--setup", "sleep 100 & echo $! > pid",
             "--cleanup", "kill $(cat pid) && echo stopped > log", "kill -0 $(cat pid)")
    assert here.read("log") == "stopped\n"


def test_a_check_catches_a_variant_that_skips_its_work(here):
    error = here.ask("bench", "--prepare", "rm -f out", "--check", "test -f out", "touch out", "true",
                     expect=4)
    assert "'true', run 1" in error["message"] and "check" in error["message"]


def test_ignoring_failures_does_not_reach_the_check(here):
    assert "check" in here.ask("bench", "-i", "--check", "false", "true", expect=4)["message"]


def test_set_makes_a_variant_of_each_combination(here):
    document = here.ask("bench", "--runs", 1, "--set", "a=1,2", "--set", "b=x,y", "--set", "c=0",
                        "true {a}{b}{c}")
    assert commands(document) == ["true 1x0", "true 2x0", "true 1y0", "true 2y0"]
    assert document["benchmarks"][1]["parameters"] == {"a": "2", "b": "x", "c": "0"}


@pytest.mark.parametrize("values, filled", [("1\\,2,3", ["1,2", "3"]), (",x", ["", "x"]), ("k=v", ["k=v"]),
                                            ("{b}", ["{b}"])])
def test_values_are_taken_as_they_stand(here, values, filled):
    document = here.ask("bench", "--runs", 1, "--set", f"a={values}", "--set", "b=B", "true {a} {b}")
    assert commands(document) == [f"true {value} B" for value in filled]


def test_only_declared_names_are_replaced(here):
    document = here.ask("bench", "--runs", 1, "--set", "n=1", "true {n} {m} {} {{n}} ${HOME}")
    assert commands(document) == ["true 1 {m} {} {1} ${HOME}"]


def test_a_parameter_that_is_never_used_gets_a_warning(here):
    done = here.run("bench", "--json", "--runs", 1, "--set", "pol=1,2", "true {pool}")
    assert "{pol}" in done.err and "{pol}" in done.json["warnings"][0]


@pytest.mark.parametrize("args", [["true", "true", "true"], ["-n", "x", "-n", "x", "true", "true a", "true"],
                                  ["--set", "n=1,2,2", "--prepare", "true {n}", "true"]])
def test_variants_that_look_alike_get_different_names(here, args):
    assert len({b["variant"] for b in here.ask("bench", "--runs", 1, *args)["benchmarks"]}) == 3


def test_each_different_cleanup_finds_its_setup_done(here):
    here.run("bench", "--runs", 2, "-L", "n", "1,2", "--setup", "mkdir made", "--cleanup", "rmdir made # {n}",
             "true {n}")
    assert not (here.path / "made").exists()
