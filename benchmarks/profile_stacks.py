"""The share of samples with a whole stack, and the time from exit to report, beside perf."""
import json
import re
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

from common import print_table
from targets import PERF, line, prepare, why

ROUNDS = 5
# One test for both tools: the stack reaches the start of the program, a thread or the dynamic linker.
ROOT = re.compile(r"__libc_start_main|start_thread|_dl_start|_dl_init")


def our_share(profile: Any) -> float:
    parents, frames = profile["nodes"]["parent"], profile["nodes"]["frame"]
    whole, in_user_code = [False], [False]
    for parent, number in zip(parents[1:], frames[1:]):
        frame = profile["frames"][number]
        whole.append(whole[parent] or bool(ROOT.search(frame["name"])))
        in_user_code.append(in_user_code[parent] or frame["module"] not in (None, "[kernel]"))
    sampled = [each for each in profile["stacks"] if each["state"] == "cpu" and in_user_code[each["node"]]]
    return float(
        sum(each["value"] for each in sampled if whole[each["node"]]) / sum(each["value"] for each in sampled)
    )


def perf_share(folder: Path) -> float:
    script = subprocess.check_output(
        "perf script --no-inline --max-stack 1024 -F ip,sym,dso".split(),
        cwd=folder,
        text=True,
        errors="replace",
        stderr=subprocess.DEVNULL,
    )
    stacks = [stack for stack in script.split("\n\n") if "(/" in stack]
    return sum(bool(ROOT.search(stack)) for stack in stacks) / len(stacks)


def delay(profiler: list[str], command: list[str], then: str, folder: Path) -> float:
    stamped = ["sh", "-c", f"{line(command)}; date +%s.%N > ended"]
    subprocess.run(f"{line(profiler, stamped)} {then}", shell=True, cwd=folder, stdout=subprocess.DEVNULL,
                   stderr=subprocess.DEVNULL, check=True)
    return time.time() - float((folder / "ended").read_text())


def main() -> None:
    shares, delays = [], []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for program, command in prepare(folder).items():
            subprocess.run(
                [*why("--save", "ours.json"), *command], cwd=folder, stdout=subprocess.DEVNULL, check=True
            )
            row = [program]
            for size in ("dwarf", "dwarf,65528"):
                subprocess.run([*PERF, size, *command], cwd=folder, stdout=subprocess.DEVNULL, check=True)
                row.append(f"{perf_share(folder):.2%}")
            shares.append([*row, f"{our_share(json.loads((folder / 'ours.json').read_text())):.2%}"])
            report = "&& perf report --stdio --no-inline -g none"
            pairs = [(delay(why(), command, "", folder), delay([*PERF, "dwarf"], command, report, folder))
                     for _ in range(ROUNDS)]
            ours, theirs = (statistics.median(pair[side] for pair in pairs) for side in (0, 1))
            delays.append(
                [program, f"{1000 * theirs:.0f} ms", f"{1000 * ours:.0f} ms", f"{ours / theirs:.2f}x"]
            )
    print_table(["Whole stacks", "perf, 8 KiB (its default)", "perf, 64 KiB", "perfcase"], shares)
    print_table(["From exit to report", "perf", "perfcase", "Ratio"], delays)


if __name__ == "__main__":
    main()
