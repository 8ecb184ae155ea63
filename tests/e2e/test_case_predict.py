"""Writing the hypothesis down first."""
import json
from datetime import datetime, timezone

import pytest

from cases import entries, hypotheses, lines, open_number, predict, steps, verify, verify_number


def test_prediction_is_recorded_with_the_time_and_runs_nothing(here):
    log = here.base / "log"
    open_number(here, "--prepare", f"echo >> {log}")
    runs = len(lines(log))
    before = datetime.now(timezone.utc).replace(microsecond=0)
    document = predict(here, because="one commit per row", env={"TZ": "XYZ-9"})
    assert before <= datetime.strptime(document["time"], "%Y-%m-%dT%H:%M:%S%z") <= datetime.now(timezone.utc)
    assert (document["kind"], document["because"], document["expect"], document["wrong_if"]) == \
        ("prediction", "one commit per row", ["value<0.5x"], ["value>0.9x"])
    assert json.loads(entries(here)[-1].read_text()) == document
    assert len(lines(log)) == runs


def test_new_prediction_supersedes_an_open_one_and_both_stay_on_record(repo):
    open_number(repo)
    predict(repo, "value<5", "value>8")
    assert predict(repo)["supersedes"] == 1
    document = verify_number(repo, 10)
    assert (document["number"], document["hypothesis"]) == (2, "supported")
    assert hypotheses(repo) == ["superseded", "supported"]


def test_hypothesis_that_was_judged_is_not_superseded_nor_tried_again(repo):
    open_number(repo)
    predict(repo)
    verify_number(repo, 100.5, expect=1)
    assert verify_number(repo, 10)["exploratory"]
    assert predict(repo)["supersedes"] is None
    assert hypotheses(repo) == ["refuted", "untested"]


def test_prediction_made_after_the_measurement_is_marked(repo):
    open_number(repo)
    verify_number(repo, 10)
    predict(repo)
    assert verify(repo)["after_the_fact"]
    assert "written after" in repo.run("report").out


def test_prediction_about_a_change_not_yet_measured_is_not_marked(repo):
    open_number(repo)
    verify_number(repo, 20)
    predict(repo)
    assert not verify_number(repo, 5, "--runs", "1", expect=3)["after_the_fact"]
    assert not verify(repo)["after_the_fact"]


def test_prediction_that_the_baseline_fulfils_warns(here):
    open_number(here)
    flags = ("--because", "why not", "--wrong-if", "value>300", "--expect")
    assert "already" in here.run("predict", "slow", *flags, "value<200").err
    assert here.run("predict", "slow", *flags, "value<50").err == ""


@pytest.mark.parametrize("missing", ["--because", "--expect", "--wrong-if"])
def test_prediction_needs_all_three_parts(here, missing):
    open_number(here)
    parts = {"--because": "it waits", "--expect": "value<1", "--wrong-if": "value>2"}
    given = [f"{flag}={text}" for flag, text in parts.items() if flag != missing]
    assert f"needs {missing}" in here.run("predict", "slow", *given, expect=2).err
    assert steps(here) == ["open"]


@pytest.mark.parametrize("change, phrase", [
    ({"because": " "}, "empty"), ({"holds": "vlaue<0.5x"}, "'value'"), ({"wrong_if": "value=3"}, "value=3"),
    ({"holds": "value<"}, "value<"), ({"holds": "value<5ms"}, "value<5ms"),
    ({"holds": "slwo:value<5"}, "'slow'"),
    ({"wrong_if": "value>0.2x"}, "both"), ({"wrong_if": "value<0.9x"}, "both")])
def test_bad_prediction_exits_2_and_is_not_recorded(here, change, phrase):
    open_number(here)
    assert phrase in predict(here, **change, expect=2)["message"]
    assert steps(here) == ["open"]


def test_mechanism_that_is_not_utf8_leaves_a_case_that_opens(here):
    open_number(here)
    done = here.run("predict", "slow", "--because", "caf\udce9", "--expect", "value<1",
                    "--wrong-if", "value>2", expect=None)
    assert (done.code, steps(here)) in [(0, ["open", "predict"]), (2, ["open"])]
