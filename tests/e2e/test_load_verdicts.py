"""Figures and verdicts that a careless generator gets wrong."""
import os
import random
import resource
import signal
import time

import pytest

from cases import processes_of
from conftest import wait_until
from servers import OK, POOL, load, nginx, scripted


def after(seconds):
    return lambda request, connection: time.sleep(seconds() if callable(seconds) else seconds) or OK


def test_a_closed_loops_throughput_does_not_depend_on_where_the_run_ends(here):
    with scripted(after(0.4)) as server:
        document = load(here, server.url, "-c10", "-d", "500ms")
    assert document["throughput"] == pytest.approx(10 / document["mean"], rel=0.15)
    assert document["count"] <= 20


def test_a_straggler_does_not_stretch_the_run(here):
    with scripted(lambda request,
                  _: time.sleep(1.5 * (request.connection == server.requests[0].connection)) or OK) as server:
        document = load(here, server.url, "-c4", "-d", "500ms")
    assert document["throughput"] == pytest.approx(document["count"] / 0.5, rel=0.1)
    assert document["seconds"][-1]["throughput"] < 10


def test_latency_that_varies_is_no_growing_queue(here):
    draw = random.Random(1)
    with scripted(after(lambda: draw.uniform(0.1, 0.5))) as server:
        document = load(here, server.url, "-R100", "-d1")
    assert document["throughput"] == pytest.approx(100)
    assert not any("queue" in each for each in document["warnings"])
    document = load(here, "--start", f"{POOL} --port {{port}} --pool 1 --query-ms 20", "-R70", "-d1")
    assert document["throughput"] < 55 and any("queue grew" in each for each in document["warnings"])


@pytest.mark.parametrize("flags, usual", [((), 10**9), (("-R200",), 10)])
def test_more_failures_never_pass_the_gate(here, flags, usual):
    def answer(request, connection):
        if len(server.requests) % (2 if request.target == "/new" else usual) == 0:
            return OK.replace(b"200", b"500")
        return time.sleep(0.02 if request.target == "/old" else 0.002) or OK

    with scripted(answer) as server:
        document = load(here, f"{server.url}/old", f"{server.url}/new", *flags, "-d", "150ms", "--gate",
                        expect=1)
    assert document["comparisons"][0]["verdict"] in ("unclear", "worse")


def test_too_few_descriptors_are_not_the_services_fault(here):
    with scripted(after(0.3)) as server:
        message = load(here, server.url, "-R100", "-d", "300ms", "--goal", "p99<9s", expect=4,
                       preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (40, 40)))["message"]
    assert "ulimit -n" in message


def test_streams_that_wait_for_their_turn_outlive_the_connection(here):
    with nginx(here.path) as server:
        document = load(here, server.h2c, "--http2", "-c1", "--streams", 900, "-d", "300ms")
    assert document["errors"] == 0 and document["count"] >= 900


def test_redirects_are_pointed_out(here):
    with scripted(lambda request, connection: OK.replace(b"200", b"302")) as server:
        assert any("redirects" in each for each in load(here, server.url, "-d", "100ms")["warnings"])


def test_a_curve_or_a_profile_of_nothing_but_failures_is_invalid(here):
    with scripted(lambda request, connection: OK.replace(b"200", b"500")) as server:
        assert "every request failed" in load(here, server.url, "-R50,100", "-d", "100ms",
                                              expect=4)["message"]
    message = here.ask("why", "--start", f"{POOL} --port {{port}}", "--http2", "--duration", "200ms",
                       "--warmup-time", 0, "--request-timeout", "200ms", expect=4)["message"]
    assert "every request failed" in message


def test_a_service_that_dies_beside_a_process_that_lives(here):
    start = f"sleep 60 & {POOL} --port {{port}} & server=$!; (sleep 1; kill $server) &"
    assert "listen" in load(here, "--start", start, "-R50", "-d2", "--goal", "p50<9s", expect=4)["message"]


def test_a_daemon_ends_when_perfcases_whole_group_is_killed(here):
    process = here.start("load", "--start", f"setsid {POOL} --port {{port}} & touch started", "-R10", "-d30")
    wait_until((here.path / "started").exists)
    os.killpg(process.pid, signal.SIGKILL)
    here.finish(process)
    wait_until(lambda: not processes_of(here), 20)


@pytest.mark.parametrize("header, is_kept", [
    ("Authorization: Bearer hunter2{id}", False), ("Cookie: sid=hunter2 user={id}", False),
    ("X-Token: hunter2-${HOME}", False), ("Referer: /x?token=hunter2", False),
    ("Authorization: Bearer ${HOME}", True), ("Cookie: sid=${HOME}; user={id}", True)])
def test_a_credential_beside_a_placeholder(here, header, is_kept):
    with scripted() as server:
        document = here.ask("open", "api", "--url", f"{server.url}/{{id}};jsessionid=hunter2?hmac=hunter2",
                            "--header",
                            header, "--key", "id=uniform:3", "--duration", "50ms", "--runs", 1)
    assert "hunter2" not in str(document)
    assert (header in document["workloads"][0]["keys"]["header"]) == is_kept
