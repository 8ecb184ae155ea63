"""Peak memory against the number of runs, for perfcase and hyperfine, each saving its JSON."""
import argparse
import shlex
import subprocess
import tempfile
from pathlib import Path

from common import PERFCASE, hyperfine_version, perfcase_bench, print_table

MIB = 2**20
# As doubles: nine metrics, the exit code, and the sorted copy of one metric at a time.
SAMPLE_BYTES = 11 * 8


def peak_bytes(command: str) -> float:
    return float(perfcase_bench("--runs", "1", command)["benchmarks"][0]["metrics"]["rss"]["median"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, nargs="+", default=[1000, 100_000, 1_000_000])
    rows = []
    with tempfile.TemporaryDirectory() as name:
        # A static program starts in half the time of /bin/true, which counts over a million runs.
        nothing = Path(name) / "nothing"
        subprocess.run(["cc", "-static", "-x", "c", "-o", nothing, "-"],
                       input=b"int main(void) { return 0; }", check=True)
        for runs in parser.parse_args().runs:
            ours = peak_bytes(f"{shlex.quote(PERFCASE)} bench --no-counters --runs {runs} "
                              f"--save {name}/ours.json {nothing}")
            theirs = peak_bytes(f"hyperfine -N --style none --runs {runs} "
                                f"--export-json {name}/theirs.json {nothing}")
            rows.append([f"{runs:,}", f"{theirs / MIB:.1f} MiB", f"{ours / MIB:.1f} MiB",
                         f"{ours / theirs:.2f}x", f"{(ours - runs * SAMPLE_BYTES) / MIB:.1f} MiB"])
    print_table(["Runs", hyperfine_version(), "perfcase", "Ratio", "perfcase, samples aside"], rows)


if __name__ == "__main__":
    main()
