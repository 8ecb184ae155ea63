"""The --export-* files have hyperfine 1.20's layout, to the space."""
import csv
import json
import re
import statistics

import pytest

FIGURES = ["mean", "stddev", "median", "user", "system", "min", "max"]
TABLES = {
    "markdown": "| Command | Mean [ms] | Min [ms] | Max [ms] | Relative |\n"
                "|:---|---:|---:|---:|---:|\n"
                "| `x` | N.N ± N.N | N.N | N.N | N.NN |\n"
                "| `x` | N.N ± N.N | N.N | N.N | N.NN ± N.NN |\n",
    "orgmode": "| Command  |  Mean [ms] |  Min [ms] |  Max [ms] |  Relative |\n"
               "|--+--+--+--+--|\n"
               "| =x=  |  N.N ± N.N |  N.N |  N.N |  N.NN |\n"
               "| =x=  |  N.N ± N.N |  N.N |  N.N |  N.NN ± N.NN |\n",
    "asciidoc": '[cols="<,>,>,>,>"]\n|===\n| Command \n| Mean [ms] \n| Min [ms] \n| Max [ms] \n| Relative \n'
                "\n| `x` \n| N.N ± N.N \n| N.N \n| N.N \n| N.NN \n"
                "\n| `x` \n| N.N ± N.N \n| N.N \n| N.N \n| N.NN ± N.NN \n|===\n",
}


def export(here, *args):
    """Leaves each export in a file named after its format, and gives the results in the JSON."""
    here.run("bench", *(f"--export-{name}={name}" for name in ("json", "csv", *TABLES)), *args)
    return json.loads(here.read("json"))["results"]


def shape(text):
    return re.sub(r"\d+\.(\d+)", lambda number: "N." + "N" * len(number[1]), text)


def markdown_rows(here):
    return [line[2:-2].split(" | ") for line in here.read("markdown").splitlines()[2:]]


def test_json_has_hyperfines_fields_in_its_order(here):
    result, = export(here, "-r4", "true")
    assert list(json.loads(here.read("json"))) == ["results"]
    assert list(result) == ["command", *FIGURES, "times", "memory_usage_byte", "exit_codes"]
    assert [type(value) for value in result["memory_usage_byte"] + result["exit_codes"]] == [int] * 8


def test_the_figures_follow_from_the_times(here):
    result, = export(here, "-r6", "--save", "own.json", "true")
    own = json.loads(here.read("own.json"))["benchmarks"][0]["metrics"]
    times = result["times"]
    assert times == own["time"]["samples"]
    assert [result[name] for name in FIGURES] == pytest.approx([
        statistics.mean(times), statistics.stdev(times), statistics.median(times),
        statistics.mean(own["user"]["samples"]), statistics.mean(own["system"]["samples"]),
        min(times), max(times)])


def test_under_read_the_exports_hold_wall_time(here):
    result, = export(here, "-r2", "--read", "--save", "own.json", "echo 5")
    assert result["times"] == json.loads(here.read("own.json"))["benchmarks"][0]["metrics"]["wall"]["samples"]


def test_csv_has_the_same_figures_and_then_the_parameters_by_name(here):
    results = export(here, "-r2", "-L", "z", "1,2", "-L", "a", "x", "true {z}{a}")
    assert [result["parameters"] for result in results] == [{"a": "x", "z": "1"}, {"a": "x", "z": "2"}]
    header, *rows = csv.reader(here.read("csv").splitlines())
    assert header == ["command", *FIGURES, "parameter_a", "parameter_z"]
    for row, result in zip(rows, results, strict=True):
        assert [row[0], *row[8:]] == [result["command"], "x", result["parameters"]["z"]]
        assert [float(cell) for cell in row[1:8]] == pytest.approx([result[name] for name in FIGURES])


def test_a_reference_comes_first_and_has_no_parameters(here):
    results = export(here, "-r2", "--reference", "true", "-L", "n", "1", "true {n}")
    assert [result.get("parameters") for result in results] == [None, {"n": "1"}]
    assert [row[8] for row in csv.reader(here.read("csv").splitlines())] == ["parameter_n", "", "1"]


def test_the_three_tables(here):
    export(here, "-r2", "-u", "millisecond", "--sort", "mean-time", "-n", "x", "-n", "x", "true", "true")
    for name, layout in TABLES.items():
        assert shape(here.read(name)) == layout


def test_one_run_has_no_deviation(here):
    assert [result["stddev"] for result in export(here, "-r1", "true", "true a")] == [None, None]
    assert [row["stddev"] for row in csv.DictReader(here.read("csv").splitlines())] == ["0", "0"]
    assert not any("±" in here.read(name) for name in TABLES)


@pytest.mark.parametrize("unit, suffix, size, decimals", [
    ("second", "s", 1, 3), ("millisecond", "ms", 1e-3, 1), ("microsecond", "µs", 1e-6, 1)])
def test_the_time_unit_reaches_the_tables_and_not_the_json(here, unit, suffix, size, decimals):
    result, = export(here, "-r2", "--time-unit", unit, "true")
    assert f"| Mean [{suffix}] | Min [{suffix}] | Max [{suffix}] |" in here.read("markdown")
    assert markdown_rows(here)[0][2] == f"{result['min'] / size:.{decimals}f}"


@pytest.mark.parametrize("order", ["auto", "command", "mean-time"])
def test_sorting_reaches_the_tables_and_not_the_json(here, order):
    commands = ["sleep 0.02", "true", "sleep 0.01"]
    results = export(here, "-r2", "--sort", order, *commands)
    assert [result["command"] for result in results] == commands
    if order == "mean-time":
        results.sort(key=lambda result: result["mean"])
    fastest = min(result["mean"] for result in results)
    assert [(row[0], row[4].split()[0]) for row in markdown_rows(here)] == [
        (f"`{result['command']}`", f"{result['mean'] / fastest:.2f}") for result in results]


def test_tables_show_the_parameters_that_the_command_does_not(here):
    results = export(here, "-r1", "-L", "n", "1,2", "-p", "true {n}", "true")
    assert [row[0] for row in markdown_rows(here)] == ["`true (n = 1)`", "`true (n = 2)`"]
    assert [result["command"] for result in results] == ["true", "true"]


def test_a_dash_is_stdout(here):
    assert here.run("bench", "-r2", "--export-json", "-", "true").json["results"][0]["command"] == "true"
    assert list(here.path.iterdir()) == []


def test_two_tables_on_stdout_do_not_run_together(here):
    out = here.run("bench", "-r2", "--export-markdown", "-", "--export-orgmode", "-", "true").out
    assert [table.count("Command") for table in re.split(r"\n\n+", out.strip())] == [1, 1]
