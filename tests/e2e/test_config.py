"""Workloads from perfcase.yaml."""
import textwrap

import pytest

TWO = """\
workloads:
  small: {run: echo 1, read: true, runs: 9, goal: value<5}
  large: {run: echo 8, read: true, runs: 10}
"""


def define(here, keys):
    here.write("perfcase.yaml", "workloads:\n  job:\n" + textwrap.indent(textwrap.dedent(keys), "    "))


def samples(document):
    return [benchmark["metrics"]["value"]["samples"] for benchmark in document["benchmarks"]]


def test_a_lone_workload_needs_no_naming(here):
    define(here, """\
        run: cat made
        set: {n: [4, 2]}
        setup: echo {n} > made
        check: test -s made
        read: yes
        runs: 9
        goal: [value<3, value<0.6x]
        """)
    document = here.ask("bench")
    assert (samples(document), document["goal"]) == ([[4] * 9, [2] * 9], "met")
    assert {benchmark["name"] for benchmark in document["benchmarks"]} == {"job"}


def test_workload_picks_and_repeats(here):
    here.write("perfcase.yaml", TWO)
    assert samples(here.ask("bench", "--workload", "large")) == [[8] * 10]
    document = here.ask("bench", "--workload", "large", "--workload", "small", "--runs", 12)
    assert [benchmark["name"] for benchmark in document["benchmarks"]] == ["large", "small"]
    assert (document["comparisons"], document["goal"]) == ([], "met")


def test_a_condition_may_pick_a_workload(here):
    here.write("perfcase.yaml", TWO)
    document = here.ask("bench", "--workload", "large", "--workload", "small", "--runs", 12,
                        "--guard", "large:value<5", expect=1)
    assert [(c["name"], c["decision"]) for c in document["conditions"]] == [
        ("large", "fails"), ("small", "holds")]


@pytest.mark.parametrize("flags, part", [([], "small, large"), (["--workload", "lagre"], "'large'")])
def test_a_missing_or_wrong_name_gets_the_choices(here, flags, part):
    here.write("perfcase.yaml", TWO)
    assert part in here.run("bench", *flags, expect=2).err


def test_a_workload_needs_the_file(here):
    assert "perfcase.yaml" in here.run("bench", "--workload", "job", expect=2).err


def test_a_command_of_its_own_ignores_the_file(here):
    here.write("perfcase.yaml", "[")
    assert samples(here.ask("bench", "--read", "--runs", 1, "echo 3")) == [[3]]


@pytest.mark.parametrize("flags, expected", [
    ([], [[12] * 2]), (["--runs", 3], [[12] * 3]), (["--max-runs", 1], [[12]]),
    (["--set", "b=5,6"], [[15] * 2, [16] * 2]), (["--workload", "job", "echo {b}{a}"], [[21] * 2])])
def test_flags_override_keys_and_parameters_by_name(here, flags, expected):
    define(here, "run: echo {a}{b}\nset: {a: 1, b: 2}\nread: true\nruns: 2")
    assert samples(here.ask("bench", *flags)) == expected


@pytest.mark.parametrize("keys, flags", [("read: true", ["--read-file", "out"]),
                                         ("read-file: other", ["--read"])])
def test_one_way_of_reading_overrides_the_other(here, keys, flags):
    define(here, f"run: echo 3 | tee out\nruns: 1\n{keys}")
    assert samples(here.ask("bench", *flags)) == [[3]]


@pytest.mark.parametrize("text, values", [("n=1,2", ["1", "2"]), ("{n: '1,2'}", ["1", "2"]),
                                          ("{n: ['1,2', 03, no, '']}", ["1,2", "03", "no", ""])])
def test_parameters_stay_as_they_were_typed(here, text, values):
    define(here, f"run: true {{n}}\nruns: 1\nset: {text}")
    assert [benchmark["parameters"]["n"] for benchmark in here.ask("bench")["benchmarks"]] == values


@pytest.mark.parametrize("value, code", [("true", 0), ("[1, 3]", 0), ("3", 0), ("1", 4), ("false", 4)])
def test_ignore_failure_is_a_switch_or_a_list(here, value, code):
    define(here, f"run: exit 3\nruns: 1\nignore-failure: {value}")
    assert here.ask("bench", expect=code)["kind"] == ("error" if code else "results")


def test_a_block_of_lines_is_one_script(here):
    define(here, "run: |\n  n=4\n  echo $n\nread: true\nruns: 1")
    assert samples(here.ask("bench")) == [[4]]


def test_in_a_checkout_the_file_is_found_above_and_runs_in_its_own_folder(repo):
    define(repo, "run: cat > out\ninput: in\nread-file: out\nruns: 1")
    repo.write("in", "6")
    below = repo.at("a/b")
    assert samples(below.ask("bench", "--save", "a.json")) == [[6]]
    assert [path.name for path in below.path.iterdir()] == ["a.json"]


def test_outside_git_a_file_above_is_not_used(here):
    define(here, "run: touch ran")
    assert "no command" in here.at("below").run("bench", expect=2).err


@pytest.mark.parametrize("keys, place, part", [
    ("run: a\nprepar: b", "4:5", "'prepare'"), ("run: a\nmax_runs: 3", "4:5", "'max-runs'"),
    ("run: a\ntimeout: 5sec", "4:14", "'s'"), ("run: a\nruns: many", "4:11", "many"),
    ("run: a\nread: maybe", "4:11", "maybe"), ("run: a\nrun: b", "4:5", "twice"),
    ("run: a\nsetup:", "4:", "missing"), ("run: {program}", "3:10", "quotes"),
    ("run: echo a: b", "3:", "quote"), ("run: a\ngoal: time<=1s", "4:11", "'time<1s'"),
    ("run: a\ngoal:\n- time<1s\n- time<1sec", "6:7", "'s'"), ("run: a\nmetric: rs", "4:", "'rss'"),
    ("run: a\ngoal: tmie<1s", "4:", "'time'"), ('run: "a\\0"', "3:10", "NUL")])
def test_a_mistake_in_a_workload_gets_its_place(here, keys, place, part):
    define(here, keys)
    err = here.run("bench", expect=2).err
    assert f"perfcase.yaml:{place}" in err and part in err


@pytest.mark.parametrize("text, place, part", [
    ("worklods: {}", "1:1", "'workloads'"), ("- a", "1:1", "workloads:"),
    ("workloads:\n  job: sleep 1", "2:8", "run:"), ("workloads:\n\tjob: {}", "2:1", "spaces"),
    ("workloads: &a {job: *a}", "1:", "job"), ("workloads: {}\n---\nworkloads: {}", "3:1", "second"),
    ("workloads:\n  job:\n    run: a\x01", "3:", "control"), ("future: 1\nschema: 2", "2:9", "Upgrade")])
def test_a_mistake_in_the_file_gets_its_place(here, text, place, part):
    here.write("perfcase.yaml", text)
    err = here.run("bench", expect=2).err
    assert f"perfcase.yaml:{place}" in err and part in err


def test_schema_1_is_read(here):
    here.write("perfcase.yaml", "schema: 1\n" + TWO)
    assert here.ask("bench", "--workload", "small")["goal"] == "met"


def test_a_workload_without_a_command_is_named(here):
    define(here, "runs: 2")
    err = here.run("bench", expect=2).err
    assert "'job'" in err and "no command" in err


def test_a_mistake_in_the_last_workload_is_found_before_the_first_runs(here):
    here.write("perfcase.yaml", "workloads:\n  a: {run: touch ran}\n  b: {run: 'true', pin: x}\n")
    assert "pin" in here.run("bench", "--workload", "a", "--workload", "b", expect=2).err
    assert not (here.path / "ran").exists()
