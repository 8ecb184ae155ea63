"""why accounts for wall time, on and off the CPU, and tells idle threads from those that are held up."""
import pytest

from profiles import inclusive, sampled, target, truth_in, under

STATES = {"in_naps": "sleep", "in_empty_poll": "sleep", "in_read": "network", "in_poll": "network",
          "in_select": "network", "in_epoll": "network", "in_mutex": "lock", "in_grown_frame": "sleep"}


@pytest.mark.parametrize(
    "flags", [("-fomit-frame-pointer",), ("-fno-omit-frame-pointer",), ("-O0",), ("-static",)], ids=" ".join
)
def test_each_wait_has_its_time_its_cause_and_a_whole_stack(here, flags):
    done = here.run("why", "--json", "--", target("waits.c", *flags), "one_by_one")
    profile, truth = done.json, truth_in(done.err)
    assert profile["exit_code"] == 0, "a call was cut short"
    for name, state in STATES.items():
        assert under(profile, "_start", "main", "one_by_one", name) == pytest.approx(truth[name], rel=0.3), (
            name
        )
        assert under(profile, name, state=state) > 0.1, name
    assert profile["total"] == pytest.approx(profile["wall"], rel=0.15)
    assert profile["total"] == pytest.approx(sum(profile["budget"].values()))
    assert profile["total"] == pytest.approx(
        sum(function["self"] for function in profile["functions"]), rel=1e-4
    )
    selves = [function["self"] for function in profile["functions"]]
    assert selves == sorted(selves, reverse=True)


def test_quick_gives_the_same_budget_without_stacks(here):
    profile = here.ask("why", "--quick", "--", target("waits.c"), "one_by_one")
    assert profile["functions"] == [] and profile["probe"]["samples"] == 0
    assert profile["constraint"]["state"] == "network"
    for state, least in {"cpu": 0.19, "sleep": 0.45, "network": 0.6, "lock": 0.12}.items():
        assert profile["budget"][state] > least
    assert profile["budget"]["disk"] < 0.2
    assert list(profile["use"]) == ["cpu", "memory", "disk", "network", "locks"]


def test_a_pool_whose_jobs_queue_for_a_lock_shows_only_the_lock(here):
    profile = here.ask("why", "--", target("pools.c"), "pool_with_lock")
    assert profile["constraint"]["state"] == "lock" and "do_job" in profile["constraint"]["text"]
    assert under(profile, "await_job", state="lock") < 0.1 * under(profile, "do_job", state="lock")
    assert under(profile, "await_job", aside="idle") > 20 * profile["wall"]


@pytest.mark.parametrize("flags", [(), ("--quick",)], ids=["stacks", "quick"])
@pytest.mark.parametrize(
    "scenario, locked",
    [
        ("pool_without_lock", False),
        ("timed_pause", False),
        ("pool_with_lock", True),
        ("semaphore", True),
        ("long_hold", True),
    ],
)
def test_a_lock_is_named_only_where_threads_are_held_up(here, flags, scenario, locked):
    profile = here.ask("why", *flags, "--", target("pools.c"), scenario)
    assert (profile["constraint"]["state"] == "lock") == locked
    assert profile["budget"]["lock"] < 7 * profile["wall"]
    assert profile["total"] > 0.8 * profile["wall"]


def test_a_timed_wait_that_nobody_could_end_is_sleep(here):
    profile = here.ask("why", "--", target("pools.c"), "timed_pause")
    assert under(profile, "timed_pause", state="sleep") > 0.6 * profile["wall"]


def test_parents_and_the_readers_of_a_pipe_are_set_aside(here):
    done = here.run("why", "--save", "p.json", "--", "sh", "-c", "sh -c 'sleep 0.4 | cat; true'; true")
    assert "Set aside:" in done.out and "waiting for a child" in done.out
    profile = here.ask("compare", "p.json", "p.json")["after"]
    assert profile["budget"]["sleep"] > 0.3 and profile["budget"]["other"] < 0.1
    assert profile["aside"]["child"] > 0.6 and profile["aside"]["idle"] > 0.3


def test_children_are_followed_through_exec(here):
    profile = sampled(here, "--", "sh", "-c", f"env {target('stacks.c')} inlining; exec sleep 0.2")
    assert inclusive(profile, "hot") > 0.1 and profile["budget"]["sleep"] > 0.15
    assert {"stacks", "sleep"} <= set(profile["programs"])


def test_a_run_too_short_to_judge_names_no_constraint(here):
    profile = here.ask("why", "--frequency", 1, "--", "true")
    assert profile["constraint"]["state"] is None and "too short" in profile["constraint"]["text"]
