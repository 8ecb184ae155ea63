"""The time that 1,000 runs of /bin/true take under perfcase, as a ratio to hyperfine's.

The two tools are themselves the variants of a perfcase bench, so they are interleaved."""
import shlex

from common import PERFCASE, hyperfine_version, perfcase_bench, print_table

RUNS = 1000
ROUNDS = 30


def main() -> None:
    rows = []
    for case, ours, theirs in [
        ("`/bin/true`", "", ""),
        ("with a `--prepare` hook", "-N --prepare /bin/true", "--prepare /bin/true"),
    ]:
        results = perfcase_bench("--runs", str(ROUNDS),
                                 f"hyperfine -N --style none --runs {RUNS} {theirs} /bin/true",
                                 f"{shlex.quote(PERFCASE)} bench --runs {RUNS} {ours} /bin/true")
        peer_us, our_us = (1e6 * each["metrics"]["time"]["median"] / RUNS for each in results["benchmarks"])
        change, low, high = (1 + results["comparisons"][0][key] for key in ("change", "low", "high"))
        rows.append([case, f"{peer_us:.0f} µs", f"{our_us:.0f} µs", f"{change:.2f}x [{low:.2f}, {high:.2f}]"])
    print_table(["Time per run", hyperfine_version(), "perfcase", "Ratio"], rows)


if __name__ == "__main__":
    main()
