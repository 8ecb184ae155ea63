"""floor, and the floor of a workload."""
import pytest

from cases import QUICK, status, verify_number


@pytest.mark.parametrize("expression, value, unit", [
    ("2*region-rtt + 3*ssd-read + 1ms", 0.1413, "s"),
    ("1e6 * memory-ref", 0.1, "s"),
    ("2M*memory-ref", 0.2, "s"),
    ("10*memory-read", 0.001, "s"),
    ("2GB*memory-read + dc-rtt", 0.2005, "s"),
    ("memory-read + 1 ms", 0.0011, "s"),
    ("1GB / (100MB/s)", 10, "s"),
    ("2*(1ms+2ms) - 1ms", 0.005, "s"),
    ("max(dc-rtt, 3ms) + min(1s, 1ms)", 0.004, "s"),
    ("50% * 1s/4", 0.125, "s"),
    ("40/10ms", 4000, "1/s"),
    ("2*500/s", 1000, "1/s"),
    ("1/memory-read", 1e10, "bytes/s"),
])
def test_expressions(here, expression, value, unit):
    document = here.ask("floor", expression)
    assert (document["kind"], document["floor"], document["unit"]) == ("floor", pytest.approx(value), unit)
    assert document["distance"] is None
    assert sum(term["value"] for term in document["terms"]) == pytest.approx(value) or unit == "bytes/s"


@pytest.mark.parametrize("measured, distance, reading, words", [
    ("50ms", 0.5, "beyond", "floor is wrong"),
    ("120ms", 1.2, "at-floor", "stop"),
    ("400ms", 4, "worth-chasing", "worth chasing"),
    ("3s", 30, "structural", "structural"),
])
def test_the_distance_gets_a_reading(here, measured, distance, reading, words):
    document = here.ask("floor", "--measured", measured, "100ms")
    assert (document["distance"], document["reading"]) == (pytest.approx(distance), reading)
    assert words in here.run("floor", "--measured", measured, "100ms").out


def test_concurrency_makes_a_floor_of_throughput(here):
    document = here.ask("floor", "--concurrency", 40, "--measured", "1k/s", "10ms")
    assert (document["floor"], document["distance"]) == pytest.approx((4000, 4))


@pytest.mark.parametrize(
    "goal, code",
    [
        ("p99<100ms", 1),
        ("p99<150ms", 0),
        ("time<0.1x", 1),
        ("time<0.5x", 0),
        ("throughput>8/s", 1),
        ("throughput>7", 0),
    ],
)
def test_a_goal_beyond_the_floor_is_impossible(here, goal, code):
    done = here.run("floor", "--measured", "1s", "--concurrency", 1, "--goal", goal, "2*region-rtt",
                    expect=code)
    assert ("impossible without a change of architecture" in done.out) == bool(code)


@pytest.mark.parametrize("arguments, words", [
    (["--goal", "throughput>2000", "1ms"], "--concurrency"), (["--goal", "cpu<1us", "1ms"], "does not bound"),
    (["2*regoin-rtt"], "'region-rtt'"), (["5 msec"], "'ms'"), (["fsync"], "--calibrate"),
    (["2 dc-rtt"], "a *"),
    (["3+1ms"], "one unit"), (["1ms*1ms"], "neither"), (["3"], "neither"), (["1ms/0"], "zero"),
    ([""], "a number"),
    (["1ms-2ms"], "zero"), (["(1ms"], "a )"), (["1ms)"], "')'"), (["(" * 5000], "deep"),
    (["--cost", "a", "1ms"], "NAME=VALUE"), (["--cost", "a=a", "1ms"], "unknown cost"),
    (["--measured", "5MB", "1ms"], "--measured"), (["--measured", "1s"], "no floor"),
    (["--concurrency", "0", "1ms"], "at least 1"), (["--goal", "time<0.5x", "1ms"], "--goal"),
], ids=lambda value: str(value)[:30])
def test_mistakes(here, arguments, words):
    assert words in here.ask("floor", *arguments, expect=2)["message"]


def test_own_costs(here):
    here.write("perfcase.yaml", "costs:\n  query: 2ms\n  page: 3*query\n  dc-rtt: 1ms\n")
    assert here.ask("floor", "page + dc-rtt")["floor"] == pytest.approx(0.007)
    assert here.ask("floor", "--cost", "page=query/2", "page")["floor"] == pytest.approx(0.001)
    here.write("perfcase.yaml", "costs:\n  query: 2 parsecs\n")
    assert "perfcase.yaml:2" in here.ask("floor", "1ms", expect=2)["message"]


def test_calibration_can_be_used_and_kept_and_leaves_nothing(here):
    document = here.ask("floor", "--calibrate", "1000*syscall")
    costs = {cost["name"]: cost for cost in document["costs"] if cost["source"] == "measured"}
    for name in ("memory-ref", "memory-read", "syscall", "fsync", "ssd-read", "loopback-rtt"):
        assert name in costs or any(name in warning for warning in document["warnings"])
    assert document["floor"] == pytest.approx(1000 * costs["syscall"]["value"])
    assert not list(here.path.iterdir())
    here.write("perfcase.yaml",
               "costs:\n" + "".join(f"  {name}: {cost['text']}\n" for name, cost in costs.items()))
    assert here.ask("floor", "1GB*memory-read")["floor"] == pytest.approx(1e9 * costs["memory-read"]["value"],
                                                                          rel=0.01)


def test_a_case_is_held_against_its_floor(repo):
    repo.write("number", "900ms\n")
    repo.write(
        "perfcase.yaml",
        """costs: {query: 2ms}
workloads:
  slow: {run: 'cat number # {n}', read: true, set: {n: 3}, goal: time<20ms,
         floor: '{n}*row', cost: {row: 5*query}}
""",
    )
    (floor,) = repo.ask("open", "slow", *QUICK)["floors"]
    assert (floor["distance"], floor["reading"], floor["impossible"]) == (
        pytest.approx(30), "structural", ["time<20ms"])
    done = repo.run("predict", "slow", "--because", "x", "--expect", "time<0.01x", "--wrong-if", "time>0.5x")
    assert "beyond the floor" in done.err
    document = verify_number(repo, "33ms", expect=1)
    (floor,) = document["floors"]
    assert "at the floor" in document["explanation"] and status(repo)["next"] == "perfcase close slow"
    assert (floor["variant"], floor["reading"]) == ("candidate", "at-floor")
    assert "impossible without a change of architecture" in repo.run("report", "slow").out


def test_a_goal_above_the_floor_is_still_chased_near_it(repo):
    repo.write("number", "300ms\n")
    repo.ask("open", "slow", *QUICK, "--read", "--floor", "100ms", "--goal", "time<115ms", "cat number")
    document = verify_number(repo, "140ms", expect=1)
    assert document["floors"][0]["reading"] == "at-floor" and "still missed" in document["explanation"]
    assert "predict" in status(repo)["next"]


def test_a_floor_is_checked_before_anything_runs(here):
    assert "'dc-rtt'" in here.ask("bench", "--floor", "dc-rt", "touch ran", expect=2)["message"]
    assert not list(here.path.iterdir())
    assert "floor is not used" in here.run("bench", "--runs", 1, "--floor", "5/s", "true").err
