"""libperfcase, on real bodies. No assertion here rests on how long they take."""
import functools
import json
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
from conftest import PERFCASE, ROOT, Done

BUILD = PERFCASE.parents[1]
SOURCES = ROOT / "tests/e2e/micro"
BUILT = tempfile.TemporaryDirectory(prefix="micro-")
STRICT = ["-Wall", "-Wextra", "-Wshadow", "-Wconversion", "-Wpedantic", "-Werror"]
SHARED = (f"-L{BUILD}/lib", f"-Wl,-rpath,{BUILD}/lib", "-lperfcase")
ARCHIVE = (f"{BUILD}/lib/libperfcase.a", "-lm")
# The library as built is never sanitized, so these compile it again.
OWN_SOURCES = ("-O1", f"-I{ROOT}", f"-I{ROOT}/src", '-DPERFCASE_VERSION="0"', "-Wno-pedantic", "-fPIC",
               *ROOT.glob("micro/*.c"), *ROOT.glob("src/stats/*.c"), ROOT / "src/model/judge.c",
               ROOT / "src/base/arena.c", "-lm")
BRIEF = ("--runs=3", "--warmup-time=0")


@functools.cache
def program(source, *flags, compiler=None):
    plain = source.endswith(".c")
    path = Path(tempfile.mkdtemp(dir=BUILT.name)) / Path(source).stem
    subprocess.run([compiler or ("cc" if plain else "g++"), "-std=c11" if plain else "-std=c++11", "-O2",
                    "-D_GNU_SOURCE", "-pthread", *STRICT, f"-I{ROOT}/include", "-o", path, SOURCES / source,
                    *(flags or SHARED)], check=True)
    return path


def run(path, *args, expect=0, env=None, **options):
    options = {"stdout": subprocess.PIPE, **options}
    done = subprocess.run([path, *args], env={name: str(value) for name, value in (env or {}).items()},
                          stderr=subprocess.PIPE, text=True, errors="replace", timeout=120, **options)
    assert done.returncode == expect, f"{done.stdout}\n{done.stderr}"
    return Done(done.returncode, done.stdout, done.stderr)


def bodies(*args, **options):
    return run(program("bodies.c"), *args, **options)


def allocations(results):
    return {each["name"]: (each["metrics"]["allocs"]["median"], each["metrics"]["bytes"]["median"])
            for each in results["benchmarks"]}


def test_the_manuals_first_example_builds_from_a_moved_installation(here):
    if not (BUILD / "micro/cmake_install.cmake").exists():
        pytest.skip("PERFCASE is not in a build folder")
    subprocess.run(["cmake", "--install", BUILD / "micro", "--prefix", here.base / "first"], check=True,
                   stdout=subprocess.DEVNULL)
    found = next((here.base / "first").rename(here.base / "moved").rglob("perfcase.pc")).parent
    manual = (ROOT / "docs/micro.md").read_text()
    source = re.search(r"```c\n(.*?)```", manual, re.DOTALL).group(1)
    assert len(source.splitlines()) <= 5
    here.write("parse.c", source)
    env = {**here.env, "PKG_CONFIG_PATH": found, "LD_LIBRARY_PATH": found.parent}
    script = re.search(r"```sh\n(.*?)```", manual, re.DOTALL).group(1)
    assert re.search(r"^parse +[\d.]+ .s ", run("/bin/sh", "-ec", script, env=env, cwd=here.path).out, re.M)


@pytest.mark.parametrize("library, flag", [("libperfcase.so", "-D"), ("libperfcase.a", "-g")])
def test_it_exports_what_the_header_declares_and_nothing_else(library, flag):
    exported = subprocess.check_output(["nm", flag, "--defined-only", BUILD / "lib" / library], text=True)
    declared = re.findall(r"^\w+ (perfcase_\w+)\(", (ROOT / "include/perfcase.h").read_text(), re.M)
    assert set(re.findall(r"^\w+ \w (\S+)$", exported, re.M)) == set(declared)


def test_it_needs_only_libc_and_libm():
    dynamic = subprocess.check_output(["readelf", "-d", BUILD / "lib/libperfcase.so"], text=True)
    assert set(re.findall(r"NEEDED.*\[(lib\w+)", dynamic)) == {"libc", "libm"}


@pytest.mark.parametrize("flags", [SHARED, (*ARCHIVE, "-fno-plt", "-Wl,-z,now"), (*ARCHIVE, "-no-pie")],
                         ids=["shared", "read-only slots", "fixed address"])
def test_allocations_are_exact_and_leave_out_what_is_untimed(flags):
    path = program("bodies.c") if flags == SHARED else program("bodies.c", *flags)
    assert allocations(run(path, "--json", "--filter=^alloc|mix:kept", *BRIEF).json) == {
        "alloc_sized/1": (1, 1), "alloc_sized/8": (1, 8), "alloc_sized/32": (1, 32),
        "alloc_sized/100": (1, 100), "alloc_each_way": (7, 254), "mix": (0, 0)}


def test_allocations_in_other_threads_count():
    calls, size = allocations(bodies("--json", "--filter=threaded", *BRIEF).json)["threaded"]
    assert calls >= 1 and size >= 1000


def test_only_one_call_goes_through_the_counter_and_its_output_stays_out_of_the_json():
    done = bodies("--json", "--filter=watchful", *BRIEF)
    *timed, counted = re.findall("^direct|^redirected", done.err, re.M)
    assert set(timed) == {"direct"} and counted == "redirected"
    assert allocations(done.json) == {"watchful": (1, 1)}


@pytest.mark.parametrize("flags", [(*ARCHIVE, "-static"), (*ARCHIVE, "-fno-pie", "-no-pie"),
                                   (*SHARED, "-fsanitize=address")], ids=["static", "stub", "asan"])
def test_where_allocations_cannot_be_counted_it_says_so_and_still_times(flags):
    results = run(program("bodies.c", *flags), "--json", "--filter=each_way", *BRIEF).json
    metrics = results["benchmarks"][0]["metrics"]
    assert len(metrics["time"]["samples"]) == 3
    # Whether a program at a fixed address gets a stub for malloc is up to the linker.
    if "-fno-pie" in flags and "allocs" in metrics:
        assert allocations(results) == {"alloc_each_way": (7, 254)}
    else:
        assert list(metrics) == ["time"] and set(results["unavailable"]) == {"allocs", "bytes"}
    assert any("sanitizer" in each for each in results["warnings"]) == ("-fsanitize=address" in flags)


def test_the_library_itself_is_clean_under_the_sanitizers(tmp_path):
    path = program("bodies.c", *OWN_SOURCES, "-fsanitize=address,undefined", "-fno-sanitize-recover=all")
    table = run(path, "--filter=alloc|mix", "--runs=10", "--save", tmp_path / "out.json").out
    assert "mix:kept" in table and "Allocations are not counted" in table
    assert run(path, "--json", "--filter=wrong_setup", expect=4).json["kind"] == "error"
    assert "threaded/9223372036854775807" in run(path, "--list", env={"DEFINE": "huge"}).out


@pytest.mark.parametrize("compiler", ["g++", "clang++"])
def test_cplusplus_keeps_any_value_without_a_copy(compiler):
    if not shutil.which(compiler):
        pytest.skip(f"no {compiler}")
    results = run(program("types.cc", compiler=compiler), "--json", *BRIEF).json
    assert allocations(results) == {"types": (1, 100)}


def test_the_examples_run():
    words = run(program("../../../examples/micro/words.cc"), "--json", *BRIEF).json["benchmarks"]
    assert words[0]["metrics"]["allocs"]["median"] > words[1]["metrics"]["allocs"]["median"] == 1
    search = run(program("../../../examples/micro/search.c"), "--json", *BRIEF).json
    assert [each["name"] for each in search["comparisons"]] == ["search/4", "search/64", "search/1024"]


def test_a_body_that_was_optimised_away_is_named_and_wins_nothing():
    done = bodies("--json", "--filter=^mix$", "--runs=40", "--gate", expect=3)
    assert [each["optimised_away"] for each in done.json["benchmarks"]] == [False, True, True]
    assert [each["verdict"] for each in done.json["comparisons"]] == ["unclear", "unclear"]
    assert re.findall(r"warning: (\S+) .*optimised away", done.err) == ["mix:dropped", "mix:folded"]
    assert len(done.json["warnings"]) == 2


def test_a_deleted_loop_is_not_sampled_for_long():
    assert bodies("--json", "--filter=dropped", "--min-time=1h").json["sampling"][0]["rounds"] == 9


def test_it_warns_of_an_unoptimised_build():
    assert "without optimisation" in run(program("bodies.c", *SHARED, "-O0"), "--filter=kept", *BRIEF).err


def test_the_baseline_is_the_first_in_the_source_whatever_the_order_of_constructors():
    listed = run(program("bodies.c", *SHARED, "-flto"), "--list", "--filter=mix").out
    assert listed.split() == ["mix:kept", "mix:dropped", "mix:folded"]


def test_list_and_filter():
    assert bodies("--list", "--filter", "sized").out.split() == [f"alloc_sized/{n}" for n in (1, 8, 32, 100)]
    assert bodies("--list", "--json", "--filter=/8$|:kept").json["benchmarks"] == [
        {"name": "alloc_sized/8", "variant": ""}, {"name": "mix", "variant": "kept"}]


@pytest.mark.parametrize("name, cause", [
    ("no_loop", "never reached"), ("break", "left PERFCASE_LOOP early"), ("two_loops", "more than one"),
    ("pause", "ended in a pause"), ("resume", "without perfcase_pause"), ("value", "no PERFCASE_VALUES"),
    ("setup", 'no "déjà"\t' + "\ufffd" * 4)])
def test_a_wrong_body_gives_no_timing_and_spares_the_saved_file(here, name, cause):
    saved = here.write("old.json", "old")
    error = bodies("--json", f"--filter=kept|wrong_{name}", "--save", saved, *BRIEF, expect=4).json
    assert error["kind"] == "error" and error["message"].startswith(f"wrong_{name}: ")
    assert cause in error["message"] and here.read("old.json") == "old"


@pytest.mark.parametrize("how, cause", [
    ("twice", "mix:kept is defined twice"), ("clash", "alloc_sized/8 is defined twice"),
    ("lone", "mix has variants"), ("name", "control character"), ("body", "headless has no body"),
    ("range", "range of mix"), ("orphan", "nix has values")])
def test_a_wrong_definition_is_refused(how, cause):
    assert cause in bodies("--list", env={"DEFINE": how}, expect=2).err


@pytest.mark.parametrize("words, cause", [
    ("--fliter=x", "unknown flag '--fliter=x'"), ("mix", "with --filter"), ("--filter", "needs a value"),
    ("--filter=(", "not a regular expression"), ("--filter=nix", "matches nothing"), ("--list=1", "no value"),
    ("--runs=0", "from 1 up"), ("--runs=-1", "whole number"), ("--seed=" + "9" * 30, "whole number"),
    ("--budget=5", "a time"), ("--budget=-1s", "a time"), ("--min-time=nans", "a time"),
    ("--margin=2", "a percentage"), ("--margin=2s", "a percentage"), ("--save=out.md", "FILE.json"),
    ("--save=missing/out.json", "cannot write missing/out.json"), ("--gate --filter=kept", "two variants"),
    ("--save=json:/dev/full --filter=kept --runs=1", "No space left")])
def test_wrong_usage(here, words, cause):
    done = bodies("--json", *words.split(), expect=2, cwd=here.path)
    assert cause in done.err and cause in done.json["message"]
    assert not list(here.path.iterdir())


def test_a_full_stdout_is_an_error():
    with open("/dev/full", "w") as full:
        assert "cannot write to stdout" in bodies("--list", stdout=full, expect=2).err


def test_every_flag_and_name_is_in_the_manual():
    manual = (ROOT / "docs/micro.md").read_text()
    flags = set(re.findall(r"^  (--[a-z-]+)", bodies("--help").out, re.M)) - {"--help", "--version"}
    names = re.findall(r"^(?:#define|\w+) (perfcase_\w*[a-z])\b(?<!_H)",
                       (ROOT / "include/perfcase.h").read_text(), re.M | re.I)
    assert "--filter" in flags and "PERFCASE_LOOP" in names
    assert not [word for word in [*flags, *names] if f"`{word}" not in manual]


def test_numbers_keep_their_point_in_a_locale_with_commas(here):
    here.write("comma", 'LC_NUMERIC\ndecimal_point ","\nthousands_sep ""\ngrouping -1\nEND LC_NUMERIC\n')
    characters = "".join(f"<U{n:04X}> \\x{n:02x}\n" for n in range(128))
    here.write("ascii", f"CHARMAP\n{characters}END CHARMAP\n")
    subprocess.run(["localedef", "-c", "-i", "./comma", "-f", "./ascii", "./made"], cwd=here.path,
                   capture_output=True)
    env = {"LOCPATH": here.path, "LC_NUMERIC": "made"}
    assert run(shutil.which("printf"), "%.1f", "1", env=env).out == "1,0"
    results = bodies("--json", "--filter=^mix$", "--margin=2.5%", *BRIEF, env=env).json
    assert results["comparisons"][0]["margin"] == 0.025


def test_marks_go_to_the_descriptor(here):
    with open(here.path / "marks", "w") as marks:
        bodies("--filter=kept|each_way", *BRIEF, env={"PERFCASE_MARK_FD": marks.fileno()},
               pass_fds=[marks.fileno()])
    assert list(dict.fromkeys(here.read("marks").splitlines())) == [
        "two lines", "alloc_each_way", "mix:kept", "results"]


@pytest.mark.parametrize("descriptor", ["", "1x", "-1", "99", str(2**32 + 1)])
def test_a_descriptor_that_is_none_gets_no_mark_and_leaves_errno_alone(descriptor):
    assert bodies("--list", "--filter=kept", env={"PERFCASE_MARK_FD": descriptor}).out == "mix:kept\n"


def test_why_shows_each_benchmark_as_a_phase(here):
    profile = here.ask("why", "--", program("bodies.c"), "--filter=kept|each_way", *BRIEF)
    assert {"alloc_each_way", "mix:kept"} <= {phase["name"] for phase in profile["phases"]}


def test_save_writes_what_json_prints(here):
    done = bodies("--json", "--filter=kept", "--save=a.json", "--save", "json:b", *BRIEF, cwd=here.path)
    assert here.read("a.json") == here.read("b") == done.out
    assert json.loads(bodies("--filter=kept", "--save=json:-", *BRIEF, cwd=here.path).out)["tier"] == "micro"
    assert sorted(os.listdir(here.path)) == ["a.json", "b"]
