"""perfcase's peak memory, and the file that perf keeps, against the length of the run."""
import subprocess
import tempfile
from pathlib import Path

from common import PERFCASE, perfcase_bench, print_table
from targets import PERF, PYTHON, line, prepare

MIB = 2**20


def main() -> None:
    rows = []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        prepare(folder)
        # Attached, so that the peak is the profiler's alone.
        target = subprocess.Popen([PYTHON, "laps.py", "200"], cwd=folder)
        try:
            for seconds in (3, 30):
                ours = perfcase_bench(
                    "--runs", "1", line([PERFCASE, "why", "-p", str(target.pid), "--duration", f"{seconds}s"])
                )["benchmarks"][0]["metrics"]["rss"]["median"]
                subprocess.run(
                    [*PERF, "dwarf", "-p", str(target.pid), "sleep", str(seconds)], cwd=folder, check=True
                )
                theirs = (folder / "perf.data").stat().st_size
                rows.append(
                    [
                        f"{seconds} s",
                        f"{theirs / MIB:.0f} MiB",
                        f"{ours / MIB:.1f} MiB",
                        f"{ours / theirs:.2f}x",
                    ]
                )
        finally:
            target.kill()
            target.wait()
    print_table(["Length of the run", "perf's file", "perfcase's peak memory", "Ratio"], rows)


if __name__ == "__main__":
    main()
