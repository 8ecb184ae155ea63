"""Where a snapshot lives, and what taking one leaves alone."""
from cases import (QUICK, contents, open_case, open_number, predict, snapshot_files, status, steps, values,
                   verify, verify_number, warned)


def clone(repo):
    repo.commit()
    repo.git("clone", "-q", "--no-local", ".", repo.base / "clone")
    return repo.at(repo.base / "clone")


def test_baseline_is_a_commit_pinned_under_refs_perfcase(repo):
    commit = open_number(repo)["snapshot"]["commit"]
    assert repo.git("for-each-ref", "--format=%(objecttype) %(objectname)", "refs/perfcase/") == \
        f"commit {commit}"


def test_git_keeps_the_baseline_through_gc(repo):
    open_number(repo)
    repo.write("number", "10\n")
    repo.git("reflog", "expire", "--expire=now", "--all")
    repo.git("gc", "-q", "--prune=now")
    assert values(verify(repo)) == [100, 10]
    assert repo.git("fsck", "--strict", "--no-dangling") == ""


def test_git_never_pushes_the_baseline(repo):
    repo.git("init", "-q", "--bare", repo.base / "remote")
    open_number(repo)
    repo.git("push", "-q", "--all", repo.base / "remote")
    repo.git("push", "-q", "--tags", repo.base / "remote")
    assert repo.at(repo.base / "remote").git("for-each-ref", "--format=%(refname)") == "refs/heads/main"


def test_ledger_holds_hashes_not_file_contents(repo):
    repo.write("notes", "first-private-text\n")
    commit = open_number(repo)["snapshot"]["commit"]
    repo.write("notes", "second-private-text\n")
    verify(repo)
    repo.write("number", "10\n")
    verify(repo)
    stored = b"".join(contents(repo.path / ".perfcase").values())
    assert commit.encode() in stored
    assert b"private-text" not in stored


def test_in_another_clone_the_snapshot_is_missing_and_the_message_says_so(repo):
    open_number(repo)
    other = clone(repo)
    message = verify_number(other, 10, expect=2)["message"]
    assert "snapshot" in message and "missing" in message
    assert steps(other) == ["open"]


def test_in_another_clone_status_and_report_work(repo):
    open_number(repo)
    predict(repo)
    verify_number(repo, 10)
    other = clone(repo)
    assert status(other) == status(repo)
    assert other.run("report").out == repo.run("report").out


def test_fetching_the_refs_brings_the_snapshot_to_another_clone(repo):
    open_number(repo)
    other = clone(repo)
    other.git("fetch", "-q", repo.path, "refs/perfcase/*:refs/perfcase/*")
    assert values(verify_number(other, 10)) == [100, 10]


def test_in_another_clone_frozen_inputs_are_said_to_be_missing(repo):
    repo.write(".gitignore", "number\n")
    open_number(repo, "--inputs", "number")
    other = clone(repo)
    other.git("fetch", "-q", repo.path, "refs/perfcase/*:refs/perfcase/*")
    assert "inputs" in verify_number(other, 10, expect=2)["message"]


def test_perfcase_folder_is_no_part_of_a_snapshot(repo):
    open_number(repo, name="committed")
    repo.commit()
    open_case(repo, name="untracked")
    repo.write("sub/.perfcase/cases/other/0001-open.json", "{}")
    assert snapshot_files(repo, open_case(repo, "--check", "test ! -e .perfcase")) == ["number"]


def test_perfcase_folder_is_no_part_of_what_changed(repo):
    open_number(repo)
    predict(repo)
    repo.commit()
    open_case(repo, name="another")
    assert verify_number(repo, 10)["changed"] == ["number"]


def test_index_branches_head_and_stash_are_untouched(repo):
    repo.write("number", "1\n")
    repo.commit()
    repo.git("branch", "other")
    repo.write("number", "2\n")
    repo.git("stash", "-q")
    repo.write("staged", "")
    repo.git("add", "staged")
    repo.write("untracked", "")

    def state():
        return {path: data for path, data in contents(repo.path / ".git").items()
                if path.parts[0] != "objects" and path.parts[:2] != ("refs", "perfcase")}

    before = state()
    open_number(repo)
    predict(repo)
    verify_number(repo, 10)
    repo.run("close", "slow")
    assert state() == before


def test_workload_cannot_dirty_the_working_tree(repo):
    open_number(repo, "--conclude", "touch litter", "--cleanup", "rm number")
    assert verify_number(repo, 10)["changed"] == ["number"]
    assert sorted(path.name for path in repo.path.iterdir()) == [".git", ".perfcase", "number"]


def test_hooks_of_the_user_are_not_run(repo):
    log = repo.base / "log"
    for hook in ("pre-commit", "post-commit", "post-checkout", "post-index-change", "reference-transaction",
                 "monitor"):
        repo.write(f".git/hooks/{hook}", f"#!/bin/sh\necho {hook} >> {log}\n", 0o755)
    repo.git("config", "core.fsmonitor", ".git/hooks/monitor")
    open_number(repo)
    verify_number(repo, 10)
    assert not log.exists(), log.read_text()


def test_snapshot_needs_no_identity_no_signature_and_no_lock_on_the_index(repo):
    repo.git("config", "user.useConfigOnly", "true")
    repo.git("config", "commit.gpgSign", "true")
    repo.git("config", "gpg.program", "false")
    lock = repo.write(".git/index.lock", "")
    assert values(open_number(repo)) == [100]
    assert lock.exists()


def test_variables_that_a_git_hook_inherits_do_not_redirect_the_snapshot(repo):
    index = repo.path / ".git/index"
    repo.write("number", "1\n")
    repo.commit()
    before = index.read_bytes()
    assert values(open_number(repo, env={"GIT_DIR": ".git", "GIT_INDEX_FILE": str(index)})) == [100]
    assert index.read_bytes() == before


def test_outside_git_variants_differ_by_set(here):
    assert open_case(here, "--set", "n=100", run="echo {n}")["snapshot"]["commit"] is None
    predict(here)
    assert "--set" in status(here)["next"]
    document = verify(here, "--set", "n=10")
    assert (values(document), document["hypothesis"]) == ([100, 10], "supported")
    assert [change.split()[0] for change in document["changed"]] == ["n=10"]


def test_outside_git_an_edit_is_refused_since_the_old_code_is_gone(here):
    open_number(here)
    here.write("number", "10\n")
    done = here.run("verify", "slow", *QUICK, expect=2)
    assert "outside git" in done.err and "--set" in done.err


def test_case_opened_outside_git_gains_no_baseline_from_git_init(here):
    open_number(here)
    here.git("init", "-q")
    assert "outside git" in verify_number(here, 10, expect=2)["message"]


def test_inside_git_a_parameter_is_a_change_like_a_file(repo):
    open_number(repo, "--set", "n=0", run="expr $(cat number) - {n}")
    alone = verify(repo, "--set", "n=50")
    assert values(alone) == [100, 50] and not warned(alone, "more than one")
    both = verify_number(repo, 70, "--set", "n=60")
    assert values(both) == [50, 10] and warned(both, "more than one")
