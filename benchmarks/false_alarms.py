"""How often a command is said to differ from itself: by perfcase, and by tests on hyperfine's samples."""
import argparse
import json
import random
import statistics
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

from scipy import stats

from common import hyperfine_version, perfcase_bench, print_table

# hyperfine spends 3 s on each command, so both tools get the same time.
BUDGET = "6s"
# perfcase's own settings, for a fair row: 2% in each direction, and a margin of 2%.
LEVEL, MARGIN = 0.04, 0.02


def hyperfine_samples(command: str, folder: Path) -> tuple[list[float], list[float]]:
    export = folder / "samples.json"
    subprocess.run(["hyperfine", "-N", "--style", "none", "--export-json", export, command, command],
                   stderr=subprocess.DEVNULL, check=True)
    first, second = json.loads(export.read_text())["results"]
    return first["times"], second["times"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=50)
    trials = parser.parse_args().trials
    verdicts: Counter[str] = Counter()
    welch = ranks = with_margin = 0
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "input").write_text(random.Random(1).randbytes(100_000).hex())
        command = f"gzip -c {folder / 'input'}"
        for _ in range(trials):
            verdicts[perfcase_bench("--budget", BUDGET, command, command)["comparisons"][0]["verdict"]] += 1
            first, second = hyperfine_samples(command, folder)
            rank_p = stats.mannwhitneyu(first, second).pvalue
            change = statistics.median(second) / statistics.median(first) - 1
            welch += stats.ttest_ind(first, second, equal_var=False).pvalue < 0.05
            ranks += rank_p < 0.05
            with_margin += rank_p < LEVEL and abs(change) > MARGIN
    peer = hyperfine_version()
    print_table(["Judge", f"Said to differ, of {trials}"], [
        ["perfcase", f"{verdicts['better'] + verdicts['worse']} "
                     f"({verdicts['same']} `same`, {verdicts['unclear']} `unclear`)"],
        [f"{peer} samples, Welch at 5%", str(welch)],
        [f"{peer} samples, Mann-Whitney at 5%", str(ranks)],
        [f"{peer} samples, Mann-Whitney at 4% and medians over 2% apart", str(with_margin)],
    ])


if __name__ == "__main__":
    main()
