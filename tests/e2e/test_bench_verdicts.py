"""Verdicts, gates, goals and guards. The commands print their own values, so every answer is known."""
import pytest

# 90 and 110 in turn: against 100, never clear.
WAVERING = "echo $((90 + HYPERFINE_ITERATION % 2 * 20))"


def judge(here, *args, expect=0):
    return here.ask("bench", "--read", "--min-time", "0s", "--max-runs", 40, *args, expect=expect)


def judged(document):
    return [comparison for comparison in document["comparisons"] if comparison["judged"]]


@pytest.mark.parametrize("value, verdict, change", [(80, "better", -0.2), (150, "worse", 0.5),
                                                    (100, "same", 0), (101, "same", 0.01)])
def test_the_verdict_and_change_are_against_the_first_command(here, value, verdict, change):
    document = judge(here, "-n", "old", "-n", "new", "echo 100", f"echo {value}")
    first = document["comparisons"][0]
    assert (first["baseline"], first["candidate"]) == ("old", "new")
    assert (first["metric"], first["verdict"]) == ("value", verdict)
    assert first["change"] == pytest.approx(change)
    assert first["low"] <= first["change"] <= first["high"]
    assert document["sampling"][0]["stopped"] == "decided"


def test_the_document_has_the_promised_fields(here):
    document = judge(here, "echo 100", "echo 80")
    assert (document["schema"], document["kind"]) == (1, "results")
    first = document["comparisons"][0]
    assert set(first) >= {"name", "baseline", "candidate", "metric", "statistic", "method", "verdict",
                          "change", "low", "high", "p", "n"}
    assert 0 < first["p"] < 0.05
    for benchmark, value in zip(document["benchmarks"], [100, 80], strict=True):
        metric = benchmark["metrics"]["value"]
        assert (benchmark["name"], benchmark["variant"]) == (first["name"], f"echo {value}")
        assert (metric["better"], metric["median"]) == ("lower", value)
        assert metric["samples"] == [value] * first["n"]


@pytest.mark.parametrize("margin, verdict", [("2%", "worse"), ("10%", "same")])
def test_the_margin_sets_how_small_a_change_is_none(here, margin, verdict):
    assert judged(judge(here, "--margin", margin, "echo 100", "echo 105"))[0]["verdict"] == verdict


@pytest.mark.parametrize("baseline, candidate, verdict", [(0, 0, "same"), (0, 5, "worse"), (5, 0, "better"),
                                                          (-10, -20, "better"), (-10, 10, "worse")])
def test_zero_and_negative_values_are_judged_the_right_way_round(here, baseline, candidate, verdict):
    assert judged(judge(here, f"echo {baseline}", f"echo {candidate}"))[0]["verdict"] == verdict


def test_unclear_says_how_many_more_runs_would_settle_it(here):
    args = ["--read", "--runs", 12, "echo 100", WAVERING]
    comparison = judged(here.ask("bench", *args))[0]
    assert comparison["verdict"] == "unclear"
    assert comparison["more_runs"] > 0
    out = here.run("bench", *args).out
    assert "unclear" in out and "more run" in out


def test_one_run_gives_no_verdict_and_no_bounds(here):
    comparison = judged(here.ask("bench", "--read", "--runs", 1, "echo 100", "echo 500"))[0]
    assert (comparison["verdict"], comparison["n"], comparison["high"]) == ("unclear", 1, None)


def test_several_variants_are_each_held_against_the_first(here):
    comparisons = judged(judge(here, "echo 100", "echo 50", "echo 200", "echo 101"))
    assert [(c["baseline"], c["candidate"], c["verdict"]) for c in comparisons] == [
        ("echo 100", "echo 50", "better"), ("echo 100", "echo 200", "worse"),
        ("echo 100", "echo 101", "same")]


def test_more_variants_need_more_evidence(here):
    assert judged(judge(here, "--set", "n=100,50", "echo {n}"))[0]["n"] == 9
    assert judged(judge(here, "--set", "n=100,50,51,52,53,54", "echo {n}"))[0]["n"] > 9


def test_more_variants_widen_the_interval_but_leave_p_alone(here):
    spread = "echo $((70 + HYPERFINE_ITERATION))"
    alone, among = (judged(here.ask("bench", "--read", "--runs", 20, "echo 100", spread, *others))[0]
                    for others in ([], [f"echo {n}" for n in range(1, 9)]))
    assert among["high"] - among["low"] > alone["high"] - alone["low"]
    assert among["p"] == alone["p"]


@pytest.mark.parametrize("candidates, code", [
    (["echo 50"], 0), (["echo 100"], 0), (["echo 200"], 1), ([WAVERING], 3),
    (["echo 50", WAVERING], 3), ([WAVERING, "echo 200"], 1)])
def test_a_gate_gives_the_exit_code(here, candidates, code):
    assert len(judged(judge(here, "--gate", "echo 100", *candidates, expect=code))) == len(candidates)


@pytest.mark.parametrize("candidate, verdict", [("echo 200", "worse"), (WAVERING, "unclear")])
def test_without_a_gate_any_verdict_exits_0(here, candidate, verdict):
    assert judged(judge(here, "echo 100", candidate))[0]["verdict"] == verdict


@pytest.mark.parametrize("command, goal, standing, code", [
    ("echo 10", "value<20", "met", 0), ("echo 10", "value>5", "met", 0), ("echo 10", "value<5", "missed", 1),
    ("echo 10", "value>20", "missed", 1), ("echo 10", "value<10", "missed", 1),
    (WAVERING, "value<100", "unclear", 3)])
def test_a_goal_gates_one_command(here, command, goal, standing, code):
    assert judge(here, "--goal", goal, command, expect=code)["goal"] == standing


@pytest.mark.parametrize("role", ["goal", "guard"])
@pytest.mark.parametrize("condition, decision, code", [
    ("value<0.5x", "holds", 0), ("value<0.3x", "fails", 1), ("value<50", "holds", 0),
    ("echo 100:value<50", "fails", 1)])
def test_a_condition_concerns_the_candidate_unless_it_names_another(here, role, condition, decision, code):
    conditions = judge(here, f"--{role}", condition, "echo 100", "echo 40", expect=code)["conditions"]
    assert [(c["role"], c["decision"]) for c in conditions] == [(role, decision)]


def test_a_name_picks_one_of_the_variants(here):
    document = judge(here, "-n", "old", "-n", "new", "-n", "other", "--goal", "new:value<50",
                     "echo 100", "echo 40", "echo 70")
    assert [(c["variant"], c["decision"]) for c in document["conditions"]] == [("new", "holds")]


@pytest.mark.parametrize("flags, decisions, code", [
    (["--goal", "value<200", "--goal", "value>200"], ["holds", "fails"], 1),
    (["--goal", "value<200", "--guard", "value>200"], ["holds", "fails"], 1),
    (["--goal", "value<100", "--guard", "value<200"], ["unclear", "holds"], 3),
    (["--goal", "value<100", "--guard", "value>200"], ["unclear", "fails"], 1)])
def test_every_condition_must_hold_and_failure_outranks_doubt(here, flags, decisions, code):
    assert [c["decision"] for c in judge(here, *flags, WAVERING, expect=code)["conditions"]] == decisions


def test_a_met_goal_does_not_excuse_a_failed_gate(here):
    assert judge(here, "--gate", "--goal", "value<500", "echo 100", "echo 200", expect=1)["goal"] == "met"


def test_sampling_goes_on_until_every_condition_is_decided(here):
    document = judge(here, "--goal", "value<100", "echo 500", WAVERING, expect=3)
    assert (judged(document)[0]["verdict"], judged(document)[0]["n"]) == ("better", 40)


def test_an_invalid_measurement_outranks_a_failed_gate(here):
    document = judge(here, "--gate", "--cleanup", "false", "echo 100", "echo 200", expect=4)
    assert document["kind"] == "error"


def test_wrong_usage_outranks_an_invalid_measurement(here):
    assert "valeu" in here.ask("bench", "--goal", "valeu<1", "false", expect=2)["message"]


@pytest.mark.parametrize("flags", [["--gate"], ["--goal", "value<0.5x"]])
def test_a_gate_that_nothing_could_fail_is_refused(here, flags):
    assert "one variant" in judge(here, *flags, "echo 1", expect=2)["message"]


def test_outliers_that_move_the_mean_are_mentioned_beside_a_pass(here):
    spiky = "echo $((HYPERFINE_ITERATION == 5 ? 2000 : 50))"
    shown = here.run("bench", "--read", "--runs", 20, "echo 100", spiky).out
    assert "better" in shown and "moved by +48%" in " ".join(shown.split())
