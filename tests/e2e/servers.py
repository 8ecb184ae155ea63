"""Servers on loopback for the tests of load: real nginx, and a scripted one for what nginx would never do."""
import socket
import socketserver
import struct
import subprocess
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from conftest import PERFCASE, ROOT, wait_until

POOL = PERFCASE.parents[1] / "lab/pool"
OK = b"HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok"


def free_port(given=set()):
    """The kernel may hand out a port again as soon as it is closed."""
    while True:
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            if (port := probe.getsockname()[1]) not in given:
                given.add(port)
                return port


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def load(folder, *args, **options):
    """A machine that holds the generator up makes a run invalid, and rightly so."""
    expect = options.pop("expect", 0)
    for _ in range(4):
        done = folder.run("load", "--json", *args, expect=None, **options)
        if "the generator was itself the limit" not in done.out:
            break
    assert done.code == expect, done.out + done.err
    return done.json


@dataclass
class Request:
    method: str
    target: str
    headers: dict
    body: bytes
    connection: int


class Scripted(socketserver.ThreadingTCPServer):
    """answer(request, connection) gives the bytes of the reply, or None if it is done and is to close."""

    daemon_threads = True
    request_queue_size = 512

    def __init__(self, answer):
        super().__init__(("127.0.0.1", 0), None)
        self.answer, self.requests = answer, []
        self.url = f"http://127.0.0.1:{self.server_address[1]}"

    def finish_request(self, connection, address):
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        with suppress(OSError), connection.makefile("rb") as stream:
            while line := stream.readline():
                headers = dict(each.decode().rstrip("\r\n").split(": ", 1)
                               for each in iter(stream.readline, b"\r\n"))
                request = Request(*line.decode().split(" ")[:2], headers,
                                  stream.read(int(headers.get("Content-Length", 0))), address[1])
                self.requests.append(request)
                if (reply := self.answer(request, connection)) is None:
                    return
                connection.sendall(reply)

    def shutdown_request(self, connection):
        connection.close()


@contextmanager
def scripted(answer=lambda request, connection: OK[:-2] if request.method == "HEAD" else OK):
    with Scripted(answer) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def then_close(reply):
    return lambda request, connection: connection.sendall(reply)


def reset(request, connection):
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))


NGINX = """{mode} pid nginx.pid; events {{ worker_connections 900; }}
http {{
    client_body_temp_path tmp; proxy_temp_path tmp; fastcgi_temp_path tmp;
    uwsgi_temp_path tmp; scgi_temp_path tmp;
    log_format brief '$server_protocol $request_method $request_uri $http_host $content_length $http_x_test';
    access_log access.log brief; client_max_body_size 0; keepalive_requests 100;
    server {{
        {listen}
        location = /missing {{ return 404; }}
        location = /big {{ alias big; }}
        location = /slow {{ alias big; limit_rate 1; }}
        location = /upload {{ proxy_pass http://127.0.0.1:{port}/; }}
        location / {{ return 200 ok; }}
    }}
}}"""


@dataclass
class Nginx:
    process: subprocess.Popen
    http: str
    h2c: str
    https: str
    https_only_http1: str
    certificate: str
    log: object


@contextmanager
def nginx(folder):
    subprocess.run(["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256",
                    "-nodes", "-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost",
                    "-keyout", "key.pem", "-out", "cert.pem"], cwd=folder, check=True,
                   stderr=subprocess.DEVNULL)
    ports = [free_port() for _ in range(4)]
    kinds = ["", "http2", "ssl http2", "ssl"]
    listen = "".join(f"listen 127.0.0.1:{port} {kind};" for port, kind in zip(ports, kinds))
    (folder / "big").write_bytes(b"x" * 3_000_000)
    (folder / "nginx.conf").write_text(NGINX.format(
        mode="daemon off; master_process off;", port=ports[0],
        listen=listen + "ssl_certificate cert.pem; ssl_certificate_key key.pem;"))
    with subprocess.Popen([ROOT / "scripts/nginx", "-p", folder, "-e", "error.log", "-c",
                           "nginx.conf"]) as process:
        try:
            wait_until(lambda: process.poll() is None and is_listening(ports[-1]))
            yield Nginx(process, *(f"{start}:{port}" for start, port in zip(
                ["http://127.0.0.1"] * 2 + ["https://localhost"] * 2, ports)), str(folder / "cert.pem"),
                folder / "access.log")
        finally:
            process.kill()
