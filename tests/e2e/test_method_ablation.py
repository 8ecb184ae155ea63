"""verify --ablate, and when a report may name a cause."""
import pytest

from cases import open_case, open_number, scratch_folders, status, verify, verify_number, warned
from method import change, open_pipeline, remarks

CAUSE = "This caused it"


def effects(document):
    return {row["name"]: row["effect"] for row in document["ablation"]}


def open_sum(folder, *flags, **parts):
    """The workload adds up the files in parts/."""
    for name, number in parts.items():
        folder.write(f"parts/{name}", f"{number}\n")
    return open_case(folder, *flags, run="cat parts/* | awk '{ sum += $1 } END { print sum }'")


def test_one_change_hides_another_on_the_lab(repo):
    open_pipeline(repo)
    document = change(repo, "--ablate", look=10, store=2)
    assert effects(document) == {"look=10": "hurt", "store=2": "helped"} and document["advice"] == "keep"
    assert [(row["verdict"], row["hidden"]) for row in document["ablation"]] == [("worse", True),
                                                                                 ("better", False)]
    assert len(document["benchmarks"]) == 4 and not warned(document, "more than one thing")
    assert remarks(repo) == ["hidden-regression"]
    change(repo, look=6)
    assert remarks(repo) == []


def test_taking_out_a_hidden_regression_is_no_work_past_the_goal(repo):
    open_sum(repo, "--goal", "value<150", a=100, b=100)
    repo.write("parts/a", "10\n")
    repo.write("parts/b", "130\n")
    assert verify(repo, "--ablate")["advice"] == "stop"
    assert "take out parts/b" in repo.run("status").out and status(repo)["next"] == "perfcase close slow"
    repo.write("parts/b", "100\n")
    assert verify(repo)["advice"] == "stop" and remarks(repo) == []


def test_files_alone_and_taken_out(repo):
    open_sum(repo, a=100, b=100, gone=0)
    repo.write("parts/a", "20\n")
    repo.write("parts/new *", "30\n")
    (repo.path / "parts/gone").unlink()
    document = verify(repo, "--ablate")
    assert effects(document) == {"parts/a": "helped", "parts/gone": "nothing", "parts/new *": "hurt"}
    helped = document["ablation"][0]
    assert (helped["change"], helped["on_top"]["change"]) == pytest.approx((-80 / 200, -80 / 230))
    assert {each["candidate"] for each in document["comparisons"]} == {"candidate"}
    assert len({len(each["metrics"]["value"]["samples"]) for each in document["benchmarks"]}) == 1
    assert repo.ask("report", "slow")["cases"][0]["entries"][-1] == document
    assert repo.run("report", "slow").out.count(CAUSE) == 2 and not scratch_folders(repo)


def test_commits_are_changes_and_overlapping_ones_are_dependent(repo):
    def edit(a, b, subject=None):
        repo.write("sum.sh", f"a={a}\n\nb={b}\necho $((a + b))\n")
        if subject:
            repo.git("add", "-A")
            repo.git("commit", "-qm", subject)

    edit(100, 0)
    open_case(repo, run="sh sum.sh")
    edit(100, 0, "What the baseline had")
    edit(50, 0, "Halve a")
    edit(50, 10, "Add b")
    edit(50, 20, "More b")
    repo.write("notes", "not committed")
    document = verify(repo, "--ablate")
    assert {name.split(" ", 1)[-1]: effect for name, effect in effects(document).items()} == {
        "Halve a": "helped", "Add b": "hurt", "More b": "dependent", "notes": "nothing"}
    assert document["ablation"][2]["commit"] == repo.git("rev-parse", "HEAD")
    assert not document["ablation"][1]["hidden"]
    assert effects(verify(repo, "--ablate=files")) == {"notes": "nothing", "sum.sh": "helped"}


@pytest.mark.parametrize("flags", [(), ("--build", "sh main.sh"), ("--ignore-failure",)], ids=str)
def test_a_change_that_cannot_run_alone_is_dependent_and_the_rest_go_on(repo, flags):
    repo.write("main.sh", "echo 100\n")
    open_case(repo, *flags, "--set", "n=1", run="sh main.sh # {n}")
    repo.write("main.sh", "cat table || { echo 1; exit 1; }\n")
    repo.write("table", "50\n")
    document = verify(repo, "--ablate", "--set", "n=2")
    assert effects(document) == {"n=2": "nothing", "main.sh": "dependent", "table": "nothing"}
    dependent = document["ablation"][1]
    assert (dependent["verdict"], dependent["on_top"]["verdict"]) == (None, "better") and dependent["reason"]
    assert CAUSE not in repo.run("report", "slow").out


def test_a_renamed_file_is_one_change(repo):
    open_sum(repo, a=100, b=200)
    (repo.path / "parts/a").rename(repo.path / "parts/c")
    repo.write("parts/b", "50\n")
    document = verify(repo, "--ablate")
    assert effects(document) == {"parts/b": "helped", "parts/c": "nothing"}
    assert document["changed"] == ["parts/b", "parts/c"]


def test_changes_that_help_only_together_interact(here):
    open_case(here, "--set", "a=0", "--set", "b=0", run="echo $((100 - {a} * {b}))")
    document = verify(here, "--ablate", "--set", "a=5", "--set", "b=10")
    assert effects(document) == {"a=5": "interacts", "b=10": "interacts"}


def test_a_candidate_that_fails_is_still_invalid(repo):
    open_sum(repo, "--check", "test ! -e parts/c", a=1, b=1)
    repo.write("parts/b", "0\n")
    repo.write("parts/c", "0\n")
    assert "candidate" in verify(repo, "--ablate", expect=4)["message"]


def test_too_many_changes(repo):
    open_sum(repo, a=1)
    for number in range(13):
        repo.write(f"parts/{number}", "0\n")
    assert "Commit those that belong together" in verify(repo, "--ablate", expect=2)["message"]


@pytest.mark.parametrize("number, flags, others, claimed", [
    (50, (), 0, True), (200, (), 0, True), (101, (), 0, False), (50, (), 1, False),
    (50, ("--runs", 4), 0, False)])
def test_a_cause_takes_one_change_beyond_the_noise(repo, number, flags, others, claimed):
    open_number(repo)
    for other in range(others):
        repo.write(f"other{other}", "")
    verify_number(repo, number, *flags, expect=None)
    assert (CAUSE in repo.run("report", "slow").out) == claimed
