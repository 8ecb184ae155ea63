"""libperfcase's sampling and verdicts, on a simulated clock."""
import re

import pytest
from pytest import approx
from test_micro import program, run


def simulate(costs, *args, expect=0, **settings):
    return run(program("simulated.c"), "--seed=1", *args, expect=expect, env={"COSTS": costs, **settings})


def ask(costs, *args, **settings):
    return simulate(costs, "--json", *args, **settings).json


def verdicts(results):
    return [each["verdict"] for each in results["comparisons"]]


def test_the_document():
    results = ask("1000 1500", VALUES=1)
    assert [results[key] for key in ("schema", "kind", "tier", "warnings")] == [1, "results", "micro", []]
    first, second = results["benchmarks"]
    assert (first["name"], first["variant"], second["variant"]) == ("work/1", "a", "b")
    metrics = first["metrics"].items()
    assert [(name, each["unit"], each["better"], each["median"]) for name, each in metrics] == [
        ("time", "s", "lower", approx(1e-6, rel=1e-3)),
        ("throughput", "1/s", "higher", approx(4e6, rel=1e-3)),
        ("bandwidth", "bytes/s", "higher", approx(1e9, rel=1e-3)), ("allocs", "count", "lower", 0),
        ("bytes", "bytes", "lower", 0)]
    half = approx(0.5, rel=1e-3)
    assert results["comparisons"] == [{
        "name": "work/1", "baseline": "a", "candidate": "b", "metric": "time", "judged": True,
        "statistic": "median", "method": "sequential", "verdict": "worse", "gate": "fails", "change": half,
        "low": half, "high": half, "margin": 0.02, "p": approx(0), "more_runs": 0,
        "n": len(first["metrics"]["time"]["samples"])}]


def test_the_table():
    rows = [re.split("  +", line) for line in simulate("2500 2750 500", "--runs=40").out.splitlines()]
    assert rows[0] == ["benchmark", "time", "items", "bytes", "allocs", "verdict"]
    assert rows[1] == ["work:a", "2.50 µs", "1.60 M/s", "381 MiB/s", "0", "baseline"]
    assert rows[2][-1].startswith("worse: +10.0%") and rows[2][-1].endswith(", 40 pairs")
    assert rows[3][-1].startswith("better: 5.0x faster")


def test_each_variant_is_judged_against_the_first():
    results = ask("1000 1050 950 1005", NOISE=0.05)
    assert verdicts(results) == ["worse", "better", "same"]
    assert results["sampling"][0]["stopped"] == "decided"
    assert verdicts(ask("1000 1050", "--margin=10%", NOISE=0.05)) == ["same"]


def test_drift_is_no_difference():
    results = ask("1000 1000", DRIFT=0.01)
    times = results["benchmarks"][0]["metrics"]["time"]["samples"]
    assert times[-1] > 1.5 * times[0] and verdicts(results) == ["same"]


def test_equal_variants_seldom_differ_however_early_it_may_stop():
    found = [verdicts(ask("10000 10000", "--min-time=0", "--budget=1s", f"--seed={seed}", NOISE=0.3))[0]
             for seed in range(100)]
    assert found.count("better") + found.count("worse") <= 4


def test_rare_slow_samples_are_a_verdict_in_the_mean():
    comparison, = ask("1000 1000", RARE=3, NOISE=0.01)["comparisons"]
    assert (comparison["verdict"], comparison["statistic"]) == ("worse", "mean")


def test_more_comparisons_need_more_evidence_and_those_filtered_out_do_not_count():
    def pairs(*args):
        return ask("1000 2000", "--min-time=0", *args, VALUES=20)["comparisons"][0]["n"]
    assert pairs("--filter=/1$") == 9 and pairs() == 14


def test_the_budget_ends_it_unclear():
    results = ask("1000 1000", "--budget=100ms", "--gate", NOISE=1, expect=3)
    assert verdicts(results) == ["unclear"] and results["comparisons"][0]["more_runs"] > 0
    assert results["sampling"][0]["stopped"] == "budget"
    assert results["sampling"][0]["elapsed"] == approx(0.1, abs=0.01)
    assert "needs more pairs" in simulate("1000 1000", "--budget=100ms", NOISE=1).out


def test_the_fewest_pairs_beat_the_default_budget_but_not_a_given_one():
    assert ask("1e9 2e9")["comparisons"][0]["n"] == 9
    results = ask("1e9 2e9", "--budget=10s", NOISE=0.01)
    assert (results["comparisons"][0]["n"], results["comparisons"][0]["method"]) == (4, "paired-t")
    assert "assumes normal noise" in results["warnings"][0]


@pytest.mark.parametrize("costs, code", [("1000 1000", 0), ("1000 900", 0), ("1000 900 1100", 1)])
def test_the_gate(costs, code):
    assert simulate(costs, "--gate", expect=code).code == code
    assert simulate(costs).code == 0


def test_the_order_is_random_within_each_pair_and_fixed_by_the_seed():
    def order(*args):
        first, second = ask("1000 1000", "--runs=100", *args, DRIFT=0.001)["benchmarks"]
        times = list(zip(*(each["metrics"]["time"]["samples"] for each in (first, second))))
        assert all(max(pair) < min(following) for pair, following in zip(times, times[1:]))
        return [a < b for a, b in times]
    assert 30 < sum(order()) < 70
    assert order() == order("--warmup-time=50ms") != order("--seed=2")


def test_calibration_aims_at_a_millisecond_and_gives_like_variants_one_count():
    first, like, slow = (each["iterations"] for each in ask("1000 3000 1e5", "--runs=1")["benchmarks"])
    assert first == like == approx(1000, rel=0.3) and slow == approx(10, rel=0.3)


@pytest.mark.parametrize("untimed", [{"SETUP": 1e8}, {"PAUSED": 1e6}])
def test_set_up_and_pauses_are_not_timed(untimed):
    results = ask("10000", "--runs=3", **untimed)
    assert results["benchmarks"][0]["metrics"]["time"]["median"] == approx(1e-5, rel=0.01)
    assert not results["warnings"]


def test_it_warns_where_pausing_is_much_of_the_time():
    warning, = ask("20", "--runs=3", PAUSED=100)["warnings"]
    assert "pausing the clock is about 50%" in warning


def test_it_warns_of_a_difference_that_placement_could_cause():
    warning, = ask("20 22 40")["warnings"]
    assert warning.startswith("work:b differs by only 2 ns")


def test_under_read_it_prints_json_from_a_short_run():
    results = simulate("1000 1000", PERFCASE_READ=1, NOISE=1).json
    assert results["sampling"][0]["elapsed"] < 0.05
    assert simulate("1000", "--min-time=1s", PERFCASE_READ=1).json["sampling"][0]["elapsed"] >= 1
    assert simulate("1000", PERFCASE_READ=0).out.startswith("benchmark")
