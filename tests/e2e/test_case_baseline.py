"""Which code a hypothesis is tested against once a change has been kept, and what counts as a change."""
import pytest

from cases import (entries, edit_entry, open_case, open_number, predict, values, verify, verify_number,
                   warned)


def keep(repo, number, *flags):
    open_number(repo, *(flags or ("--goal", "value<5")))
    predict(repo)
    assert verify_number(repo, number, expect=1)["advice"] == "keep"


def test_next_hypothesis_is_tested_against_the_kept_change(repo):
    repo.write("other", "")
    keep(repo, 40)
    assert predict(repo)["baseline"] == 3
    repo.write("other", "edited")
    document = verify(repo, expect=1)
    assert (values(document), document["changed"], document["baseline"]) == ([40, 40], ["other"], 3)
    assert "kept in step 3" in repo.run("report").out


def test_kept_change_is_not_the_baseline_until_the_next_prediction(repo):
    keep(repo, 40)
    assert values(verify(repo, expect=1)) == [100, 40]


def test_going_back_to_the_first_code_takes_the_baseline_back(repo):
    keep(repo, 40)
    repo.write("number", "100\n")
    assert predict(repo)["baseline"] == 1
    assert values(verify_number(repo, 30, expect=1)) == [100, 30]


def test_new_hypothesis_is_not_supported_by_the_kept_change_alone(repo):
    keep(repo, 40)
    predict(repo)
    document = verify(repo, expect=1)
    assert (document["hypothesis"], document["changed"]) == ("unclear", [])


def test_first_baseline_runs_again_only_for_a_goal_that_is_a_multiple(repo):
    keep(repo, 40, "--goal", "value<0.2x")
    predict(repo)
    document = verify_number(repo, 10)
    assert [each["variant"] for each in document["benchmarks"]] == ["baseline", "candidate", "first"]
    assert {each["candidate"] for each in document["comparisons"]} == {"candidate"}
    multiples = {each["role"]: each["value"] for each in document["conditions"]}
    assert (multiples["goal"], multiples["expect"]) == (pytest.approx(0.1), pytest.approx(0.25))


def test_kept_parameter_carries_over(here):
    open_case(here, "--set", "a=100", "--set", "b=10", "--goal", "value<5", run="expr {a} + {b}")
    predict(here)
    assert verify(here, "--set", "a=2", expect=1)["advice"] == "keep"
    predict(here)
    document = verify(here, "--set", "b=1")
    assert (values(document), document["changed"]) == ([12, 3], ["b=1 (was 10)"])


def test_baseline_that_names_no_measurement_is_refused(repo):
    open_number(repo)
    predict(repo)
    edit_entry(entries(repo)[1], baseline=7)
    assert "baseline" in verify(repo, expect=2)["message"]


def test_results_and_reports_saved_into_the_checkout_are_no_change(repo):
    open_number(repo, "--save", "opened.json")
    repo.run("report", "--save", "report.md")
    assert verify(repo)["changed"] == []


@pytest.mark.parametrize("target, warns", [("prog", False), ("{base}/prog", True)])
def test_build_that_lands_outside_the_trees_warns(repo, target, warns):
    target = target.format(base=repo.base)
    repo.write("number", "100\n")
    document = open_case(repo, "--build", f"cp number {target}", run=f"cat {target}")
    assert warned(document, "outside the scratch trees") == warns


def test_one_damaged_case_does_not_hide_the_others(here):
    open_number(here)
    open_case(here, name="sound")
    entries(here)[0].write_text("{")
    done = here.run("status", "--json", expect=2)
    assert [case["name"] for case in done.json["cases"]] == ["sound"]
    assert "slow/0001-open.json" in done.err


def test_a_run_without_a_prediction_gets_no_credit_for_a_kept_change(repo):
    keep(repo, 40)
    assert values(verify(repo, expect=1)) == [100, 40]
    second = verify_number(repo, 45, expect=1)
    assert values(second) == [40, 45] and second["advice"] == "revert"


def test_a_saved_markdown_file_is_no_change(repo):
    open_number(repo)
    repo.run("bench", "--runs", 2, "true", "--save", "other.md")
    assert verify_number(repo, 10)["changed"] == ["number"]
