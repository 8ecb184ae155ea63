"""libperfcase beside Google Benchmark: the cost of the loop, and the time to a verdict on a 2% difference.
Then its false alarms on two copies of one function.

Google Benchmark gives no verdict, so its repetitions get the test that its compare.py applies."""
import json
import statistics
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from scipy.stats import mannwhitneyu

from common import PERFCASE, print_table

HERE = Path(__file__).resolve().parent
LIBRARY = Path(PERFCASE).parents[1] / "lib/libperfcase.a"
FLAGS = ["-O2", "-falign-functions=64", "-fno-ipa-icf"]
TRIALS = 20
SLOW_TRIALS = 2
COPIES = ["tiny", "sum", "hash", "branches", "malloc", "format"]


def build_ours(path: Path, shift: int) -> Path:
    subprocess.run(["gcc", *FLAGS, f"-DSHIFT={shift}", f"-I{HERE.parent}/include", "-o", str(path),
                    str(HERE / "micro.c"), str(LIBRARY), "-lm"], check=True)
    return path


def build_theirs(path: Path) -> Path:
    subprocess.run(["g++", *FLAGS, "-o", str(path), str(HERE / "micro_google.cc"), "-lbenchmark", "-pthread"],
                   check=True)
    return path


def run_ours(program: Path, name: str, *flags: str) -> Any:
    return json.loads(subprocess.check_output([str(program), "--json", f"--filter=^{name}$", *flags],
                                              stderr=subprocess.DEVNULL))


def run_theirs(program: Path, name: str, *flags: str) -> list[Any]:
    out = subprocess.check_output([str(program), "--benchmark_format=json", f"--benchmark_filter=^{name}",
                                   *(f"--benchmark_{flag}" for flag in flags)], stderr=subprocess.DEVNULL)
    return [run for run in json.loads(out)["benchmarks"] if run["run_type"] == "iteration"]


def costs(ours: Path, theirs: Path, peer: str) -> None:
    rows = []
    for name, title in [("empty", "An empty loop"), ("pause", "With a pause and a resume")]:
        our_ns, peer_ns = [], []
        for _ in range(TRIALS):
            results = run_ours(ours, name, "--min-time=20ms")
            our_ns.append(1e9 * results["benchmarks"][0]["metrics"]["time"]["median"])
            peer_ns.append(run_theirs(theirs, name, "min_time=0.02")[0]["real_time"])
        rows.append([title, *(f"{statistics.median(each):.3g} ns" for each in (peer_ns, our_ns))])
    print_table(["Cost of an iteration", peer, "libperfcase"], rows)


def our_verdict(program: Path, flags: list[str], name: str) -> str:
    return str(run_ours(program, name, *flags)["comparisons"][0]["verdict"])


def their_verdict(program: Path, flags: list[str], name: str) -> str:
    runs = run_theirs(program, name, *flags)
    first, second = ([run["real_time"] for run in runs if run["run_name"] == f"{name}:{variant}"]
                     for variant in ("first", "second"))
    if mannwhitneyu(first, second).pvalue >= 0.05:
        return "unclear"
    return "worse" if statistics.median(second) > statistics.median(first) else "better"


def tally(verdicts: list[str]) -> str:
    return ", ".join(f"{count} {verdict}" for verdict, count in Counter(verdicts).most_common())


def trials_of(judge: Callable[[str], str], trials: int, with_equal: bool) -> list[str]:
    verdicts, seconds = [], []
    for _ in range(trials):
        began = time.monotonic()
        verdicts.append(judge("slower"))
        seconds.append(time.monotonic() - began)
    equal = tally([judge("equal") for _ in range(trials)]) if with_equal else "not run"
    return [f"{statistics.median(seconds):.2f} s", tally(verdicts), equal]


def verdicts(ours: Path, theirs: Path, peer: str) -> None:
    # A difference of 2% lies on the default margin, where both `same` and `worse` are right.
    margin = ["--margin=1%", "--budget=600ms"]
    tuned = ["repetitions=50", "min_time=0.001", "enable_random_interleaving=true"]
    print_table(["A 2% difference", "Median time", "Verdicts", "Verdicts on equal work"], [
        ["libperfcase, `--margin 1% --budget 600ms`",
         *trials_of(partial(our_verdict, ours, margin), TRIALS, True)],
        ["and `--min-time 0`",
         *trials_of(partial(our_verdict, ours, [*margin, "--min-time=0"]), TRIALS, True)],
        [f"{peer}, 9 repetitions",
         *trials_of(partial(their_verdict, theirs, ["repetitions=9"]), SLOW_TRIALS, False)],
        ["50 repetitions of 1 ms, interleaved",
         *trials_of(partial(their_verdict, theirs, tuned), TRIALS, True)],
    ])


def false_alarms(aligned: Path, shifted: Path) -> None:
    flags = ["--min-time=0", "--budget=150ms"]
    rows = [[name, *(tally([our_verdict(program, flags, f"copies_{name}") for _ in range(trials)])
                     for program, trials in [(aligned, TRIALS), (shifted, TRIALS // 4)])] for name in COPIES]
    print_table(["Two copies of", "Both aligned", "One shifted by 32 no-ops"], rows)


def main() -> None:
    version = subprocess.check_output(["pkg-config", "--modversion", "benchmark"], text=True).strip()
    peer = f"Google Benchmark {version}"
    with tempfile.TemporaryDirectory() as folder:
        ours, theirs = build_ours(Path(folder, "ours"), 0), build_theirs(Path(folder, "theirs"))
        costs(ours, theirs, peer)
        verdicts(ours, theirs, peer)
        false_alarms(ours, build_ours(Path(folder, "shifted"), 32))


if __name__ == "__main__":
    main()
