"""The scratch trees in which variants run: where they lie, what they hold, and how they go."""
import os
import signal
import tempfile
from pathlib import Path

import pytest

from cases import (QUICK, lines, open_case, open_number, processes_of, scratch_folders, values, verify,
                   verify_number, warned)
from conftest import wait_until


@pytest.fixture
def other_filesystem(repo):
    """An environment whose TMPDIR is not on the checkout's filesystem."""
    if not os.access("/dev/shm", os.W_OK) or os.stat("/dev/shm").st_dev == repo.path.stat().st_dev:
        pytest.skip("there is no second filesystem")
    with tempfile.TemporaryDirectory(dir="/dev/shm") as path:
        yield {"TMPDIR": path}


def trees_of_a_verify(repo, **options):
    """The path and the device of each variant's tree."""
    log = repo.base / "log"
    open_number(repo, "--setup", f"echo $(pwd -P) $(stat -c %d .) >> {log}", **options)
    log.unlink()
    assert values(verify_number(repo, 10, **options)) == [100, 10]
    return [(Path(path), int(device)) for path, device in map(str.split, lines(log))]


def start_stuck_open(repo, name="stuck", **options):
    log = repo.base / f"tree-of-{name}"
    process = repo.start("open", name, f"pwd -P > {log}; sleep 100", **options)
    wait_until(lambda: lines(log))
    return process, Path(lines(log)[0])


def crash(repo, process):
    process.kill()
    repo.finish(process)
    wait_until(lambda: not processes_of(repo))


def test_both_variants_run_in_scratch_trees_that_are_removed_afterwards(repo):
    paths = {path for path, _ in trees_of_a_verify(repo)}
    assert len(paths) == 2 and repo.path not in paths
    assert not any(path.exists() for path in paths) and not scratch_folders(repo)


def test_trees_lie_on_the_filesystem_of_the_checkout(repo):
    assert [device for _, device in trees_of_a_verify(repo)] == [repo.path.stat().st_dev] * 2


def test_trees_lie_on_the_filesystem_of_the_checkout_when_tmpdir_does_not(repo, other_filesystem):
    trees = trees_of_a_verify(repo, env=other_filesystem)
    assert [device for _, device in trees] == [repo.path.stat().st_dev] * 2
    assert [path.name for path in (repo.path / ".perfcase").iterdir()] == ["cases"]


@pytest.mark.parametrize("tmpdir", ["missing", "."])
def test_unusable_tmpdir_is_passed_over(repo, tmpdir):
    open_number(repo, env={"TMPDIR": tmpdir})
    assert verify_number(repo, 10, env={"TMPDIR": tmpdir})["changed"] == ["number"]
    assert not scratch_folders(repo)


def test_trees_have_paths_of_equal_length(repo):
    (first, _), (second, _) = trees_of_a_verify(repo)
    assert first != second and len(str(first)) == len(str(second))


def test_pwd_in_the_environment_names_the_tree(repo):
    repo.write("show.awk", 'BEGIN { getline n < (ENVIRON["PWD"] "/number"); print n }')
    open_number(repo, run="awk -f show.awk", env={"PWD": str(repo.path)})
    assert values(verify_number(repo, 10, env={"PWD": str(repo.path)})) == [100, 10]


def test_git_inside_a_tree_does_not_lead_silently_to_the_checkout(repo, other_filesystem):
    repo.write("run.sh", 'cd "$(git rev-parse --show-toplevel || pwd)" && cat number')
    open_number(repo, run="sh run.sh", env=other_filesystem)
    document = verify_number(repo, 10, env=other_filesystem, expect=None)
    assert values(document) == [100, 10] or warned(document, "reaches back")


def test_input_and_read_file_are_those_of_the_tree(repo):
    repo.write("number", "100\n")
    repo.run("open", "slow", *QUICK, "--input", "number", "--read-file", "result", "cat > result")
    assert values(verify_number(repo, 10)) == [100, 10]


def test_build_runs_once_in_each_tree(repo):
    log = repo.base / "log"
    open_number(repo, "--build", f"cp number built && pwd -P >> {log}", run="cat built")
    assert len(lines(log)) == 1
    assert values(verify_number(repo, 10)) == [100, 10]
    assert len(lines(log)) == len(set(lines(log))) == 3


def test_variants_that_share_a_folder_run_cleanup_and_setup_at_every_switch(here):
    open_case(here, "--set", "n=100", "--setup", "test ! -e built && echo {n} > built",
              "--cleanup", "rm built", run="cat built")
    document = verify(here, "--set", "n=10")
    assert [set(benchmark["metrics"]["value"]["samples"]) for benchmark in document["benchmarks"]] == \
        [{100}, {10}]
    assert not (here.path / "built").exists()


def test_variants_that_share_a_folder_are_built_again_at_every_switch(here):
    open_case(here, "--set", "n=100", "--build", "echo {n} > built", run="cat built")
    document = verify(here, "--set", "n=10")
    assert [set(benchmark["metrics"]["value"]["samples"]) for benchmark in document["benchmarks"]] == \
        [{100}, {10}]


def test_removing_a_tree_follows_no_symlink(repo):
    kept = repo.at(repo.base / "precious").write("file", "kept")
    (repo.path / "tracked-link").symlink_to(kept.parent)
    open_number(repo, "--setup", f"ln -s {kept.parent} folder-link && ln -s {kept} file-link")
    assert kept.read_text() == "kept" and not scratch_folders(repo)


def test_tree_that_was_replaced_by_a_symlink_is_not_followed(repo):
    kept = repo.at(repo.base / "precious").write("file", "kept")
    open_number(repo, "--cleanup", f'tree=$(pwd -P) && mv "$tree" "$tree.old" && ln -s {kept.parent} "$tree"')
    assert kept.read_text() == "kept" and not scratch_folders(repo)


def test_read_only_folders_in_a_tree_are_removed_too(repo):
    open_number(repo, "--build", "mkdir -p cache/a && touch cache/a/b && chmod 0 cache/a && chmod 500 cache")
    assert not scratch_folders(repo)


@pytest.mark.parametrize("place", ["tmp", "work/.perfcase/scratch"])
def test_only_marked_folders_are_deleted(repo, place):
    parent = repo.at(repo.base / place)
    marked = repo.at(repo.base / "elsewhere")
    kept = [parent.write("perfcase-abcdef/file", ""), marked.write("file", ""),
            marked.write(".perfcase-scratch", ""), parent.write("perfcase-fakery/file", "")]
    (parent.path / "perfcase-linked").symlink_to(marked.path)
    (parent.path / "perfcase-fakery/.perfcase-scratch").symlink_to(marked.path / ".perfcase-scratch")
    open_number(repo)
    assert all(path.exists() for path in kept)


def test_trees_left_by_a_crash_are_swept_at_the_next_start(repo):
    process, tree = start_stuck_open(repo)
    crash(repo, process)
    assert tree.exists()
    repo.run("status")
    assert not tree.exists() and not scratch_folders(repo)


def test_trees_left_by_a_crash_inside_the_checkout_are_swept_too(repo, other_filesystem):
    process, tree = start_stuck_open(repo, env=other_filesystem)
    crash(repo, process)
    assert tree.exists()
    repo.run("status")
    assert not tree.exists() and not scratch_folders(repo)


def test_trees_inside_the_checkout_are_hidden_from_git_add(repo, other_filesystem):
    repo.write("number", "100\n")
    repo.commit()
    process, _ = start_stuck_open(repo, env=other_filesystem)
    crash(repo, process)
    assert repo.git("status", "--porcelain", "--untracked-files=all") == ""


def test_trees_in_use_are_not_swept(repo):
    process, tree = start_stuck_open(repo)
    try:
        open_number(repo)
        assert tree.exists()
    finally:
        os.killpg(process.pid, signal.SIGINT)
        repo.finish(process)
