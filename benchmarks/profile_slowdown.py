"""How much each profiler slows its target. A perfcase bench interleaves the variants."""
import argparse
import os
import tempfile
from pathlib import Path

from common import perfcase_bench, print_table
from targets import PERF, PYTHON, line, prepare, why


def measure(title: str, command: list[str], profilers: dict[str, list[str]], rounds: int) -> None:
    results = perfcase_bench("--runs", str(rounds), "--read-file", "lap", line(command),
                             *(line(profiler, command) for profiler in profilers.values()))
    judged = [each for each in results["comparisons"] if each["metric"] == "value"]
    print_table([title, "The program takes"], [
        [name, "{:.3f}x [{:.3f}, {:.3f}]".format(*(1 + each[key] for key in ("change", "low", "high")))]
        for name, each in zip(profilers, judged)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=120)
    rounds = parser.parse_args().rounds
    laps = [PYTHON, "laps.py", "0.15"]
    with tempfile.TemporaryDirectory() as name:
        prepare(Path(name))
        os.chdir(name)
        measure(
            "Time, at 999 Hz",
            laps,
            {
                "perf, with 64 KiB of stack": [*PERF, "dwarf,65528"],
                "perfcase why": why(),
                "perfcase why --quick": why("--quick"),
            },
            rounds,
        )
        os.environ["PYTHONMALLOC"] = "malloc"
        measure("Heap", laps, {"heaptrack": ["heaptrack", "-o", "heap"], "perfcase why --heap": why("--heap"),
                               "perfcase why --heap=exact": why("--heap=exact")}, rounds // 2)


if __name__ == "__main__":
    main()
