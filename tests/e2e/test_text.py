"""Names and parameters stay text, whatever they hold."""
import csv
import json
import re

import pytest

NAMES = ['a"b\\c,d', "a|b", "a\\|b", "`a` ``b", "two\nlines\r", "\x1b[31mred\x07", "%s%n%999d",
         "<b>[a](b)</b>", "日本語 µ", "a\u202eb\u009b"]
CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]")


def csv_rows(here):
    with open(here.path / "a.csv", newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def read_bytes(here, name):
    return (here.path / name).read_bytes().decode()


def bench_named(here, name, *flags):
    value = name.replace("\\", "\\\\").replace(",", "\\,")
    return here.run("bench", "--runs", 2, "-n", "base", "-n", "{p}", "--set", f"p={value}", *flags,
                    "true", "true")


@pytest.mark.parametrize("name", NAMES)
def test_json_and_csv_give_the_text_back(here, name):
    benchmark = bench_named(here, name, "--json", "--export-json", "a.json",
                            "--export-csv", "a.csv").json["benchmarks"][1]
    result = json.loads(read_bytes(here, "a.json"))["results"][1]
    row = csv_rows(here)[1]
    assert {benchmark["variant"], benchmark["parameters"]["p"], result["command"], result["parameters"]["p"],
            row["command"], row["parameter_p"]} == {name}


@pytest.mark.parametrize("name", NAMES)
def test_the_terminal_and_markdown_keep_their_shape(here, name):
    done = bench_named(here, name, "--save", "a.md", "--export-markdown", "b.md")
    assert not CONTROL.search(done.out + done.err)
    for text in (read_bytes(here, "a.md"), read_bytes(here, "b.md")):
        assert not CONTROL.search(text)
        tables = [block.splitlines() for block in text.split("\n\n") if block.startswith("|")]
        assert tables
        for table in tables:
            assert len({len(re.findall(r"(?<!\\)\|", row)) for row in table}) == 1
        outside_code = re.sub(r"(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)", "", text)
        assert not re.search(r"`|<b>|\]\(", outside_code)


@pytest.mark.parametrize("name, cell", [("=1+1", "'=1+1"), ("@a", "'@a"), ("-a", "'-a"), ("-1", "-1")])
def test_a_spreadsheet_gets_no_formula(here, name, cell):
    bench_named(here, name, "--export-csv", "a.csv")
    assert csv_rows(here)[1]["parameter_p"] == cell


def test_bytes_that_are_not_utf8_reach_the_command_and_leave_json_valid(here):
    here.run("bench", "--runs", 1, "--set", "p=a\udcffb", "--save", "a.json", "--save", "a.md",
             "--output", "./out", "printf {p}")
    assert (here.path / "out").read_bytes() == b"a\xffb"
    assert re.fullmatch("a.+b", json.loads(read_bytes(here, "a.json"))["benchmarks"][0]["parameters"]["p"])
    assert "printf a" in read_bytes(here, "a.md")


@pytest.mark.parametrize("args, code", [
    (["printf '\\033[2Jmark\\377' >&2; false"], 4), (["-n", "\x1b[2Jmark", "false"], 4),
    (["--read", "printf '\\033[2Jmark'"], 4), (["--\x1b[2Jmark"], 2),
    (["--runs", 1, "--set", "\x1b[2Jmark=1", "true"], 0)])
def test_errors_and_warnings_cannot_steer_the_terminal(here, args, code):
    done = here.run("bench", "--json", *args, expect=code)
    assert "mark" in done.err and not CONTROL.search(done.err)
    assert "mark" in json.dumps(json.loads(done.out.encode()))


def test_a_very_long_command_is_kept_whole(here):
    command = "true " + "é" * 30000
    assert here.ask("bench", "--runs", 20, command, "true")["benchmarks"][0]["command"] == command


def test_a_very_long_command_does_not_crowd_out_the_cause_of_its_failure(here):
    message = here.ask("bench", "false " + "é" * 3000, expect=4)["message"]
    assert "run 1" in message and "status 1" in message
