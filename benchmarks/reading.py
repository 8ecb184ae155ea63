"""How fast show reads each format that streams, at 10 MB and at 100 MB, and in how much memory.

The peer for profiles is an awk script that only adds up equal stacks."""
import random
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from common import PERFCASE, perfcase_bench, print_table
from targets import line

SAMPLES = Path(__file__).resolve().parents[1] / "tests/data/files"
MB = 10**6
STACKS = 5000
AWK = {
    "folded": '{ n = $NF; $NF = ""; sum[$0] += n } END { for (s in sum) print s sum[s] }',
    "perf-script": '/^\\t/ { s = $2 ";" s; next } /^$/ { sum[s]++; s = "" } '
                   'END { for (s in sum) print s, sum[s] }',
}


def make_stacks(source: random.Random) -> list[list[str]]:
    """Each branches off an earlier one, as calls do."""
    names = [f"project::module_{source.randrange(40)}::function_{number}" for number in range(2000)]
    stacks = [["main"]]
    while len(stacks) < STACKS:
        stem = source.choice(stacks)
        stacks.append(stem[:source.randint(len(stem) // 2 + 1, len(stem))][:30] + source.choices(names, k=8))
    return stacks


def repeated(sample: str, skip: int = 0) -> tuple[str, Callable[[], str]]:
    lines = (SAMPLES / sample).read_text().splitlines(keepends=True)
    body = "".join(lines[skip:])
    return "".join(lines[:skip]), lambda: body


def writers(source: random.Random) -> dict[str, tuple[str, Callable[[], str]]]:
    """For each format: its start, and a maker of records."""
    stacks = make_stacks(source)
    folded = [";".join(stack) for stack in stacks]
    frames = ["".join(f"\t    55d0a1b2c3d4 {name}+0x{len(name):x} (/opt/project/bin/server)\n"
                      for name in reversed(stack)) for stack in stacks]
    return {
        "folded": ("", lambda: f"{source.choice(folded)} {source.randrange(1, 99)}\n"),
        "perf-script": (
            "",
            lambda: f"server 4321 [001] 100.000100: 1001001 cpu-clock:\n{source.choice(frames)}\n",
        ),
        "go": (
            "",
            lambda: (
                f"BenchmarkCase{source.randrange(100)}-8 1000 {source.random() * 999:.1f} ns/op 48 B/op\n"
            ),
        ),
        "numbers": ("", lambda: f"{source.random():.9f}\n"),
        "table": ("name,ms,rows\n", lambda: f"case {source.randrange(100)},{source.random():.6f},1200\n"),
        "jsonl": repeated("jsonl/runs.jsonl"),
        "k6-points": repeated("k6-points/points.ndjson", 1),
        "k6-csv": repeated("k6-csv/points.csv", 1),
        "hlog": repeated("hlog/three.hlog", 3),
        "prometheus": repeated("prometheus/metrics.txt"),
        "gbench-text": repeated("gbench-text/table.txt", 3),
        "jmh-text": repeated("jmh-text/table.txt", 2),
        "bdn-csv": repeated("bdn-csv/report.csv", 1),
        "cargo-bench": repeated("cargo-bench/output.txt"),
        "criterion-text": repeated("criterion-text/output.txt"),
        "catch2": repeated("catch2/console.txt"),
    }


def write(path: Path, size: int, start: str, record: Callable[[], str]) -> None:
    with path.open("w") as file:
        size -= file.write(start)
        while size > 0:
            size -= file.write("".join(record() for _ in range(100)))


def medians(document: Any, metric: str) -> list[float]:
    return [benchmark["metrics"][metric]["median"] for benchmark in document["benchmarks"]]


def main() -> None:
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        small, large = Path(folder, "small"), Path(folder, "large")
        for name, (start, record) in writers(random.Random(1)).items():
            write(small, 10 * MB, start, record)
            write(large, 100 * MB, start, record)
            flags = ["--value", "results.throughput_ops_per_s"] * (name == "jsonl")
            commands = [line([PERFCASE, "show", str(path), *flags]) for path in (small, large)]
            commands += [line(["awk", AWK[name], str(large)])] if name in AWK else []
            document = perfcase_bench("--runs", "9" if name in AWK else "3", *commands)
            times, peaks = medians(document, "time"), medians(document, "rss")
            rows.append([f"`{name}`", f"{100 / times[1]:.0f}", f"{times[1] / times[0]:.1f}x",
                         f"{peaks[0] / 2**20:.0f}, {peaks[1] / 2**20:.0f}",
                         f"{times[1] / times[2]:.2f}x" if name in AWK else ""])
    print_table(["Format", "MB/s", "Time, 100 MB to 10 MB", "Peak MiB at each", "Time, to awk's"], rows)


if __name__ == "__main__":
    main()
