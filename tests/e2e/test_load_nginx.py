"""load against real nginx: the protocols, TLS, and the truth about a stall."""
import signal
import threading

import pytest

from conftest import wait_until
from servers import load, nginx


@pytest.fixture
def server(tmp_path_factory):
    with nginx(tmp_path_factory.mktemp("nginx")) as running:
        yield running


def ways(server):
    trust = ["--cacert", server.certificate]
    return {"http": [server.http], "https": [server.https, *trust],
            "h2c": [server.h2c, "--http2", "--streams", 7],
            "h2": [server.https, "--http2", "--streams", 7, *trust]}


WAYS = pytest.mark.parametrize("way", ["http", "https", "h2c", "h2"])


@WAYS
def test_every_request_arrives_once_though_connections_are_retired(here, server, way):
    url, *flags = ways(server)[way]
    document = load(here, url + "/a?b=c d", *flags, "-c", 4, "-t", 2, "-d", "0.3", "-H", "X-Test: yes", "-H",
                    "Host: h")
    assert (document["errors"], document["protocol"]) == (0, "HTTP/2" if "2" in way else "HTTP/1.1")
    assert document["count"] > 100 * 4
    expected = [f"HTTP/{'2.0' if '2' in way else '1.1'} GET /a?b=c%20d h - yes"] * document["count"]
    wait_until(lambda: len(server.log.read_text().splitlines()) >= len(expected))
    assert server.log.read_text().splitlines() == expected


@WAYS
def test_large_bodies_both_ways_and_head(here, server, way):
    url, *flags = ways(server)[way]
    flags += ["--rate", 20, "-d", "0.2"]
    assert 4 * 3e6 < load(here, url + "/big", *flags)["bytes"] < 4 * 3.1e6
    head = load(here, url + "/big", *flags, "--method", "HEAD")
    assert head["errors"] == 0 and head["bytes"] < 1e5
    here.write("body", "y" * 5_000_000)
    assert load(here, url + "/upload", *flags, "--body-file", "body")["errors"] == 0
    assert " 5000000 " in server.log.read_text()


@WAYS
def test_statuses_and_time_outs(here, server, way):
    url, *flags = ways(server)[way]
    flags += ["--rate", 50, "-d", "0.2"]
    assert load(here, url + "/missing", *flags)["failures"] == {"status-4xx": 10}
    assert load(here, url + "/slow", *flags, "--timeout", "200ms")["failures"] == {"timeout": 10}


def test_certificates_are_verified_by_default(here, server):
    message = load(here, server.https, "-d", "0.1", expect=4)["message"]
    assert "(certificate)" in message and "self-signed" in message and "--cacert" in message
    by_address = server.https.replace("localhost", "127.0.0.1")
    assert "mismatch" in load(here, by_address, "--cacert", server.certificate, "-d", "0.1",
                              expect=4)["message"]
    assert load(here, by_address, "--insecure", "-d", "0.1")["errors"] == 0
    assert "PEM" in load(here, server.https, "--cacert", "none", expect=2)["message"]


def test_the_wrong_protocol_is_named(here, server):
    assert "HTTP/2" in load(here, server.https_only_http1, "-k", "--http2", expect=4)["message"]
    assert "(tls)" in load(here, server.http.replace("http", "https"), "-k", expect=4)["message"]
    for url, flags in [(server.h2c, []), (server.http, ["--http2"])]:
        document = load(here, url, *flags, "--rate", 50, "-d", "0.2")
        assert document["errors"] == document["count"] == 10


def stall(server, seconds):
    wait_until(lambda: server.log.stat().st_size > 5000)
    server.process.send_signal(signal.SIGSTOP)
    threading.Event().wait(seconds)
    server.process.send_signal(signal.SIGCONT)


def test_a_stall_is_felt_by_every_request_that_was_due(here, server):
    threading.Thread(target=stall, args=[server, 1]).start()
    document = load(here, server.http, "-R", 500, "-c", 2, "-d", 3, "--goal", "p90<100ms", expect=1)
    # A third of the requests were due during it, and waited for what was left of it.
    assert document["p99"] > 0.9 and document["p90"] > 0.6
    assert (document["count"], document["errors"], document["goal"]) == (1500, 0, "missed")
    assert document["late"] > 450 and max(second["max"] or 0
                                          for second in document["seconds"]) == document["max"]


def test_a_closed_loop_says_what_it_cannot_prove(here, server):
    document = load(here, server.http, "-d", "0.1", "--goal", "p99<20s")
    assert (document["loop"], document["rate"], document["connections"]) == ("closed", None, 10)
    assert any("cannot prove an SLO" in warning for warning in document["warnings"])


def test_a_generator_that_is_held_up_gives_no_timing(here, server):
    process = here.start("load", "--json", server.http, "-R", 500, "-d", 2)
    wait_until(lambda: server.log.stat().st_size > 1000)
    process.send_signal(signal.SIGSTOP)
    threading.Event().wait(0.8)
    process.send_signal(signal.SIGCONT)
    assert "the generator was itself the limit" in here.finish(process, 4).json["message"]


def test_ctrl_c_reports_what_was_measured_and_meets_no_goal(here, server):
    process = here.start("load", "--json", server.http, "-R", 500, "-d", 60, "--goal", "p99<20s")
    wait_until(lambda: server.log.stat().st_size > 1000)
    process.send_signal(signal.SIGINT)
    document = here.finish(process, 130).json
    assert (document["interrupted"], document["goal"]) == (True, "unclear") and document["count"] > 10
