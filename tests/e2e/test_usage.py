"""Help, and wrong usage: exit 2, with the place and the nearest right spelling."""
import re

import pytest

COMMANDS = ["bench", "doctor", "open", "predict", "verify", "status", "close", "report"]


def refusal(here, *flags):
    done = here.run("bench", "--setup", "touch ran", "true", *flags, expect=2)
    assert done.out == "" and not (here.path / "ran").exists()
    return done.err


@pytest.mark.parametrize("word", ["--help", "-h", "help"])
def test_help_lists_every_command(here, word):
    assert set(COMMANDS) <= set(here.run(word).out.split())


def test_no_arguments_give_the_help_as_an_error(here):
    done = here.run(expect=2)
    assert (done.out, done.err) == ("", here.run("--help").out)


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(here, command):
    out = here.run(command, "--help").out
    assert f"perfcase {command}" in out and "--json" in out
    assert out == here.run("help", command).out


def test_the_version_is_one_line(here):
    assert re.fullmatch(r"perfcase \d+\.\d+\.\d+\n", here.run("--version").out)


@pytest.mark.parametrize("args, part", [(["bnech"], "'bench'"), (["help", "docter"], "'doctor'"),
                                        (["sleep 1"], "bench"), (["--runs", 3, "bench"], "--runs"),
                                        (["bench"], "no command")])
def test_a_wrong_command_gets_the_nearest(here, args, part):
    assert part in here.run(*args, expect=2).err


@pytest.mark.parametrize("flags, place, nearest", [
    (["--warmpu", 1], "--warmpu", "--warmup"), (["--max_runs=3"], "--max_runs", "--max-runs"),
    (["-runs", 3], "-runs", "--runs"), (["--export-jsn", "a"], "--export-jsn", "--export-json"),
    (["--metric", "rs"], "--metric", "'rss'"), (["--goal", "tmie<1s"], "tmie<1s", "'time'"),
    (["--guard", "time<5sec"], "--guard", "'s'"), (["--goal", "rss<5Mib"], "--goal", "'MiB'"),
    (["--goal", "time<=5ms"], "--goal", "'time<5ms'"), (["--timeout", "5mss"], "--timeout", "'ms'"),
    (["-n", "new", "--goal", "nwe:time<1s"], "nwe", "'new'"), (["--style", "ful"], "--style", "'full'"),
    (["--sort", "mean"], "--sort", "mean-time"), (["-u", "milisecond"], "--time-unit", "'millisecond'"),
    (["--output", "out.txt"], "--output", "./out.txt"), (["--output", "pipee"], "--output", "pipe")])
def test_a_misspelling_gets_its_place_and_the_nearest(here, flags, place, nearest):
    err = refusal(here, *flags)
    assert place in err and nearest in err


@pytest.mark.parametrize("flag, value", [
    ("--runs", "0"), ("--runs", "-1"), ("--runs", "1.5"), ("--runs", "many"), ("--runs", ""),
    ("--runs", "9" * 30), ("--max-runs", "0"), ("--warmup", "-1"), ("--seed", "x"), ("--timeout", "5"),
    ("--timeout", "0s"), ("--timeout", "-1s"), ("--timeout", "5MiB"), ("--budget", "nan"),
    ("--budget", "-1s"), ("--min-time", "1e999s"), ("--margin", "2"), ("--margin", "-2%"),
    ("--margin", "2ms"), ("--goal", "time"), ("--goal", "time<"), ("--set", "pool"), ("--set", "=1"),
    ("--ignore-failure", "x"), ("--ignore-failure", "256"), ("--pin", "x"), ("--pin", "1-0"),
    ("--pin", "99999"), ("--check", ""), ("--shell", ""), ("--gate", "yes"), ("--reference-name", "old"),
    ("--parameter-step-size", "2")])
def test_a_bad_value_names_its_flag(here, flag, value):
    assert flag in refusal(here, f"{flag}={value}")


@pytest.mark.parametrize("goal", ["time<50", "time<5MiB", "rss<5ms", "value<5"])
def test_a_goal_must_fit_its_metric(here, goal):
    assert goal in refusal(here, "--goal", goal)


@pytest.mark.parametrize("flags, part", [
    (["--runs"], "--runs"), (["--prepare", "--runs", 3], "--prepare"), (["-P", "n", 1], "MAX"),
    (["-r", 2, "--runs", 3], "twice"), (["--set", "a=1", "-L", "a", 2], "twice"), (["-Nx"], "-x"),
    (["-r", 2, "-m", 2], "--min-runs"), (["-m", 5, "-M", 2], "--max-runs"), (["-N", "-S", "sh"], "--shell"),
    (["--show-output", "--output", "pipe"], "--output"), (["--read", "--show-output"], "--read"),
    (["--read", "--read-file", "a"], "--read-file"), (["-p", "a", "-p", "b"], "--prepare"),
    (["-n", "a", "-n", "b"], "--command-name"), (["-P", "n", 3, 1], "never reaches"),
    (["-P", "n", 0.1, 0.5], "step"), (["-P", "n", 1, 10 ** 9], "more than"), ([" "], "command 2"),
    (["-N", "echo 'open"], "quote")])
def test_flags_that_do_not_fit_are_refused_before_anything_runs(here, flags, part):
    assert part in refusal(here, *flags)


def test_an_unquoted_command_is_told_to_use_quotes(here):
    assert "quotes" in here.run("bench", "ls", "-l", expect=2).err


def test_an_unreadable_input_is_wrong_usage(here):
    assert "missing" in here.run("bench", "--input", "missing", "cat", expect=2).err


@pytest.mark.parametrize("args", [["bench", "--warmpu", "--json"], ["bench", "--json"], ["bnech", "--json"]])
def test_wrong_usage_is_reported_in_json_too(here, args):
    done = here.run(*args, expect=2)
    assert (done.json["schema"], done.json["kind"]) == (1, "error")
    assert done.json["message"].splitlines()[0] in done.err
