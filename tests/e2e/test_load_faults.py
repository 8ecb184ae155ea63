"""Servers that misbehave, and what each request then counts as."""
import itertools
import resource
import threading

import pytest

from servers import OK, free_port, load, reset, scripted, then_close

TEN = ["--rate", 50, "--duration", "200ms"]
HEAD = b"HTTP/1.1 200 OK\r\n"
CHUNKED = HEAD + b"Transfer-Encoding: chunked\r\n\r\n"


def trickle(reply):
    def answer(request, connection):
        for byte in reply[:-1]:
            connection.sendall(bytes([byte]))
        return reply[-1:]
    return answer


def endless(start, piece):
    def answer(request, connection):
        connection.sendall(start)
        while True:
            connection.sendall(piece)
            threading.Event().wait(0.001)
    return answer


@pytest.mark.parametrize("answer", [
    trickle(OK),
    trickle(CHUNKED + b"2;x=y\r\nok\r\nA\r\n0123456789\r\n0\r\nTrailer: 1\r\n\r\n"),
    trickle(b"HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 103 Early Hints\r\nContent-Length: 9\r\n\r\n" + OK),
    trickle(b"HTTP/1.1 204\nContent-Length: 5\n\n"),
    trickle(b"HTTP/1.1 304 Not Modified\r\nTransfer-Encoding: chunked\r\n\r\n"),
    trickle(b"HTTP/1.0 302 Found\r\nconnection: Keep-Alive\r\ncontent-length:0 \r\n\r\n"),
    lambda *_: HEAD + b"X: " + b"y" * 200_000 + b"\r\n" + OK[len(HEAD):],
], ids=["length", "chunked", "1xx", "204", "304", "1.0", "large-header"])
def test_sound_replies_keep_their_connection(here, answer):
    with scripted(answer) as server:
        document = load(here, server.url, *TEN, "-c", 1)
        assert (document["count"], document["failures"]) == (10, {})
        assert len({request.connection for request in server.requests[-10:]}) == 1


@pytest.mark.parametrize("reply", [HEAD + b"Connection: close\r\nContent-Length: 2\r\n\r\nok",
                                   HEAD + b"\r\nto the end",
                                   b"HTTP/1.0 200 OK\r\nContent-Length: 0\r\n\r\n"])
def test_a_reply_may_end_its_connection(here, reply):
    with scripted(then_close(reply)) as server:
        document = load(here, server.url, "-c", 2, "-d", "200ms")
        assert document["count"] == len(server.requests) > 2 and document["failures"] == {}


@pytest.mark.parametrize("answer, kind", [
    (reset, "reset"),
    (then_close(b""), "closed"),
    (then_close(b"HTTP/1.1 20"), "truncated"),
    (then_close(OK[:-1]), "truncated"),
    (then_close(CHUNKED + b"2\r\nok\r\n"), "truncated"),
    (lambda *_: b"SSH-2.0", "malformed"),
    (lambda *_: OK + b"more", "malformed"),
    (lambda *_: HEAD + b"Content-Length: -1\r\n\r\n", "malformed"),
    (lambda *_: HEAD + b"Content-Length: 1\r\nContent-Length: 2\r\n\r\nok", "malformed"),
    (lambda *_: CHUNKED + b"2\r\nokay\r\n", "malformed"),
    (endless(HEAD + b"X: ", b"y" * 65536), "oversize"),
    (endless(b"", b"HTTP/1.1 100 Continue\r\n\r\n" * 2000), "oversize"),
    (endless(CHUNKED, b"2\r\nok\r\n"), "timeout"),
    (lambda *_: b"", "timeout"),
    (lambda *_: OK.replace(b"200", b"429"), "status-4xx"),
    (lambda *_: OK.replace(b"200", b"503"), "status-5xx"),
])
def test_each_failure_is_counted_by_its_kind(here, answer, kind):
    with scripted(answer) as server:
        document = load(here, server.url, *TEN, "--timeout", "400ms" if kind == "timeout" else "20s",
                        "--goal", "p50<1m", expect=1)
    assert (document["failures"], document["errors"], document["throughput"]) == ({kind: 10}, 10, 0)
    assert document["timeouts"] == (10 if kind == "timeout" else 0)


def test_a_fast_error_is_never_a_fast_request(here):
    turns = itertools.cycle([OK] * 9 + [OK.replace(b"200", b"500")])
    with scripted(lambda *_: next(turns)) as server:
        flags = [server.url, "--rate", 100, "-d", "0.5"]
        document = load(here, *flags, "--goal", "p50<20s", "--goal", "p99<20s", "--goal", "errors<5%",
                        expect=1)
        assert [each["decision"] for each in document["conditions"]] == ["holds", "fails", "fails"]
        assert document["p99"] >= 30 > document["p50"]
        assert "5 failed (10%): 5 status-5xx" in here.run("load", *flags, expect=None).out


def test_what_never_finds_a_connection_is_unsent(here):
    with scripted(lambda *_: threading.Event().wait(0.2) or OK) as server:
        document = load(here, server.url, "--rate", 100, "-d", "0.5", "-c", 1, "--goal", "p50<20s", expect=1)
    assert document["count"] == 50 and document["unsent"] == document["errors"] >= 42


def test_a_server_that_goes_away_refuses_the_rest(here):
    def answer(request, connection):
        threading.Thread(target=lambda: (server.shutdown(), server.socket.close())).start()
        connection.sendall(HEAD + b"\r\n")

    with scripted(answer) as server:
        document = load(here, server.url, "--rate", 20, "-d", 1)
    assert document["failures"]["refused"] >= 5 and document["count"] == 20


def test_nothing_listens(here):
    assert "(refused)" in load(here, f"http://127.0.0.1:{free_port()}/", "-d", 60, expect=4)["message"]


def test_too_few_descriptors(here):
    def limit(soft, hard):
        return lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (soft, hard))

    with scripted() as server:
        assert "ulimit -n 134" in load(here, server.url, "-c", 100, expect=2,
                                       preexec_fn=limit(64, 64))["message"]
        assert load(here, server.url, "-c", 100, *TEN, preexec_fn=limit(64, 200))["connections"] == 100
        assert load(here, server.url, *TEN, preexec_fn=limit(64, 64))["errors"] == 0


@pytest.mark.parametrize("flags, part", [
    (["-s", "post.lua"], "--replay"), (["-d", "soon"], "--duration"), (["-d", "0"], "too short"),
    (["-c", "1.5"], "whole"), (["-c", 1, "-t", 2], "more threads"), (["-R", "-5"], "above zero"),
    (["-R", "1,000"], "thousands"), (["--streams", 2], "--http2"), (["--arrivals", "poisson"], "--rate"),
    (["-H", "no colon"], "Accept: text/html"), (["-H", "A: b\r\nC: d"], "line break"),
    (["-H", "Content-Length: 1"], "body"), (["-X", "GET / HTTP/1.1\r\n"], "method"),
    (["--find-rate"], "--goal"),
    (["--goal", "p99<0.5x"], "one variant"), (["--goal", "time<1s"], "p99"), (["--shard", "3/2"], "K/N"),
    (["--start-at", "2001-01-01T00:00:00Z"], "passed"), (["--start-at", "2999-01-01T00:00:00"], "zone"),
    (["--key", "id=zipf:9"], "{id}"), (["--key", "id=normal:9"], "uniform:1000"),
    (["--replay", "none"], "none"),
    (["--save", "a.csv"], ".hlog"), (["-R", "1,2", "--save", "a.hlog"], ".csv"),
    (["-H", "A: ${UNSET}"], "UNSET"),
])
def test_wrong_usage_sends_nothing(here, flags, part):
    with scripted() as server:
        assert part in load(here, server.url, *flags, expect=2)["message"]
        assert not server.requests


@pytest.mark.parametrize("url, part", [("ftp://127.0.0.1/", "scheme"), ("http://127.0.0.1:99999/", "port"),
                                       ("http://127.0.0.1:{port}/", "--start"), ("http:///a", "host")])
def test_bad_urls(here, url, part):
    assert part in load(here, url, expect=2)["message"]
