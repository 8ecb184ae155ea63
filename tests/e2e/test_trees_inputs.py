"""What git ignores stays out of a tree, unless it is named as an input."""
import os

import pytest

from cases import QUICK, contents, open_case, open_number, steps, values, verify, verify_number, warned


@pytest.fixture
def repo(repo):
    repo.write(".gitignore", "/data\n/built\n*.db\n")
    return repo


@pytest.mark.parametrize("given", ["data", "data/", "./data/deep/rows"])
def test_tree_holds_the_inputs(repo, given):
    repo.write("data/deep/rows", "100\n")
    assert values(open_case(repo, "--inputs", given, run="cat data/deep/rows")) == [100]


def test_inputs_are_named_from_the_folder_of_the_workload(repo):
    repo.write("sub/rows.db", "100\n")
    open_case(repo.at("sub"), "--inputs", "rows.db", run="cat rows.db")
    assert values(verify(repo)) == [100, 100]


def test_inputs_keep_their_executable_bit(repo):
    repo.write("data/tool", "#!/bin/sh\necho 100\n", 0o755)
    assert values(open_case(repo, "--inputs", "data", run="data/tool")) == [100]


def test_inputs_are_copies_never_links(repo):
    repo.write("rows.db", "100\n")
    open_case(repo, "--inputs", "rows.db", "--setup", "test ! -L rows.db -a $(stat -c %h rows.db) = 1",
              "--cleanup", "echo 1 > rows.db", run="cat rows.db")
    assert repo.read("rows.db") == "100\n"
    assert values(verify(repo)) == [100, 100]


def test_input_that_is_a_link_becomes_a_copy(repo):
    original = repo.at(repo.base / "store").write("rows", "100\n")
    (repo.path / "data").symlink_to(original.parent)
    open_case(repo, "--inputs", "data", "--cleanup", "echo 1 > data/rows", run="cat data/rows")
    assert original.read_text() == "100\n"


def test_link_inside_an_input_does_not_write_through_silently(repo):
    original = repo.at(repo.base / "store").write("rows", "100\n")
    (repo.at("data").path / "rows").symlink_to(original)
    document = open_case(repo, "--inputs", "data", "--cleanup", "echo 1 > data/rows", run="cat data/rows")
    assert original.read_text() == "100\n" or warned(document, "data/rows")


def test_case_freezes_its_inputs_at_open(repo):
    repo.write("rows.db", "100\n")
    open_case(repo, "--inputs", "rows.db", run="cat rows.db")
    assert not warned(verify(repo), "rows.db")
    repo.write("rows.db", "10\n")
    document = verify(repo)
    assert values(document) == [100, 100] and warned(document, "rows.db")
    (repo.path / "rows.db").unlink()
    assert values(verify(repo)) == [100, 100]


def test_frozen_inputs_stay_out_of_the_ledger_and_go_at_close(repo):
    repo.write("rows.db", "private-rows\n")
    open_number(repo, "--inputs", "rows.db")

    def holders():
        return {path.parts[0] for path, data in contents(repo.path).items() if b"private-rows" in data}

    assert holders() == {"rows.db", ".git"}
    repo.run("close", "slow")
    assert holders() == {"rows.db"}


def test_input_folder_does_not_hide_an_edit_to_a_tracked_file_in_it(repo):
    repo.write("mixed/rows.db", "")
    repo.write("mixed/number", "100\n")
    open_case(repo, "--inputs", "mixed", "--check", "test -f mixed/rows.db", run="cat mixed/number")
    repo.write("mixed/number", "10\n")
    document = verify(repo)
    assert values(document) == [100, 10]


def test_input_folder_does_not_bring_back_a_tracked_file_that_the_change_deletes(repo):
    repo.write("mixed/rows.db", "")
    number = repo.write("mixed/number", "100\n")
    open_case(repo, "--inputs", "mixed", run="cat mixed/number || echo 10")
    number.unlink()
    document = verify(repo)
    assert (document["changed"], values(document)) == (["mixed/number"], [100, 10])


@pytest.mark.parametrize("given", ["missing.db", "../home", "/dev/null", ".", ".git/config", ".perfcase"])
def test_input_must_be_an_existing_part_of_the_checkout(repo, given):
    assert given in open_number(repo, "--inputs", given, expect=2)["message"]
    assert not (repo.path / ".perfcase").exists()


def test_other_ignored_files_stay_out(repo):
    repo.write("built/number", "1\n")
    repo.write(".git/info/exclude", "excluded\n")
    repo.write("excluded", "")
    open_number(repo, "--build", "test ! -e excluded && mkdir -p built && cp -n number built/",
                run="cat built/number")
    repo.write("built/number", "10\n")
    document = verify_number(repo, 10)
    assert (values(document), document["changed"]) == ([100, 10], ["number"])


@pytest.mark.parametrize("run, missing", [
    ("sh load.sh", "rows.db"), ("built/tool", "built"), ("cat data/rows", "data")])
def test_failure_for_want_of_an_ignored_file_names_it_and_suggests_build_or_inputs(repo, run, missing):
    repo.write("load.sh", "cat rows.db\n")
    repo.write("built/tool", "#!/bin/sh\n", 0o755)
    for name in ("data/rows", "rows.db", "unrelated.db"):
        repo.write(name, "100\n")
    advice = repo.run("open", "slow", *QUICK, run, expect=4).err.partition("git ignores")[2]
    assert missing in advice and "--build" in advice and "--inputs" in advice
    assert "unrelated.db" not in advice


def test_failure_names_an_ignored_file_that_only_the_change_needs(repo):
    repo.write("load.sh", "echo 100\n")
    open_case(repo, run="sh load.sh")
    repo.write("load.sh", "cat cache.db\n")
    repo.write("cache.db", "10\n")
    assert "cache.db" in repo.run("verify", "slow", *QUICK, expect=4).err.partition("git ignores")[2]
    assert steps(repo) == ["open", "invalid"]


def test_failure_names_a_file_that_a_submodule_ignores(repo):
    library = repo.at("library")
    library.git("init", "-q")
    library.write(".gitignore", "rows\n")
    library.commit()
    repo.git("submodule", "add", "-q", "./library")
    library.write("rows", "100\n")
    error = repo.run("open", "slow", *QUICK, "cat library/rows", expect=4).err
    assert "library/rows" in error.partition("git ignores")[2]


@pytest.mark.parametrize("run", ["touch empty/result", "cat ../beside/number"])
def test_command_that_works_only_in_the_checkout_is_told_about_the_tree(repo, run):
    os.mkdir(repo.path / "empty")
    repo.at(repo.base / "beside").write("number", "100\n")
    done = repo.run("open", "slow", *QUICK, run, expect=None)
    assert done.code == 0 or "scratch tree" in done.err


def test_edit_to_an_ignored_file_is_no_change_and_says_so(repo):
    open_number(repo)
    repo.write("rows.db", "")
    document = verify(repo)
    assert document["changed"] == [] and warned(document, "git ignores")
