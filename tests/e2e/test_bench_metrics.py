"""What is measured: the kernel's figures, counters, and numbers that the command gives."""
import os

import pytest

COUNTERS = ["cycles", "instructions", "cache-misses", "branch-misses"]
MIB = 1 << 20
LARGE = "dd if=/dev/zero of=/dev/null bs=16M count=1"


def samples(document, metric):
    return [benchmark["metrics"][metric]["samples"] for benchmark in document["benchmarks"]]


def test_every_run_gives_time_cpu_memory_faults_and_switches(here):
    metrics = here.ask("bench", "--runs", 3, "true")["benchmarks"][0]["metrics"]
    units = {"time": "s", "cpu": "s", "user": "s", "system": "s", "rss": "bytes", "faults": "count",
             "switches": "count"}
    assert {name: metrics[name]["unit"] for name in units} == units
    assert {len(metric["samples"]) for metric in metrics.values()} == {3}
    for cpu, user, system in zip(*(metrics[name]["samples"] for name in ("cpu", "user", "system"))):
        assert cpu == pytest.approx(user + system)


def test_peak_memory_is_the_commands_own(here):
    document = here.ask("bench", "--runs", 3, "--setup", LARGE, "--prepare", LARGE, LARGE, "true")
    large, small = samples(document, "rss")
    assert 16 * MIB < min(large) <= max(large) < 32 * MIB
    assert 0 < max(small) < 4 * MIB


def test_metric_chooses_what_is_judged(here):
    document = here.ask("bench", "--metric", "rss", "--gate", "--runs", 9, "true", LARGE, expect=1)
    first, *others = document["comparisons"]
    assert (first["metric"], first["verdict"], first["judged"]) == ("rss", "worse", True)
    assert others and not any(comparison["judged"] for comparison in others)


def test_another_metric_that_got_worse_is_shown_and_gates_only_by_a_guard(here):
    args = ["--read", "--gate", "--runs", 14, "echo 2", f"{LARGE}; echo 1"]
    assert any("worse" in line and "rss" in line for line in here.run("bench", *args).out.splitlines())
    assert here.ask("bench", "--guard", "rss<1.1x", *args, expect=1)["conditions"][0]["decision"] == "fails"


def test_a_counter_is_either_counted_or_not_available(here):
    document = here.ask("bench", "--runs", 2, "true")
    for name in COUNTERS:
        if name in document["unavailable"]:
            assert document["unavailable"][name] and name not in document["benchmarks"][0]["metrics"]
        else:
            assert min(samples(document, name)[0]) > 0


def test_missing_counters_are_named_in_words(here):
    out = here.run("bench", "--no-counters", "--runs", 2, "true").out
    assert all("not available" in line for line in out.splitlines() if "cycles" in line)
    assert "cycles" in out


@pytest.mark.parametrize("flags", [["--metric", "cycles"], ["--goal", "cycles<1000"]])
def test_a_missing_counter_cannot_be_judged(here, flags):
    assert "not available" in here.run("bench", "--no-counters", *flags, "true", expect=2).err


@pytest.mark.parametrize("text, value", [("12.5\n", 12.5), ("7", 7), ("\n  -3 \r\n", -3), ("1e3", 1000)])
def test_read_takes_a_bare_number(here, text, value):
    here.write("number", text)
    assert samples(here.ask("bench", "--read", "--runs", 2, "cat number"), "value") == [[value] * 2]


def test_read_hears_neither_stderr_nor_hooks_nor_earlier_runs(here):
    document = here.ask("bench", "--read", "--runs", 3, "--prepare", "echo 5", "--conclude", "echo 6",
                        "echo 7 >&2; echo $((1000 >> 4 * HYPERFINE_ITERATION))")
    assert samples(document, "value") == [[1000, 62, 3]]


@pytest.mark.parametrize("text", ["", "fast", "12 apples", "nan", "inf", "1e999", "1\0 2"])
def test_output_that_is_no_number_is_an_invalid_measurement(here, text):
    here.write("number", text)
    message = here.ask("bench", "--read", "--runs", 2, "cat number", expect=4)["message"]
    assert "run 1" in message and "number" in message.partition("run 1")[2]


def test_a_number_that_could_be_read_two_ways_needs_its_mark_named(here):
    assert "--decimal" in here.ask("bench", "--read", "--runs", 2, "echo 1,500", expect=4)["message"]
    document = here.ask("bench", "--read", "--runs", 2, "--decimal", "comma", "echo 1,500")
    assert samples(document, "value") == [[1.5, 1.5]]


def test_read_file_takes_each_variants_own_file(here):
    document = here.ask("bench", "--read-file", "out-{n}", "--runs", 5, "--set", "n=1,2",
                        "echo noise; echo {n} > out-{n}")
    assert samples(document, "value") == [[1] * 5, [2] * 5]


def test_a_file_left_from_before_is_not_read_and_not_changed(here):
    path = here.write("out", "5")
    os.utime(path, (1_000_000, 1_000_000))
    assert "did not write out" in here.run("bench", "--read-file", "out", "true", expect=4).err
    assert (path.read_text(), path.stat().st_mtime) == ("5", 1_000_000)


def test_a_file_left_by_the_run_before_is_not_read(here):
    err = here.run("bench", "--read-file", "out", "[ $HYPERFINE_ITERATION = 2 ] || echo 5 > out",
                   expect=4).err
    assert "run 3" in err and "did not write out" in err


def test_a_file_that_is_never_written_is_an_invalid_measurement(here):
    assert "did not write out" in here.run("bench", "--read-file", "out", "true", expect=4).err


def test_output_can_be_both_kept_and_read(here):
    document = here.ask("bench", "--runs", 2, "--output", "./out", "--read-file", "out", "echo 4")
    assert (samples(document, "value"), here.read("out")) == ([[4, 4]], "4\n")
