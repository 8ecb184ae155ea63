"""The time box, the headroom, and what close records."""
import pytest

from cases import edit_entry, entries, open_number, predict, status, verify_number


def use_up(folder):
    edit_entry(entries(folder)[0], time="2020-01-01T00:00:00Z")


def test_with_time_left_no_difference_means_go_on(repo):
    open_number(repo, "--time-box", "4h")
    assert status(repo)["time_box"] == 4 * 3600 and 3.9 * 3600 < status(repo)["time_left"] <= 4 * 3600
    predict(repo)
    document = verify_number(repo, 101, expect=1)
    assert document["advice"] == "continue" and "is left" in document["explanation"]
    assert "predict" in status(repo)["next"] and "of 4 h is left" in repo.run("status").out


def test_with_none_left_it_means_stop(repo):
    open_number(repo, "--time-box", "4h")
    use_up(repo)
    assert verify_number(repo, 101)["advice"] == "revert"
    assert (status(repo)["next"], status(repo)["time_left"]) == ("perfcase close slow", 0)
    assert "--extend 2h" in repo.run("status").out
    assert verify_number(repo, 50, "--runs", 2, expect=3)["advice"] == "continue"
    assert verify_number(repo, 50)["advice"] == "keep"


def test_each_extension_is_smaller(repo):
    open_number(repo, "--time-box", "4h")
    use_up(repo)
    assert "--extend 2h" in verify_number(repo, 101, "--extend", "4h", expect=2)["message"]
    assert verify_number(repo, 101, "--extend", "1h")["advice"] == "continue"
    assert status(repo)["time_box"] == 5 * 3600 and 3000 < status(repo)["time_left"] <= 3600
    claim = ("slow", "--because", "x", "--expect", "value<0.5x", "--wrong-if", "value>1x", "--extend")
    assert "--extend 30m" in repo.ask("predict", *claim, "90m", expect=2)["message"]
    repo.ask("predict", *claim, "30m")
    assert status(repo)["time_left"] > 3600


def test_without_a_box(repo):
    open_number(repo)
    assert "--time-box" in verify_number(repo, 101, "--extend", "1h", expect=2)["message"]
    assert (verify_number(repo, 101)["advice"], status(repo)["time_left"]) == ("revert", None)
    assert "box" not in repo.run("status").out


@pytest.mark.parametrize("box", ["4", "0s", "-1h", "soon"])
def test_a_box_must_be_a_time(repo, box):
    assert "--time-box" in open_number(repo, f"--time-box={box}", expect=2)["message"]


def test_a_goal_that_is_met_has_its_headroom(repo):
    open_number(repo, "--goal", "value<80", "--goal", "value<0.5x")
    assert verify_number(repo, 60, expect=1)["headroom"] is None
    assert verify_number(repo, 40)["headroom"] == pytest.approx(0.2)
    assert "The headroom is 20% of the limit in `value<0.5x`" in repo.run("report").out


@pytest.mark.parametrize("number, flags, pointed_out",
                         [(50, (), True), (50, ("--signal", "p99"), False), (200, (), False)])
def test_close_points_out_a_kept_change_without_a_signal(repo, number, flags, pointed_out):
    open_number(repo)
    verify_number(repo, number, expect=None)
    out = repo.run("close", "slow", "--complexity", "the cache is ten lines", *flags).out
    report = repo.run("report").out
    assert ("No production signal" in out) == ("No production signal" in report) == pointed_out
    assert "the cache is ten lines" in report and ("should move: p99" in report) == bool(flags)
