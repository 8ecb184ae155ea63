"""Builds and setups that would let both variants run the same code."""
import subprocess

from cases import open_case, open_number, predict, values, verify, verify_number, warned

MAKEFILE = "tool: tool.c\n\tcc -o tool tool.c\n"


def write_tool(repo, number):
    repo.write("tool.c", f'#include <stdio.h>\nint main(void) {{ puts("{number}"); }}\n')


def commit_with_program(repo):
    repo.write("Makefile", MAKEFILE)
    write_tool(repo, 100)
    subprocess.run(["make", "-s"], cwd=repo.path, check=True)
    repo.commit()


def test_a_stale_program_that_git_does_not_ignore_is_rebuilt(repo):
    commit_with_program(repo)
    open_case(repo, "--build", "make", run="./tool")
    write_tool(repo, 10)
    assert values(verify(repo)) == [100, 10]


def test_a_stale_program_without_a_build_refutes_nothing(repo):
    commit_with_program(repo)
    open_case(repo, run="./tool")
    predict(repo)
    write_tool(repo, 10)
    document = verify(repo, expect=3)
    assert warned(document, "byte for byte the same")
    assert (document["hypothesis"], document["advice"]) == ("unclear", "continue")


def test_a_setup_that_installs_the_changed_file_runs_at_every_switch(repo):
    shared = repo.base / "installed"
    open_number(repo, "--setup", f"cp number {shared}", run=f"cat {shared}")
    assert values(verify_number(repo, 10)) == [100, 10]


def test_a_baseline_that_moved_with_the_candidate_refutes_nothing(repo):
    shared = repo.base / "installed"
    repo.write("install", f"#!/bin/sh\ncp number {shared}\n", 0o755)
    repo.write("show", f"#!/bin/sh\ncat {shared}\n", 0o755)
    open_number(repo, "--setup", "./install", run="./show")
    predict(repo)
    document = verify_number(repo, 10, expect=3)
    assert warned(document, "acts outside the tree")
    assert (document["hypothesis"], document["advice"]) == ("unclear", "continue")
