"""verify warns when it does not run under the baseline's conditions."""
import json

import pytest

from cases import edit_entry, entries, open_case, open_number, status, verify, verify_number, warned
from servers import POOL


def test_the_same_conditions_draw_no_warning(repo):
    output = repo.base / "output"
    open_number(repo, run=f"date +%N > {output}; cat number")
    assert verify_number(repo, 50)["warnings"] == []


def test_another_machine(repo):
    machine = open_number(repo)["machine"]
    edit_entry(entries(repo)[0], machine={**machine, "cpus": 96, "kernel": "2.6"})
    (warning,) = verify_number(repo, 50)["warnings"]
    assert "(was 96)" in warning and "(was 2.6)" in warning and "architecture" not in warning


def test_another_tool_and_input_file(repo):
    tools, data = repo.base / "bin", repo.base / "data"
    tools.mkdir()
    (tools / "tell").write_text("#!/bin/sh\ncat number\n")
    (tools / "tell").chmod(0o755)
    data.write_text("one" * 100)
    repo.env["PATH"] = f"{tools}:{repo.env['PATH']}"
    opened = open_number(repo, run=f"tell < {data}")
    assert str(tools) not in json.dumps(opened)
    data.write_text("one" * 100)
    assert verify_number(repo, 101, expect=None)["warnings"] == []
    (tools / "tell").write_text("#!/bin/sh\ncat ./number\n")
    data.write_text("two" * 100)
    document = verify_number(repo, 50)
    assert warned(document, "the tool tell has changed")
    assert warned(document, f"the input file {data} has changed")


def test_variants_that_read_different_input(repo):
    repo.write("rows", "100\n")
    open_case(repo, "--input", "rows", run="cat")
    repo.write("rows", "50\n")
    assert warned(verify(repo), "different input files")


def test_a_goal_is_not_met_by_lightening_the_load(here):
    here.ask("open", "slow", "--start", f"{POOL} --port {{port}} --pool {{pool}} --query-ms 30", "--set",
             "pool=1",
             "--set", "c=8", "--connections", "{c}", "--duration", "200ms", "--warmup-time", "0s", "--runs",
             1,
             "--metric", "p50", "--goal", "p50<110ms")
    document = verify(here, "--set", "c=1", "--max-runs", 16, expect=None)
    assert warned(document, "different loads: connections 1 (was 8)")
    assert (document["goal"], document["advice"]) == ("met", "continue")
    assert "--set c" not in status(here)["next"]
    document = verify(here, "--set", "c=8", "--set", "pool=2", "--connections", 2, "--runs", 1, expect=None)
    assert warned(document, "the load is not the baseline's: connections 2 (was 8)")


def open_pool(folder, *flags):
    folder.ask("open", "slow", "--start", f"{POOL} --port {{port}} --pool 1 --query-ms {{ms}}", "--set",
               "ms=10", "--duration", "200ms", "--warmup-time", "0s", "--runs", 1, *flags)


@pytest.mark.parametrize("goal, is_withheld", [("p50<30ms", True), ("throughput>50", False)])
def test_the_clients_may_be_tuned_for_throughput_alone(here, goal, is_withheld):
    open_pool(here, "--set", "c=8", "--connections", "{c}", "--metric", "throughput", "--goal", goal)
    document = verify(here, "--set", "c=1", "--runs", 1, expect=None)
    assert (document["reason"] == "the load is not the case's own") == is_withheld


def test_one_load_in_two_spellings(here):
    open_pool(here, "--set", "r=20", "--rate", "{r}")
    assert not warned(verify(here, "--set", "ms=5", "--rate", "20/s", "--runs", 1, expect=None), "the load")
