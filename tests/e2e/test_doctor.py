"""doctor, on whatever machine the tests run."""
import json
import os
import signal

import pytest
from conftest import wait_until

CHECKS = {"governor", "turbo", "smt", "aslr", "virtualisation", "steal", "load", "counters", "profiling"}


def test_every_check_has_a_finding_and_every_warning_a_remedy(here):
    document = here.ask("doctor", "--budget", "0s")
    assert (document["schema"], document["kind"]) == (1, "doctor")
    assert {check["name"] for check in document["checks"]} >= CHECKS
    for check in document["checks"]:
        assert check["state"] in ("ok", "note", "warn", "unknown")
        assert check["value"] and "nan" not in check["value"]
        assert check["remedy"] or check["state"] in ("ok", "unknown")


def test_a_live_comparison_gives_the_smallest_detectable_change(here):
    document = here.ask("doctor", "--budget", "200ms", "echo >> log")
    free, pinned = document["noise"]
    assert (free["pinned"], pinned["pinned"]) == (False, True)
    assert document["detectable"] == free["detectable"] > 0
    assert len(here.read("log")) == 2 * (free["n"] + pinned["n"])


def test_the_report_is_in_words_and_can_be_saved(here):
    out = here.run("doctor", "--budget", "0s", "--save", "a.md", "--save", "a.json").out
    for text in (out, here.read("a.md")):
        assert "smallest change" in text and CHECKS <= set(text.split())
    assert json.loads(here.read("a.json"))["kind"] == "doctor"


def test_a_very_noisy_command_gets_a_plain_percentage(here):
    # Whichever runs first in a round is the slow one.
    out = here.run("doctor", "--budget", "0s", "rm flag || { touch flag; sleep 0.03; }").out
    assert "smallest change" in out and "e+0" not in out


def test_doctor_and_bench_agree_about_counters(here):
    checks = {check["name"]: check for check in here.ask("doctor", "--budget", "0s", "true")["checks"]}
    missing = "cycles" in here.ask("bench", "--runs", 1, "true")["unavailable"]
    assert missing or checks["counters"]["state"] == "ok"
    assert checks["counters"]["state"] == "ok" or checks["counters"]["value"] == "not available"


def test_doctor_writes_nothing(here):
    here.run("doctor", "--budget", "0s", "true")
    assert [path for path in here.base.rglob("*") if path.parent != here.base] == []


@pytest.mark.parametrize("args, code, part", [
    (["false"], 4, "status 1"), (["--budget", "4"], 2, "--budget"), (["--budgte", "4s"], 2, "--budget"),
    (["sleep", "1"], 2, "quotes"), (["--save", "hyperfine-csv:a"], 2, "--save")])
def test_faults_give_the_usual_exit_codes(here, args, code, part):
    assert part in here.ask("doctor", *args, expect=code)["message"]


def test_ctrl_c_ends_it(here):
    process = here.start("doctor", "--budget", "1000s", "touch ready")
    wait_until((here.path / "ready").exists)
    os.killpg(process.pid, signal.SIGINT)
    assert "interrupted" in here.finish(process, expect=130).err
