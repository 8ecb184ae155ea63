"""A hyperfine 1.20 command line works unchanged."""
import json

import pytest


def results(here, *args):
    here.run("bench", "--export-json", "out.json", *args)
    return json.loads(here.read("out.json"))["results"]


def commands(here, *args):
    return [result["command"] for result in results(here, "-r1", *args)]


@pytest.mark.parametrize("flags, runs", [(["-r", 3], 3), (["-r3"], 3), (["-r=3"], 3), (["--runs=3"], 3),
                                         (["-Nr3"], 3), (["-M", 4], 4), (["-m", 5, "-M", 5], 5)])
def test_run_counts_in_every_spelling(here, flags, runs):
    assert len(results(here, *flags, "true")[0]["times"]) == runs


def test_flags_may_follow_the_commands(here):
    assert len(results(here, "true", "-r", 2, "--", "true -r")) == 2


def test_the_short_hooks_and_the_iteration_variable(here):
    here.run("bench", "-w", 2, "-r", 2, "-s", "echo s >> log", "-p", "echo p >> log", "-C", "echo C >> log",
             "-c", "echo c >> log", "echo $HYPERFINE_ITERATION >> log")
    assert here.read("log").split() == "s p warmup-0 C p warmup-1 C p 0 C p 1 C c".split()


def test_prepare_and_conclude_may_be_given_for_each_command_the_reference_first(here):
    hooks = [word for v in "rab" for word in ("-p", f"printf p{v} >> log", "-C", f"echo C{v} >> log")]
    here.run("bench", "-r1", *hooks, "printf A >> log", "printf B >> log", "--reference", "printf R >> log")
    assert sorted(here.read("log").split()) == ["paACa", "pbBCb", "prRCr"]


def test_an_empty_hook_holds_a_place(here):
    here.run("bench", "-r2", "-N", "-p", "", "-p", "mktemp -p .", "true a", "true b")
    assert len(list(here.path.iterdir())) == 2


@pytest.mark.parametrize("scan, values", [
    ([1, 3], "1 2 3"), ([-1, 1], "-1 0 1"), ([1, 6, "-D", 2], "1 3 5"),
    ([0.1, 0.3, "--parameter-step-size", 0.1], "0.1 0.2 0.3"), ([1, 2, "-D", 0.5], "1 1.5 2.0")])
def test_a_scan_counts_in_decimal(here, scan, values):
    assert commands(here, "-P", "n", *scan, "true {n}") == [f"true {value}" for value in values.split()]


def test_commands_vary_fastest_and_then_the_first_list(here):
    assert commands(here, "-L", "z", "1,2", "--parameter-list", "a", "x,y", "true {z}{a}", "echo {z}{a}") == [
        f"{program} {z}{a}" for a in "xy" for z in "12" for program in ("true", "echo")]


def test_a_list_may_hold_flags(here):
    assert commands(here, "-L", "flag", "-a,--json", "true {flag}") == ["true -a", "true --json"]


def test_names_go_to_the_commands_in_turn(here):
    assert commands(here, "-n", "a", "--command-name", "b", "true 1", "true 2", "true 3") == [
        "a", "b", "true 3"]


def test_one_name_serves_a_whole_scan(here):
    assert commands(here, "-P", "n", 1, 2, "-n", "size {n}", "true {n}") == ["size 1", "size 2"]


def test_the_reference_is_the_baseline(here):
    document = here.ask("bench", "-r9", "--read", "echo 1", "-n", "new", "--reference", "echo 2",
                        "--reference-name", "old")
    first = document["comparisons"][0]
    assert (first["baseline"], first["candidate"], first["verdict"]) == ("old", "new", "better")


@pytest.mark.parametrize("flag", ["-N", "--shell=none"])
def test_without_a_shell_nothing_is_expanded(here, flag):
    here.run("bench", "-r1", flag, "--output", "./out", "echo $HOME > 'a  b' *")
    assert here.read("out") == "$HOME > a  b *\n"


def test_a_shell_may_have_arguments_and_runs_the_hooks_too(here):
    here.write("shell", '#!/bin/sh\necho "$@" >> log\n', 0o755)
    here.run("bench", "-r1", "-S", "./shell --norc", "-p", "hook", "the command")
    assert here.read("log").splitlines() == ["--norc -c hook", "--norc -c the command"]


def test_the_default_shell_can_be_insisted_on(here):
    assert here.ask("bench", "-r1", "--shell", "default", "true")["sampling"][0]["shell"] == "/bin/sh"


@pytest.mark.parametrize("flag", ["-i", "--ignore-failure", "--ignore-failure=all-non-zero",
                                  "--ignore-failure=1,3", "-i=3"])
def test_an_ignored_failure_is_a_sample(here, flag):
    assert results(here, "-r2", flag, "exit 3")[0]["exit_codes"] == [3, 3]


def test_an_ignored_signal_is_recorded_as_a_shell_would(here):
    assert results(here, "-r1", "-i", "kill -9 $$")[0]["exit_codes"] == [137]


def test_ignored_failures_get_a_warning(here):
    assert "2 of 3" in here.run("bench", "-r3", "-i", "exit $HYPERFINE_ITERATION").err


def test_a_code_that_is_not_listed_still_fails(here):
    assert "status 2" in here.run("bench", "--ignore-failure=1,3", "exit 2", expect=4).err


def test_every_run_reads_the_input_from_its_start(here):
    here.write("in", "word\n")
    here.run("bench", "-r3", "--input", "in", "cat >> log")
    assert here.read("log") == "word\n" * 3


@pytest.mark.parametrize("flags", [[], ["--input", "null"]])
def test_the_command_does_not_get_perfcases_stdin(here, flags):
    with here.write("in", "word\n").open() as stdin:
        here.run("bench", "-r1", *flags, "cat > log", stdin=stdin)
    assert here.read("log") == ""


def test_output_may_be_given_for_each_command(here):
    here.run("bench", "-r1", "--output=null", "--output=pipe", "--output=./out",
             *(f"where=$(readlink /proc/$$/fd/1); echo $where > {name}" for name in "abc"))
    assert here.read("a") == "/dev/null\n" and here.read("b").startswith("pipe:")
    assert here.read("c") == f"{here.path}/out\n"


def test_a_pipe_is_drained(here):
    assert results(here, "-r2", "--output=pipe", "head -c 1000000 /dev/zero")[0]["exit_codes"] == [0, 0]


@pytest.mark.parametrize("flags, shown", [([], 0), (["--show-output"], 2), (["--output=inherit"], 2)])
def test_output_is_hidden_unless_asked_for(here, flags, shown):
    done = here.run("bench", "-r2", *flags, "echo $((6 * 7))out; echo $((6 * 7))err >&2")
    assert (done.out.count("42out"), done.err.count("42err")) == (shown, shown)


def test_style_none_prints_nothing(here):
    done = here.run("bench", "-r2", "--style", "none", "true")
    assert (done.out, done.err) == ("", "")


@pytest.mark.parametrize("flag", ["-V", "--version"])
def test_the_version(here, flag):
    assert here.run("bench", flag).out == here.run("--version").out
