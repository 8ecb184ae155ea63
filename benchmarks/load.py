"""load beside wrk and h2load, each on one CPU with nginx on another: what a request costs, how late it is
sent, and the memory for many connections and long runs."""
import json
import os
import random
import re
import resource
import socket
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from common import PERFCASE, perfcase_bench, print_table
from targets import line

NGINX = Path(__file__).resolve().parents[1] / "scripts/nginx"
ROUNDS = 21
CLIENT, SERVER = (["taskset", "-c", str(pick(os.sched_getaffinity(0)))] for pick in (min, max))
CONFIGURATION = """daemon off; master_process off; pid nginx.pid; events {{ worker_connections 12000; }}
http {{
    client_body_temp_path tmp; proxy_temp_path tmp; fastcgi_temp_path tmp;
    uwsgi_temp_path tmp; scgi_temp_path tmp;
    access_log off; keepalive_requests 1000000000; ssl_certificate cert.pem; ssl_certificate_key key.pem;
    server {{ listen 127.0.0.1:{} backlog=4096; listen 127.0.0.1:{} ssl; listen 127.0.0.1:{} http2;
             return 200 ok; }}
}}"""


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


@contextmanager
def nginx() -> Iterator[list[str]]:
    """Gives its URLs for HTTP/1.1, HTTPS and HTTP/2."""
    ports = [free_port() for _ in range(3)]
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(
            "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=x -keyout key.pem -out cert.pem".split(),
            cwd=folder,
            check=True,
            stderr=subprocess.DEVNULL,
        )
        Path(folder, "nginx.conf").write_text(CONFIGURATION.format(*ports))
        with subprocess.Popen([*SERVER, str(NGINX), "-p", folder, "-e", "error.log", "-c",
                               "nginx.conf"]) as server:
            try:
                while not Path(folder, "nginx.pid").exists() and server.poll() is None:
                    time.sleep(0.05)
                yield [f"{scheme}://127.0.0.1:{port}/"
                       for scheme, port in zip(["http", "https", "http"], ports)]
            finally:
                server.kill()


def ours(*flags: str) -> list[str]:
    return [*CLIENT, PERFCASE, "load", "--json", "--insecure", *flags]


def ask(*flags: str) -> Any:
    return json.loads(subprocess.check_output(ours(*flags)))


def requests_per_cpu_second(command: list[str]) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    out = subprocess.check_output(command, text=True, stderr=subprocess.DEVNULL)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    (count,) = re.findall(r'(?:\n  "count": |\n +(?=\d+ requests in)|done, )(\d+)', out)
    return int(count) / (after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)


def cost(title: str, own: list[str], peer: list[str]) -> list[str]:
    commands, rounds = [ours("-d2", *own), [*CLIENT, *peer]], []
    for _ in range(ROUNDS):
        rates = {side: requests_per_cpu_second(commands[side]) for side in random.sample([0, 1], 2)}
        rounds.append((rates[0], rates[1]))
    ratios = sorted(mine / theirs for mine, theirs in rounds)
    mine, theirs = (statistics.median(side) / 1000 for side in zip(*rounds))
    return [title, f"{peer[0]} {theirs:.0f}k", f"{mine:.0f}k",
            f"{ratios[ROUNDS // 2]:.2f}x [{ratios[5]:.2f}, {ratios[-6]:.2f}]"]


def peak(command: list[str]) -> float:
    return float(perfcase_bench("--runs", "1",
                                line(command))["benchmarks"][0]["metrics"]["rss"]["median"]) / 2**20


def main() -> None:
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    with nginx() as (http, https, http2):
        print_table(["Requests per CPU-second", "Peer", "perfcase", "Ratio"], [
            cost("HTTP/1.1", ["-c40", http], ["wrk", "-t1", "-c40", "-d2", http]),
            cost("HTTPS", ["-c40", https], ["wrk", "-t1", "-c40", "-d2", https]),
            cost("HTTP/2", ["-c4", "--http2", "--streams", "10", http2],
                 ["h2load", "-c4", "-m10", "-D2", http2]),
        ])
        runs = [ask("-R10k", "-d2", http)["generator"] for _ in range(ROUNDS)]
        lags = sorted(1e6 * run["lag_p99"] for run in runs)
        print_table(["At 10,000 a second", "Median of the runs", "Range"], [
            ["Lag at p99", f"{lags[ROUNDS // 2]:.0f} µs", f"{lags[0]:.0f} to {lags[-1]:.0f}"],
            ["CPU", f"{statistics.median(run['cpu'] for run in runs) / 2:.0%}", ""]])
        many = ask("-c10k", "-R10k", "-d3", http)
        print(
            f"{many['connections']} connections held; {many['errors']} of {many['count']} requests failed.\n"
        )
        rows = []
        for connections, seconds in [(40, 3), (40, 30), (10000, 3)]:
            flags = [f"-c{connections}", f"-d{seconds}", http]
            theirs, mine = peak([*CLIENT, "wrk", "-t1", *flags]), peak(ours(*flags))
            rows.append([f"{connections:,} connections, {seconds} s", f"{theirs:.1f} MiB", f"{mine:.1f} MiB",
                         f"{mine / theirs:.2f}x"])
        print_table(["Peak memory", "wrk", "perfcase", "Ratio"], rows)


if __name__ == "__main__":
    main()
