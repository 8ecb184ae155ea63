"""The ledger only grows, is shared safely, and refuses clearly what it cannot read."""
import json

import pytest

from cases import (QUICK, contents, edit_entry, entries, hypotheses, open_number, predict, status, steps,
                   verify, verify_number)
from conftest import wait_until

PREDICT = ("predict", "slow", "--json", "--expect", "value<0.5x", "--wrong-if", "value>0.9x", "--because")


def test_ledger_is_append_only_plain_json(repo):
    open_number(repo)
    for step in (lambda: predict(repo), lambda: predict(repo),
                 lambda: verify_number(repo, "broken", expect=4), lambda: verify_number(repo, 10),
                 lambda: repo.run("close", "slow")):
        before = contents(repo.path / ".perfcase")
        step()
        after = contents(repo.path / ".perfcase")
        assert before.items() < after.items() and len(after) == len(before) + 1
    assert [json.loads(data)["schema"] for data in after.values()] == [1] * 6


def test_what_is_read_back_is_what_was_written(repo):
    written = [open_number(repo, "--goal", "value<50", "--guard", "rss<9x"), predict(repo),
               verify_number(repo, 10), repo.ask("close", "slow")]
    assert repo.ask("report")["cases"][0]["entries"] == written


def test_status_and_report_write_nothing(repo):
    open_number(repo)
    before = contents(repo.path)
    repo.run("status")
    repo.run("report")
    assert contents(repo.path) == before


def test_case_survives_a_move_of_the_checkout(repo):
    moved = repo.base / "moved"
    repo.write(".gitignore", "data\n")
    repo.write("data", "")
    open_number(repo, "--inputs", "data", "--check", "test -f data")
    repo.path.rename(moved)
    assert verify_number(repo.at(moved), 10)["advice"] == "keep"


def test_concurrent_predictions_are_all_recorded(here):
    open_number(here)
    processes = [here.start(*PREDICT, f"idea {i}") for i in range(12)]
    numbers = {here.finish(process, 0).json["number"]: f"idea {i}" for i, process in enumerate(processes)}
    assert sorted(numbers) == list(range(1, 13))
    assert {item["number"]: item["because"] for item in status(here)["hypotheses"]} == numbers


def test_concurrent_verifies_judge_a_hypothesis_once(repo):
    open_number(repo)
    predict(repo)
    repo.write("number", "10\n")
    processes = [repo.start("verify", "slow", "--json", *QUICK) for _ in range(4)]
    assert sorted(repo.finish(process, 0).json["exploratory"] for process in processes) == \
        [False, True, True, True]
    assert steps(repo) == ["open", "predict"] + ["verify"] * 4


def test_of_concurrent_opens_one_wins(repo):
    processes = [repo.start("open", "slow", *QUICK, "true") for _ in range(4)]
    assert sorted(repo.finish(process).code for process in processes) == [0, 2, 2, 2]
    assert steps(repo) == ["open"]


def test_during_a_verify_readers_go_on_and_a_prediction_comes_after(repo):
    gate, waiting = repo.base / "gate", repo.base / "waiting"
    open_number(repo, "--setup", f"while test -e {gate}; do touch {waiting}; sleep 0.01; done")
    predict(repo)
    gate.touch()
    repo.write("number", "10\n")
    verifying = repo.start("verify", "slow", *QUICK)
    try:
        wait_until(waiting.exists)
        predicting = repo.start(*PREDICT, "a late idea")
        assert "Waiting" in predicting.stderr.readline()
        assert steps(repo) == ["open", "predict"]
        repo.write("number", "500\n")
    finally:
        gate.unlink()
    repo.finish(verifying, 0)
    repo.finish(predicting, 0)
    assert hypotheses(repo) == ["supported", "untested"]


def test_newer_schema_gets_a_clear_refusal(here):
    open_number(here)
    predict(here)
    edit_entry(entries(here)[-1], schema=2)
    before = contents(here.path)
    for command in ("verify", "status", "report", "close"):
        error = here.run(command, "slow", expect=2).err
        assert "newer" in error and entries(here)[-1].name in error
    assert contents(here.path) == before


def test_fields_and_files_that_are_unknown_are_passed_over(here):
    open_number(here)
    edit_entry(entries(here)[0], later={"a": 1})
    here.write(".perfcase/cases/slow/notes.md", "mine")
    here.write(".perfcase/cases/README", "mine")
    predict(here)
    assert [len(case["steps"]) for case in here.ask("status")["cases"]] == [2]


@pytest.mark.parametrize("text", ["", "[]", "{}", '{"schema": 1, "kind": "res', "<<<<<<< HEAD\n", "\0\0\0"])
def test_entry_that_is_not_one_exits_2_and_is_named(here, text):
    open_number(here)
    predict(here)
    entries(here)[-1].write_text(text)
    for command in ("status", "close"):
        assert entries(here)[-1].name in here.run(command, "slow", expect=2).err


@pytest.mark.parametrize("fields", [
    {"step": "ponder"}, {"workloads": []}, {"benchmarks": 3}, {"sampling": []}, {"inputs": "../elsewhere"},
    {"snapshot": {"commit": "--help", "tree": None, "head": None}}], ids=lambda fields: next(iter(fields)))
def test_entry_with_a_wrong_field_exits_2_and_is_named(here, fields):
    open_number(here)
    edit_entry(entries(here)[0], **fields)
    assert entries(here)[0].name in verify(here, expect=2)["message"]


def test_entry_that_lost_a_field_never_crashes_a_reader(here):
    open_number(here, "--goal", "value<50", "--set", "n=", run="cat number{n}")
    here.write("number2", "10\n")
    predict(here)
    verify(here, "--set", "n=2")
    for path in entries(here):
        whole = path.read_text()
        for key, value in json.loads(whole).items():
            edit_entry(path, **{key: [] if isinstance(value, list) else None})
            assert here.run("report", expect=None).code in (0, 2), f"{path.name} without {key}"
            path.write_text(whole)


def test_report_does_not_pass_over_entries_that_were_removed(here):
    open_number(here)
    predict(here)
    predict(here)
    entries(here)[1].unlink()
    done = here.run("report", expect=None)
    assert "missing" in done.out + done.err.replace(str(here.base), "")


def test_ledger_without_its_opening_exits_2(here):
    open_number(here)
    predict(here)
    entries(here)[0].unlink()
    assert "'open' entry" in here.run("status", "slow", expect=2).err
