"""The baseline really runs the old code, whatever state the checkout was in."""
import os
import shutil
import subprocess

import pytest

from cases import open_case, open_number, snapshot_files, values, verify, verify_number


def assert_old_and_new_run(folder, path="number"):
    """The file held 100 when the case was opened."""
    folder.write(path, "10\n")
    document = verify(folder)
    assert values(document) == [100, 10]
    assert document["changed"] == [path]


def commit_number(folder, number):
    folder.write("number", f"{number}\n")
    return folder.commit()


def add_submodule(parent, name):
    origin = parent.at(parent.base / f"origin-of-{name}")
    origin.git("init", "-q")
    commit_number(origin, 500)
    parent.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", origin.path, name)
    parent.commit()
    return parent.at(name)


def test_baseline_holds_committed_work_after_head_moves_on(repo):
    commit_number(repo, 100)
    open_case(repo)
    commit_number(repo, 10)
    assert_old_and_new_run(repo)


def test_baseline_holds_uncommitted_work(repo):
    commit_number(repo, 500)
    open_number(repo)
    assert_old_and_new_run(repo)


def test_baseline_holds_staged_work(repo):
    repo.write("number", "100\n")
    repo.git("add", "number")
    open_case(repo)
    assert_old_and_new_run(repo)


def test_working_file_wins_over_the_staged_one(repo):
    repo.write("number", "500\n")
    repo.git("add", "number")
    open_number(repo)
    assert_old_and_new_run(repo)


def test_baseline_holds_untracked_work(repo):
    repo.write("new/deep/number", "100\n")
    open_case(repo, run="cat new/deep/number")
    assert_old_and_new_run(repo, "new/deep/number")


def test_file_deleted_before_open_stays_out_of_the_baseline(repo):
    commit_number(repo, 10)
    (repo.path / "number").unlink()
    open_case(repo, run="cat number || echo 100")
    assert_old_and_new_run(repo)


def test_file_deleted_after_open_stays_in_the_baseline(repo):
    commit_number(repo, 100)
    open_case(repo, run="cat number || echo 10")
    (repo.path / "number").unlink()
    document = verify(repo)
    assert (values(document), document["changed"]) == ([100, 10], ["number"])


def test_tracked_file_counts_though_it_is_ignored(repo):
    commit_number(repo, 500)
    repo.write(".gitignore", "number\n")
    open_number(repo)
    assert_old_and_new_run(repo)


@pytest.mark.parametrize("mark", ["--assume-unchanged", "--skip-worktree"])
def test_marks_in_the_index_hide_no_edit(repo, mark):
    commit_number(repo, 500)
    repo.git("update-index", mark, "number")
    open_number(repo)
    assert_old_and_new_run(repo)


def test_edit_that_keeps_size_and_time_is_seen(repo):
    commit_number(repo, 100)
    before = (repo.path / "number").stat()
    open_case(repo)
    os.utime(repo.write("number", "010\n"), ns=(before.st_atime_ns, before.st_mtime_ns))
    assert values(verify(repo)) == [100, 10]


@pytest.mark.parametrize("file_mode", ["true", "false"])
def test_executable_bit_belongs_to_the_variant(repo, file_mode):
    repo.git("config", "core.fileMode", file_mode)
    script = repo.write("script", "", 0o755)
    open_case(repo, run="test -x script && echo 100 || echo 10")
    script.chmod(0o644)
    document = verify(repo)
    assert (values(document), document["changed"]) == ([100, 10], ["script"])


def test_symlink_keeps_its_old_target(repo):
    repo.write("old", "100\n")
    repo.write("new", "10\n")
    link = repo.path / "number"
    link.symlink_to("old")
    (repo.path / "dangling").symlink_to("nowhere")
    open_case(repo, "--check", "test -L number -a -L dangling")
    link.unlink()
    link.symlink_to("new")
    document = verify(repo)
    assert (values(document), document["changed"]) == ([100, 10], ["number"])


def test_tracked_folder_may_become_a_link_or_a_file(repo):
    for name in ("linked/number", "filed/number", "real/number"):
        repo.write(name, "100\n")
    repo.commit()
    for name in ("linked", "filed"):
        shutil.rmtree(repo.path / name)
    (repo.path / "linked").symlink_to("real")
    repo.write("filed", "")
    document = open_case(repo, run="cat linked/number")
    assert snapshot_files(repo, document) == ["filed", "linked", "real/number"]
    assert_old_and_new_run(repo, "real/number")


@pytest.mark.parametrize("name", ["a b", "-n", "a\nb", "ünï", '"quoted"', ":(glob)*", "back\\slash"])
def test_odd_file_names_survive(repo, name):
    repo.write(f"data/{name}", "100\n")
    open_case(repo, run="cat data/*")
    assert_old_and_new_run(repo, f"data/{name}")


def test_file_name_that_is_not_utf8_leaves_a_case_that_opens(repo):
    name = os.fsdecode(b"data/caf\xe9")
    repo.write(name, "100\n")
    open_case(repo, run="cat data/*")
    repo.write(name, "10\n")
    assert values(verify(repo)) == [100, 10]
    assert "data/caf" in repo.run("report").out


def test_checkout_may_have_an_odd_path(here):
    repo = here.at("my 'odd' [checkout] é")
    repo.git("init", "-q")
    open_number(repo)
    assert_old_and_new_run(repo)


def test_named_pipe_in_the_checkout_is_passed_over(repo):
    os.mkfifo(repo.path / "pipe")
    assert snapshot_files(repo, open_number(repo)) == ["number"]


@pytest.mark.parametrize("attribute, text", [
    ("text=auto", "a\r\nb\r\n"), ("eol=crlf", "a\nb\n"), ("ident", "$Id$\n"), ("filter=strip", "a\nb\n")])
def test_tree_holds_the_bytes_of_the_working_file_whatever_its_attributes(repo, attribute, text):
    repo.git("config", "filter.strip.clean", "head -n 1")
    repo.write(".gitattributes", f"data {attribute}\n")
    (repo.path / "data").write_bytes(text.encode())
    assert values(open_case(repo, run="wc -c < data")) == [len(text)]


def test_autocrlf_leaves_line_ends_alone(repo):
    repo.git("config", "core.autocrlf", "true")
    repo.write("data", "a\nb\n")
    assert values(open_case(repo, run="wc -c < data")) == [4]


def test_tree_holds_submodules_with_their_uncommitted_work(repo):
    library = add_submodule(repo, "library")
    library.write("number", "100\n")
    library.write("untracked", "")
    open_case(repo, "--check", "test -f library/untracked", run="cat library/number")
    assert_old_and_new_run(repo, "library/number")


def test_tree_holds_nested_submodules(repo):
    inner = add_submodule(add_submodule(repo, "outer"), "inner")
    inner.write("number", "100\n")
    open_case(repo, run="cat outer/inner/number")
    assert_old_and_new_run(repo, "outer/inner/number")


def test_submodule_that_is_not_checked_out_is_no_obstacle(repo):
    add_submodule(repo, "library")
    repo.git("submodule", "deinit", "-q", "library")
    open_number(repo)
    assert_old_and_new_run(repo)


def test_tree_holds_an_untracked_repository(repo):
    vendored = repo.at("vendored")
    vendored.git("init", "-q")
    vendored.write("number", "100\n")
    open_case(repo, run="cat vendored/number")
    assert_old_and_new_run(repo, "vendored/number")


@pytest.mark.parametrize("hashes", ["sha1", "sha256"])
def test_repository_needs_no_commit(here, hashes):
    here.git("init", "-q", f"--object-format={hashes}")
    assert open_number(here)["snapshot"]["head"] is None
    assert_old_and_new_run(here)


def test_repository_needs_no_file(repo):
    open_case(repo, run="cat number || echo 100")
    assert_old_and_new_run(repo)


def test_linked_worktree_is_a_checkout_of_its_own(repo):
    commit_number(repo, 500)
    repo.git("worktree", "add", "-q", repo.base / "linked")
    linked = repo.at(repo.base / "linked")
    linked.write(".gitignore", "data\n")
    linked.write("data", "")
    open_number(linked, "--inputs", "data", "--check", "test -f data")
    assert_old_and_new_run(linked)
    assert not (repo.path / ".perfcase").exists()


def test_merge_conflict_is_taken_as_it_stands_and_left_unresolved(repo):
    repo.git("checkout", "-q", "-b", "other")
    commit_number(repo, 1)
    repo.git("checkout", "-q", "main")
    commit_number(repo, 2)
    with pytest.raises(subprocess.CalledProcessError):
        repo.git("merge", "other")
    unmerged = repo.git("ls-files", "--unmerged")
    open_number(repo)
    assert_old_and_new_run(repo)
    assert unmerged and repo.git("ls-files", "--unmerged") == unmerged


def test_case_opened_in_a_subfolder_runs_there_from_anywhere(repo):
    repo.write("top", "")
    open_number(repo.at("deep/down"), "--check", "test -f ../../top")
    assert_old_and_new_run(repo, "deep/down/number")
    assert values(verify(repo.at("elsewhere"))) == [100, 10]
    assert (repo.path / ".perfcase/cases/slow").is_dir()


def test_baseline_stays_the_old_code_on_another_branch(repo):
    commit_number(repo, 100)
    open_case(repo)
    repo.git("checkout", "-q", "--orphan", "other")
    repo.git("branch", "-q", "-D", "main")
    assert values(verify_number(repo, 10)) == [100, 10]
