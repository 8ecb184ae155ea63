"""A service as a workload. The lab's pool server sleeps for its queries, so its limits hold anywhere."""

import re
import shlex
import signal

import pytest

from conftest import ROOT, is_alive, wait_until
from servers import NGINX, OK, POOL, load, scripted

START = f"{POOL} --port {{port}}"
BRIEF = ["--duration", "150ms", "--warmup-time", "0"]


def pids(folder):
    return [int(word) for word in folder.read("pids").split()]


def test_each_run_has_a_fresh_service_and_none_is_left(here):
    document = here.ask("bench", "--start", f"sleep 300 & echo $! $$ >> pids; exec {START} --query-ms {{ms}}",
                        "--set", "ms=2,50", "--rate", 60, *BRIEF, "--metric", "p50", "--gate", "--min-time",
                        "0s",
                        "--max-runs", 30, "--check", "kill -0 $(tail -1 pids)", "--prepare",
                        "echo {port} >> ports",
                        expect=1)
    comparison = document["comparisons"][0]
    assert (comparison["metric"], comparison["verdict"]) == ("p50", "worse") and 9 <= comparison["n"] <= 30
    assert set(document["benchmarks"][0]["metrics"]) >= {"p50", "p90", "p99", "throughput", "errors"}
    assert len(set(pids(here))) >= 4 * comparison["n"] and not any(map(is_alive, pids(here)))
    assert len(set(here.read("ports").split())) > 9


def test_two_running_services_are_interleaved_with_the_run_as_the_unit(here):
    with scripted() as server:
        document = load(here, server.url + "/a", server.url + "/b", "-R", 100, "-d", "50ms", "--runs", 6,
                        "--seed", 1)
    order = "".join(request.target[1] for request in server.requests)
    assert len(re.findall("a+|b+", order)) > 6
    assert (document["kind"], document["comparisons"][0]["n"], document["comparisons"][0]["metric"]) == (
        "results", 6, "p99")


def test_a_service_that_only_fails_is_an_invalid_measurement(here):
    with scripted(lambda *_: OK.replace(b"200", b"500")) as server:
        assert "status-5xx" in here.ask("bench", "--url", server.url, *BRIEF, expect=4)["message"]


def test_ready_may_be_a_path_a_url_or_a_command(here):
    def answer(request, connection):
        is_ready = sum(each.target == "/up" for each in server.requests) >= 3
        return OK if is_ready else OK.replace(b"200", b"503")

    for form in ("/up", "{url}/up"):
        with scripted(answer) as server:
            assert load(here, server.url, "--ready", form.format(url=server.url), *BRIEF)["errors"] == 0
            assert [each.target for each in server.requests[:4]] == ["/up"] * 3 + ["/"]
    load(here, "--start", f"(sleep 0.3; touch up-$PORT) & exec {POOL} --port $PORT", "--ready",
         "test -e up-{port}",
         "--check", "test -e up-{port}", *BRIEF)


def test_a_daemon_is_followed_and_stopped(here):
    here.write("model.conf", NGINX.format(mode="daemon on; master_process off;", port="PORT",
                                          listen="listen 127.0.0.1:PORT;"))
    document = load(here, "--prepare", "sed s/PORT/{port}/ model.conf > nginx.conf", "--check",
                    "cp nginx.pid pids",
                    "--start", f"{ROOT}/scripts/nginx -p {here.path} -e error.log -c nginx.conf", *BRIEF)
    assert document["errors"] == 0 and not is_alive(pids(here)[0])


@pytest.mark.parametrize("start, flags, parts", [
    ("echo no config {port}; exit 3", [], ["exited with status 3", "no config"]),
    ("echo done {port} >&2", [], ["status 0", "go on running", "done"]),
    ("echo loading {port}; sleep 300", ["--timeout", "300ms"],
     ["not ready after", "nothing listens", "loading"]),
    (f"echo up; exec {START}", ["--timeout", "2s", "--ready", "false"],
     ["not ready after", "ready command", "up"]),
    (f"echo dying; timeout -s KILL 1 {START}", ["--duration", 60], ["the service", "dying"]),
    ("no-such-server {port}", [], ["not found"]),
    (START, ["--check", "false", *BRIEF], ["the check"]),
])
def test_a_service_that_dies_or_never_gets_ready(here, start, flags, parts):
    message = here.ask("bench", "--start", start, *flags, expect=4)["message"].partition(", run 1")[2]
    assert all(part in message for part in parts), message


def test_a_stranger_on_the_port_is_not_measured(here):
    with scripted() as server:
        assert "already" in load(here, "--start", "sleep 300", server.url, expect=4)["message"]
        assert not server.requests


@pytest.mark.parametrize("flags, part", [(["--rate", 5, "true"], "--url"), (["--start", "true"], "{port}"),
                                         (["--start", START, "--read"], "a command"),
                                         (["--start", START, "--rate", "1,2"], "--set")])
def test_wrong_usage(here, flags, part):
    assert part in here.run("bench", *flags, expect=2).err


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_nothing_outlives_perfcase(here, ending):
    process = here.start("load", "-d", 60, "--start",
                         f"trap '' TERM; setsid sleep 300 & echo $! $$ > new; mv new pids; exec {START}")
    wait_until((here.path / "pids").exists)
    process.send_signal(ending)
    here.finish(process)
    wait_until(lambda: not any(map(is_alive, pids(here))))


def test_the_curve_names_the_knee(here):
    # Two connections and queries of 20 ms serve under 100 a second.
    document = load(here, "--start", f"{START} --pool 2 --query-ms 20", "--rate", "200,20,50", "-d", "0.8",
                    "--warmup-time", 0)
    assert [each["variant"] for each in document["benchmarks"]] == ["20/s", "50/s", "200/s"]
    assert document["knee"] == 50 and document["benchmarks"][2]["metrics"]["throughput"]["median"] < 101


def test_find_rate(here):
    flags = ["--start", f"{START} --pool 2 --query-ms 20", "--find-rate", "-R", 60, "-d", "0.5",
             "--warmup-time", 0]
    document = load(here, *flags, "--goal", "p90<150ms")
    assert 50 <= document["rate"] < document["missed_at"] <= 125 and document["goal"] == "met"
    assert load(here, *flags, "--goal", "p90<10ms", expect=1)["rate"] is None


def test_shedding_load_is_no_gain(repo):
    def answer(request, connection):
        sheds = request.target == "/1" and len(server.requests) % 5 == 0
        return OK.replace(b"200", b"503") if sheds else OK

    with scripted(answer) as server:
        repo.run("open", "shed", "--url", server.url + "/{shed}", "--set", "shed=0", "--rate", 200,
                 "--runs", 1, "--duration", "50ms", "--metric", "throughput", "--margin", "90%")
        document = repo.ask("verify", "shed", "--set", "shed=1", "--runs", 16, expect=1)
    assert (document["advice"], document["reason"]) == ("revert", "more requests fail than with the baseline")


def test_the_tutorial(repo):
    """Its commands as they stand there, but for shorter runs."""
    (repo.path / "pool").symlink_to(POOL)
    lines = re.findall(r"^\$ perfcase ((?:.*\\\n)*.*)", (ROOT / "docs/tutorial.md").read_text(), re.MULTILINE)
    opening, why, predict, verify = (shlex.split(line.replace("\\\n", "")) for line in lines)
    quick = ["--duration", "400ms"]
    assert repo.ask(*opening, *quick, "--warmup-time", "100ms")["reproduces"] is True
    constraint = repo.ask(*why, "--duration", "2s")["constraint"]
    assert constraint["state"] == "lock" and "pool_acquire" in constraint["text"]
    repo.ask(*predict)
    document = repo.ask(*verify, "--budget", "100s")
    assert (document["hypothesis"], document["goal"], document["advice"]) == ("supported", "met", "stop")


def test_a_service_in_perfcase_yaml(here):
    example = re.search(r"```yaml\n(workloads.*?)```", (ROOT / "docs/services.md").read_text(), re.DOTALL)
    here.write("perfcase.yaml", example.group(1))
    (here.path / "server").symlink_to(POOL)
    here.write("Makefile", "server:\n")
    done = here.run("load", "--json", "--workload", "api", *BRIEF, env={"TOKEN": "t"}, expect=None)
    assert done.code in (0, 1, 4) and (done.code == 4) == ("generator" in done.err)
    assert done.code == 4 or (done.json["count"], len(done.json["conditions"])) == (30, 2)
