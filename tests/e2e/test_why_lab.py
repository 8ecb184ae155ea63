"""why is held to the known truth of each workload in the lab."""
import json
import os
import subprocess
import tempfile

import pytest

from conftest import PERFCASE
from profiles import LAB, inclusive, sampled, stacks, under


@pytest.mark.parametrize(
    "name", ["compute", "contention", "fsync", "sleep", "churn", "leak", "false_sharing"]
)
def test_each_prints_its_throughput_as_json(here, name):
    results = json.loads(
        subprocess.check_output([LAB / name, "--operations", "7", "--threads", "2", "--json"], cwd=here.path)
    )["results"]
    assert results["operations"] == 7 and results["throughput_ops_per_s"] > 0
    assert subprocess.run([LAB / name, "--threads", "0"], stderr=subprocess.DEVNULL).returncode == 2
    assert not list(here.path.iterdir())


def test_computation_is_split_three_to_one(here):
    profile = sampled(here, "--", LAB / "compute")
    assert 2 < under(profile, "mix", state="cpu") / under(profile, "finish", state="cpu") < 4.5
    assert profile["constraint"]["state"] in ("cpu", "runnable")
    assert profile["ours"]["self"] > 0.8 * profile["total"]


def test_four_times_the_cores_shows_as_runnable(here):
    profile = here.ask("why", "--pin", "--", LAB / "compute", "--threads", 4)
    assert profile["cpus"] == 1 and profile["constraint"]["state"] == "runnable"
    assert "number of CPUs" in profile["constraint"]["text"]
    assert profile["budget"]["runnable"] > 2 * profile["budget"]["cpu"]
    assert profile["budget"]["cpu"] < 1.05 * profile["wall"]


def test_among_40_idle_workers_only_the_lock_is_named(here):
    profile = here.ask("why", "--", LAB / "contention")
    assert profile["constraint"]["state"] == "lock" and "update_balance" in profile["constraint"]["text"]
    assert under(profile, "update_balance", state="lock") > 0.95 * profile["budget"]["lock"]
    assert under(profile, "await_job", aside="idle") > 35 * profile["wall"]
    assert under(profile, "lab_run", aside="child") > 0.8 * profile["wall"]
    assert profile["use"]["locks"]["utilisation"]["contended"] > 0.6
    assert here.ask("why", "--", LAB / "contention", "--fixed")["constraint"]["state"] != "lock"


def test_fsync_waits_for_the_disk(here):
    # Beside the build, since /tmp is often in memory.
    with tempfile.TemporaryDirectory(dir=PERFCASE.parents[1]) as folder:
        profile = here.at(folder).ask("why", "--duration", "5s", "--", LAB / "fsync", "--operations", 1000)
    if profile["use"]["disk"]["utilisation"]["written"] == 0:
        pytest.skip("the build is on no disk")
    blocked = sum(profile["budget"][state] for state in ("disk", "network", "lock", "sleep", "other"))
    assert under(profile, "commit_record", state="disk") > 0.7 * blocked > 0


def test_sleep_is_blamed_and_not_the_work(here):
    profile = here.ask("why", "--", LAB / "sleep")
    assert profile["constraint"]["state"] == "sleep" and "back_off" in profile["constraint"]["text"]
    assert under(profile, "back_off", state="sleep") > 0.7


def test_false_sharing_is_time_on_the_cpu_and_no_lock(here):
    profile = sampled(here, "--", LAB / "false_sharing", "--threads", min(2, len(os.sched_getaffinity(0))))
    assert profile["functions"][0]["name"] == "count_event"
    assert profile["budget"]["lock"] < 0.05 * profile["total"]


def test_churn_adds_up_in_bytes_and_not_at_the_peak(here):
    profile = here.ask("why", "--heap", "--", LAB / "churn", "--operations", 2_000_000, "--threads", 2)
    assert profile["unit"] == "bytes"
    assert inclusive(profile, "copy_request") == pytest.approx(6e9, rel=0.08)
    assert inclusive(profile, "make_reply") == pytest.approx(2e9, rel=0.12)
    assert profile["heap"]["allocations"] == pytest.approx(4e6, rel=0.1)
    assert profile["heap"]["peak"] < 5e6 and profile["heap"]["growth"] == 0
    assert all(names[-1] != "malloc" for names, _ in stacks(profile))


def test_the_leak_is_live_at_the_end_and_keeps_growing(here):
    profile = here.ask("why", "--heap", "--", LAB / "leak")
    assert inclusive(profile, "remember_session", "live") == pytest.approx(50e6, rel=0.3)
    assert inclusive(profile, "remember_session", "growth") > 0
    assert inclusive(profile, "parse_request", "live") == inclusive(profile, "parse_request", "growth") == 0
    assert "remember_session" in here.run("why", "--heap", "--", LAB / "leak").out.split("Possible leaks")[1]
    cured = here.ask("why", "--heap=exact", "--", LAB / "leak", "--fixed", "--operations", 5000)
    assert inclusive(cured, "remember_session", "live") == cured["heap"]["growth"] == 0
