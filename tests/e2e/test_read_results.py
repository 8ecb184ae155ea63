"""--read on whole reports. Scripts give known values; Go and Google Benchmark programs give real output."""

import subprocess

import pytest

from cases import QUICK
from conftest import PERFCASE, ROOT
from files import SAMPLES, flags_for, values, warned

SOURCES = ROOT / "tests/e2e/reporters"


def reporter(folder, name, **times):
    lines = "".join(f"echo 'Benchmark{key} 100 {value} ns/op 16 B/op'\n" for key, value in times.items()) * 3
    folder.write(name, f"#!/bin/sh\n{lines}", mode=0o755)
    return f"./{name}"


def bench(folder, *args, **options):
    return folder.ask("bench", "--read", *QUICK, *args, **options)


def verdicts(document):
    return {row["name"]: row["verdict"] for row in document["comparisons"] if row["judged"]}


def test_a_verdict_for_each_benchmark_with_the_process_as_the_unit(here):
    old, new = reporter(here, "old", A=100, B=100, C=100), reporter(here, "new", A=50, B=100, C=200, D=1)
    document = bench(here, "--gate", old, new, expect=1)
    assert verdicts(document) == {"BenchmarkA": "better", "BenchmarkB": "same", "BenchmarkC": "worse"}
    rounds = document["sampling"][0]["rounds"]
    assert rounds > 9 and values(document)["BenchmarkC"] == [200e-9] * rounds
    assert values(document, "bytes")["BenchmarkA"] == [16] * rounds
    assert warned(document, "'BenchmarkD' is left out")
    assert verdicts(bench(here, "--gate", "--filter", "[AB]$", old, new)).keys() == {"BenchmarkA",
                                                                                     "BenchmarkB"}


@pytest.mark.parametrize("sample", [
    "go/two-packages.txt", "gbench/repetitions.json", "gbench-text/table.txt", "hyperfine/two.json",
    "jmh/modes.json",
    "jmh-text/table.txt", "bdn-json/report.json", "bdn-csv/report.csv", "pytest-benchmark/saved.json",
    "cargo-bench/output.txt", "criterion-text/output.txt", "criterion-sample/samples.json",
    "catch2/console.txt",
    "gab-json/run.json", "numbers/times.txt", "table/long.csv", "json/runs.json", "jsonl/runs.jsonl",
    "perfcase/results.json"])
def test_every_results_format(here, sample):
    flags = flags_for(SAMPLES / sample)
    shown = here.ask("show", SAMPLES / sample, *flags)["benchmarks"]
    read = bench(here, "--runs", 2, *flags, f"cat {SAMPLES / sample}")["benchmarks"]
    assert [next(iter(each["metrics"].values()))["samples"] for each in read] == [
        [next(iter(each["metrics"].values()))["median"]] * 2 for each in shown if not each["failure"]]


def test_read_file(here):
    document = here.ask("bench", "--read-file", "out.json", "--runs", 2, "--metric", "p90",
                        f"cp {SAMPLES}/k6-summary/export.json out.json")
    assert values(document, "p90") == {"latency": [0.08, 0.08]}


def test_conditions_name_a_benchmark_by_any_part_that_is_unique(here):
    old = reporter(here, "old", Parse=100, Print=900)
    assert bench(here, "--goal", "Parse:time<200ns", old)["goal"] == "met"
    assert bench(here, "--goal", "time<200ns", old, expect=1)["goal"] == "missed"
    assert "more than one" in bench(here, "--goal", "P:time<1s", old, expect=2)["message"]
    assert "'time'" in bench(here, "--metric", "tiem", old, expect=2)["message"]


@pytest.mark.parametrize("script, part", [
    ("echo 'BenchmarkA 1 5 ns/op'; echo '--- FAIL: BenchmarkB'", "failed"),
    ("echo 'BenchmarkA 1 5 ns/op'; [ -e ran ] || echo 'BenchmarkB 1 5 ns/op'; touch ran", "gave no time"),
    ("echo 5", "bare number"),
    ("echo 'a;b 5'", "neither"),
])
def test_a_report_that_breaks_is_an_invalid_measurement(here, script, part):
    assert part in bench(here, reporter(here, "old", A=5, B=5), script, expect=4)["message"]


def test_a_case_on_a_report(repo):
    repo.ask("open", "slow", "--read", *QUICK, "--goal", "Parse:time<60ns", "--guard", "Print:time<1.1x",
             reporter(repo, "suite", Parse=100, Print=900))
    repo.run("predict", "slow", "--because", "x", "--expect", "Pares:time<0.6x", "--wrong-if",
             "Pares:time>0.9x",
             expect=2)
    repo.run("predict", "slow", "--because", "x", "--expect", "Parse:time<0.6x", "--wrong-if",
             "Parse:time>0.9x")
    reporter(repo, "suite", Parse=50, Print=900)
    document = repo.ask("verify", "slow", *QUICK)
    assert (document["hypothesis"], document["goal"], document["advice"]) == ("supported", "met", "stop")
    assert verdicts(document) == {"BenchmarkParse": "better", "BenchmarkPrint": "same"}
    assert "BenchmarkParse" in repo.run("report", "slow").out


def check_real(document, name):
    """The new program does 50 times the work in one benchmark. The other may get any verdict but that."""
    rows = {row["name"]: row for row in document["comparisons"] if row["judged"]}
    assert len(rows) == 2 and rows[name]["verdict"] == "worse" and rows[name]["change"] > 4
    assert all(row["change"] < 4 for key, row in rows.items() if key != name)


def test_real_go_programs(here):
    for name, work in [("old", "1"), ("new", "50")]:
        here.write(f"{name}-source/go.mod", "module sums\n")
        here.write(f"{name}-source/sum_test.go",
                   (SOURCES / "sum_test.go").read_text().replace("work = 1", f"work = {work}"))
        subprocess.run(["go", "test", "-c", "-o", f"../{name}"], cwd=here.path / f"{name}-source", check=True,
                       env={**here.env, "CGO_ENABLED": "0", "GOMAXPROCS": "2"})
    flags = "-test.bench . -test.benchtime 300x -test.count 3 -test.benchmem -test.cpu 1"
    document = bench(here, "--runs", 21, f"./old {flags}", f"./new {flags}")
    check_real(document, "sums.BenchmarkSum")
    assert values(document, "allocs")["sums.BenchmarkMake"] == [1] * 21


@pytest.mark.parametrize("style", ["console", "json"])
def test_real_google_benchmark_programs(here, style):
    subprocess.run(["g++", "-O1", SOURCES / "sum.cc", "-o", here.path / "sum", "-lbenchmark", "-pthread"],
                   check=True)
    run = f"./sum --benchmark_min_time=0.001 --benchmark_repetitions=3 --benchmark_format={style}"
    check_real(bench(here, "--runs", 21, f"env WORK=1 {run}", f"env WORK=50 {run}"), "sum/1000")


def test_real_libperfcase_programs(here):
    for name, work in [("old", 1), ("new", 50)]:
        subprocess.run(["cc", "-O2", f"-DWORK={work}", f"-I{ROOT}/include", SOURCES / "sum.c", "-o",
                        here.path / name,
                        PERFCASE.parents[1] / "lib/libperfcase.a", "-lm"], check=True)
    document = bench(here, "--runs", 21, "./old", "./new")
    check_real(document, "sum")
    assert document["tier"] == "micro"


def test_a_benchmark_that_vanishes_passes_no_gate(here):
    old, new = reporter(here, "old", A=5, B=5), reporter(here, "new", A=5)
    assert warned(bench(here, old, new), "'BenchmarkB' is left out")
    assert "BenchmarkB" in bench(here, "--gate", old, new, expect=4)["message"]
