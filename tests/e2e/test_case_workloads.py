"""Cases whose workloads come from perfcase.yaml."""
import pytest

from cases import QUICK, predict, status, values, verify, warned

CONFIG = """\
workloads:
  import:
    run: cat import.txt
    read: true
    goal: value<50
  export:
    run: cat export.txt
    read: true
"""


@pytest.fixture
def repo(repo):
    repo.write("perfcase.yaml", CONFIG)
    repo.write("import.txt", "100\n")
    repo.write("export.txt", "1000\n")
    return repo


def open_both(folder, *flags):
    return folder.ask("open", "slow", "--workload", "import", "--workload", "export", *QUICK, *flags)


def conditions(document, role):
    return [(item["name"], item["decision"]) for item in document["conditions"] if item["role"] == role]


def test_case_takes_the_workload_of_its_own_name(repo):
    document = repo.ask("open", "import", *QUICK)
    assert (values(document, "import"), document["reproduces"]) == ([100], True)


def test_choice_among_several_is_left_to_the_user(repo):
    message = repo.ask("open", "slow", expect=2)["message"]
    assert "--workload" in message and "import" in message and "export" in message


def test_misspelt_workload_gets_the_nearest_name(repo):
    assert "'import'" in repo.ask("open", "slow", "--workload", "improt", expect=2)["message"]


def test_flags_override_the_keys(repo):
    assert repo.ask("open", "import", *QUICK, "--goal", "value<500")["reproduces"] is False


def test_workload_runs_beside_its_file_when_opened_from_a_subfolder(repo):
    repo.at("deep").run("open", "slow", "--workload", "import", *QUICK)
    repo.write("import.txt", "10\n")
    assert values(verify(repo.at("deep")), "import") == [100, 10]


def test_named_condition_concerns_one_workload(repo):
    open_both(repo, "--guard", "export:value<1.1x")
    predict(repo, "import:value<0.5x", "import:value>0.9x")
    repo.write("import.txt", "10\n")
    document = verify(repo)
    assert (values(document, "import"), values(document, "export")) == ([100, 10], [1000, 1000])
    assert conditions(document, "expect") == [("import", "holds")]
    assert conditions(document, "guard") == [("export", "holds")]
    assert (document["hypothesis"], document["goal"], document["advice"]) == ("supported", "met", "stop")
    summary = status(repo)["steps"][-1]["summary"]
    assert "import" in summary and "export" in summary


def test_condition_without_a_name_concerns_every_workload(repo):
    open_both(repo)
    predict(repo)
    repo.write("import.txt", "10\n")
    document = verify(repo, expect=1)
    assert conditions(document, "expect") == [("import", "holds"), ("export", "fails")]
    assert document["hypothesis"] == "refuted"


def test_named_goal_for_one_workload_leaves_the_goal_of_another(repo):
    document = open_both(repo, "--goal", "export:value<5000")
    assert conditions(document, "goal") == [("import", "fails"), ("export", "holds")]


def test_gain_in_one_workload_does_not_excuse_a_loss_in_another(repo):
    open_both(repo)
    repo.write("import.txt", "10\n")
    repo.write("export.txt", "2000\n")
    assert verify(repo, expect=1)["advice"] == "revert"


def test_misspelt_name_in_a_condition_gets_the_nearest(repo):
    open_both(repo)
    assert "'export'" in predict(repo, "exprot:value<0.5x", expect=2)["message"]


def test_failure_names_the_workload(repo):
    open_both(repo)
    (repo.path / "export.txt").write_text("broken\n")
    assert "export" in verify(repo, expect=4)["message"]


def test_each_workload_has_trees_of_its_own(repo):
    open_both(repo, "--setup", "mkdir once")
    repo.write("import.txt", "10\n")
    assert verify(repo)["changed"] == ["import.txt"]


def test_case_keeps_its_workload_and_says_that_an_edit_to_the_file_has_no_effect(repo):
    repo.run("open", "slow", "--workload", "import", *QUICK)
    repo.write("perfcase.yaml", CONFIG.replace("cat import.txt", "echo 10"))
    document = verify(repo, expect=None)
    assert values(document, "import") == [100, 100]
    assert warned(document, "perfcase.yaml")
