"""How much each profiler slows its target.

A noisy machine changes speed by more than is to be measured. So two copies of the target, one of them
profiled, take turns on one CPU every few milliseconds. Each pair of processes gives one ratio."""
import math
import os
import random
import statistics
import subprocess
import tempfile
from contextlib import ExitStack

from scipy import stats

from common import print_table
from targets import PERF, PYTHON, why

PAIRS = 16
TARGET = """import json, os, sys, time
os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
with open(sys.argv[1] + ".go") as go, open(sys.argv[1] + ".done", "w") as done:
    while go.readline():
        start = time.monotonic()
        for _ in range(60):
            json.loads(json.dumps([{"key": str(i)} for i in range(200)]))
        print(time.monotonic() - start, file=done, flush=True)
"""


def ratio_of_one_pair(profiler: list[str], laps: int, variables: dict[str, str]) -> float:
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        ends = []
        for name in ("plain", "profiled"):
            prefix = profiler if name == "profiled" else []
            path = f"{folder}/{name}"
            os.mkfifo(path + ".go")
            os.mkfifo(path + ".done")
            stack.enter_context(subprocess.Popen(
                [*prefix, PYTHON, "-c", TARGET, path], cwd=folder, env={**os.environ, **variables},
                stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL))
            ends.append((stack.enter_context(open(path + ".go", "w", buffering=1)),
                         stack.enter_context(open(path + ".done"))))
        ratios = []
        for _ in range(laps):
            seconds = [0.0, 0.0]
            for side in random.sample([0, 1], 2):
                print(file=ends[side][0])
                seconds[side] = float(ends[side][1].readline())
            ratios.append(seconds[1] / seconds[0])
    return statistics.median(ratios[laps // 5:])


def measure(title: str, profilers: dict[str, tuple[list[str], int]], **variables: str) -> None:
    rows = []
    for name, (profiler, laps) in profilers.items():
        logs = [math.log(ratio_of_one_pair(profiler, laps, {"PYTHONHASHSEED": "0", **variables}))
                for _ in range(PAIRS)]
        ends = stats.t.interval(0.95, PAIRS - 1, statistics.mean(logs), stats.sem(logs))
        rows.append([name, "{:.3f}x [{:.3f}, {:.3f}]".format(*map(math.exp, (statistics.mean(logs), *ends)))])
    print_table([title, "The program takes"], rows)


def main() -> None:
    measure("Time, at 999 Hz", {"perf, with no stacks": (PERF[:-1], 60),
                                "perf, with 64 KiB of stack": ([*PERF, "dwarf,65528"], 40),
                                "perfcase why": (why(), 60)})
    measure("Heap", {"heaptrack": (["heaptrack", "-o", "heap"], 5),
                     "perfcase why --heap": (why("--heap"), 60),
                     "perfcase why --heap=exact": (why("--heap=exact"), 5)}, PYTHONMALLOC="malloc")


if __name__ == "__main__":
    main()
