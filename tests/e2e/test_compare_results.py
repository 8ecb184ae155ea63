"""compare on results: what it says, and what it declines to."""
import json

import pytest

from files import put, warned

OLD = [100, 101, 102, 103, 104, 105]


def go(folder, name, cpu="Example", **benchmarks):
    lines = [f"Benchmark{key} 1 {value} ns/op {value // 50} B/op" for key, each in benchmarks.items()
             for value in each]
    return put(folder, "\n".join([f"cpu: {cpu}", *lines]), name)


def times(factor, samples=OLD):
    return [round(value * factor * 10) for value in samples]


def verdicts(document):
    return {row["name"].removeprefix("Benchmark"): row["verdict"] for row in document["comparisons"]
            if row["judged"]}


def test_the_table_of_benchstat(here):
    flat = [1000, 1001, 1002, 1003, 1004, 1005]
    old = go(here, "old", Half=times(1), Eightfold=times(1), Flat=flat, Gone=OLD)
    new = go(here, "new", Half=times(0.5), Eightfold=times(8), Flat=flat, Fresh=OLD)
    document = here.ask("compare", old, new)
    assert verdicts(document) == {"Half": "better", "Eightfold": "worse", "Flat": "same"}
    row = document["comparisons"][0]
    assert (row["baseline"], row["candidate"], row["metric"], row["method"], row["n"]) == (
        "old", "new", "time", "mann-whitney", 6)
    assert (row["change"], row["p"]) == pytest.approx((-0.5, 2 / 924)) and row["low"] < -0.5 < row["high"]
    assert document["geomeans"][0] == {"candidate": "new", "metric": "time", "n": 3,
                                       "change": pytest.approx(4 ** (1 / 3) - 1)}
    assert {each["name"] for each in document["unmatched"]} == {"BenchmarkGone", "BenchmarkFresh"}
    assert warned(document, "one process only")
    out = here.run("compare", old, new).out
    assert out.startswith("1 worse, 1 better, 1 same") and "geometric mean" in out
    assert "only in old: BenchmarkGone" in out and "only in new: BenchmarkFresh" in out


def test_verdicts_are_corrected_for_their_number_and_filter_lowers_it(here):
    old = go(here, "old", A=times(1, OLD[:4]), B=OLD)
    new = go(here, "new", A=times(2, OLD[:4]), B=OLD)
    both = here.ask("compare", old, new)
    assert verdicts(both)["A"] == "unclear" and warned(both, "fewer than 5")
    alone = here.ask("compare", old, new, "--filter", "A$")
    assert verdicts(alone) == {"A": "worse"}
    assert alone["comparisons"][0]["p"] == both["comparisons"][0]["p"] == pytest.approx(2 / 70)


def test_a_change_within_the_margin_is_no_change(here):
    base = [10000, 10001, 10002, 10003, 10004, 10005]
    old, new = go(here, "old", A=times(1, base)), go(here, "new", A=times(1.01, base))
    assert verdicts(here.ask("compare", old, new)) == {"A": "same"}
    assert verdicts(here.ask("compare", old, new, "--margin", "0.5%")) == {"A": "worse"}


def test_a_higher_rate_is_better(here):
    old, new = (put(here, "".join(f"{value} ops/s\n" for value in times(factor)), name)
                for name, factor in [("old", 1), ("new", 2)])
    assert verdicts(here.ask("compare", old, new, "--gate")) == {"value": "better"}
    assert verdicts(here.ask("compare", new, old, "--gate", expect=1)) == {"value": "worse"}


def test_welch_compares_means(here):
    (row,) = here.ask("compare", put(here, "10 11 15", "old"), put(here, "20 21 22", "new"), "--test",
                      "welch")[
        "comparisons"]
    assert (row["method"], row["statistic"], row["verdict"], row["change"]) == ("welch", "mean", "worse",
                                                                                0.75)
    assert "mann-whitney" in here.run("compare", "old", "new", "--test", "t", expect=2).err


def test_each_later_file_is_held_against_the_first(here):
    names = [go(here, name, A=times(factor)) for name, factor in [("a", 1), ("b", 2), ("c", 0.5)]]
    assert [(row["candidate"], row["verdict"]) for row in here.ask("compare", *names)["comparisons"]
            if row["judged"]] == [("b", "worse"), ("c", "better")]


def test_metric_picks_what_is_judged(here):
    old, new = go(here, "old", A=times(1)), go(here, "new", A=times(2))
    assert here.ask("compare", old, new, "--metric", "bytes")["comparisons"][0]["metric"] == "bytes"
    assert "time, bytes" in here.run("compare", old, new, "--metric", "rss", expect=2).err


def test_in_a_folder_each_file_is_a_process_and_counts_once(here):
    for run in range(2):
        go(here, f"old/{run}", A=times(1 + run / 100) * 5)
        go(here, f"new/{run}", A=times(2 + run / 100) * 5)
    document = here.ask("compare", "old", "new", "--gate", expect=3)
    assert (verdicts(document), document["comparisons"][0]["n"]) == ({"A": "unclear"}, 2)
    assert warned(document, "each from a process") and not warned(document, "one process only")


def test_summaries_get_a_verdict_only_from_many_runs(here):
    for run, value in enumerate(OLD):
        for side, factor in [("old", 1), ("new", 3)]:
            put(here, f"test a ... bench: {value * factor} ns/iter (+/- 1)\n", f"{side}/{run}")
    document = here.ask("compare", "old/0", "new/0", "--gate", expect=3)
    (row,) = document["comparisons"]
    assert (row["verdict"], row["change"], row["p"], row["low"]) == ("unclear", pytest.approx(2), None, None)
    assert warned(document, "only a summary")
    assert verdicts(here.ask("compare", "old", "new")) == {"a": "worse"}


def test_different_machines_are_named(here):
    assert warned(here.ask("compare", go(here, "old", A=OLD), go(here, "new", cpu="Other", A=OLD)), "Other")


def test_a_few_far_slower_samples_do_not_pass_as_the_same(here):
    old, new = go(here, "old", A=[1000] * 40), go(here, "new", A=[1000] * 37 + [9000] * 3)
    assert verdicts(here.ask("compare", old, new, "--gate", expect=3)) == {"A": "unclear"}


def test_a_gate_does_not_pass_what_failed_or_vanished(here):
    steady = [1000] * 6
    old = go(here, "old", A=steady, B=steady)
    here.run("compare", old, old, "--gate")
    here.run("compare", old, go(here, "new", A=steady), "--gate", expect=3)
    for name, code in [("old", 0), ("new", 1)]:
        put(here, json.dumps({"results": [{"command": "a", "mean": 1, "times": [2 - code] * 9,
                                           "exit_codes": [code] * 9}]}), name)
    assert "better" not in here.run("compare", "old", "new", "--gate", expect=2).out


def test_files_with_nothing_in_common(here):
    old, new = go(here, "old", A=OLD, B=OLD), go(here, "new", C=OLD)
    assert "in common" in here.run("compare", old, new, expect=2).err
    assert "no results" in here.run("compare", old, put(here, "a;b 1\n"), expect=2).err


def test_better_is_for_the_judged_metric(here):
    old, new = (put(here, f"BenchmarkA 1 5 ns/op {score} score\n" * 6, str(score)) for score in (5, 9))
    assert verdicts(here.ask("compare", old, new, "--metric", "score", "--better",
                             "higher")) == {"A": "better"}


def test_machines_that_differ_within_a_folder(here):
    for name, cpu in [("old/1", "A"), ("new/1", "A"), ("new/2", "B")]:
        go(here, name, cpu=cpu, X=OLD)
    assert warned(here.ask("compare", "old", "new"), "different machines")
