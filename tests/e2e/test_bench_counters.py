"""bench on a machine with hardware counters, which many test machines are not.

A preloaded library turns each request for a hardware event into one for a software event. The kernel
then does the real counting, with the same inheritance."""
import subprocess

import pytest

from conftest import SANITIZER_EXIT

SHIM = """
#define _GNU_SOURCE
#include <dlfcn.h>
#include <linux/perf_event.h>
#include <sys/syscall.h>

long syscall(long number, long a, long b, long c, long d, long e, long f)
{
    struct perf_event_attr *event = (struct perf_event_attr *)a;
    if (number == SYS_perf_event_open && event->type == PERF_TYPE_HARDWARE) {
        event->type = PERF_TYPE_SOFTWARE;
        event->config = event->config == PERF_COUNT_HW_CACHE_MISSES ? PERF_COUNT_SW_DUMMY
                                                                    : PERF_COUNT_SW_PAGE_FAULTS;
    }
    return ((long (*)(long, ...))dlsym(RTLD_NEXT, "syscall"))(number, a, b, c, d, e, f);
}
"""
MANY = "sh -c 'for i in 1 2 3 4 5 6 7 8; do /bin/true; done'"


@pytest.fixture
def counted(here):
    subprocess.run(["cc", "-shared", "-fPIC", "-o", here.base / "shim.so", here.write("shim.c", SHIM)],
                   check=True)
    here.env["LD_PRELOAD"] = str(here.base / "shim.so")
    here.env["ASAN_OPTIONS"] = f"exitcode={SANITIZER_EXIT}:verify_asan_link_order=0"
    if "cycles" in here.ask("bench", "--runs", 1, "/bin/true")["unavailable"]:
        pytest.skip("perf events are denied here")
    return here


def test_counters_cover_the_whole_tree_and_can_be_judged(counted):
    document = counted.ask("bench", "--runs", 12, "--metric", "instructions", "/bin/true", MANY)
    comparison = document["comparisons"][0]
    assert (comparison["metric"], comparison["verdict"]) == ("instructions", "worse")
    assert comparison["change"] > 4
    assert "branch-misses" in counted.run("bench", "--runs", 2, "/bin/true").out.split("Medians")[0]


def test_hooks_are_not_counted(counted):
    document = counted.ask("bench", "--runs", 5, "--prepare", "", "--prepare", MANY, "--metric", "cycles",
                           "/bin/true", "/bin/true")
    assert abs(document["comparisons"][0]["change"]) < 0.5


def test_a_counter_that_never_counts_is_not_available_rather_than_zero(counted):
    document = counted.ask("bench", "--runs", 3, "/bin/true")
    assert list(document["unavailable"]) == ["cache-misses"]
    assert "cache-misses" not in document["benchmarks"][0]["metrics"]
    assert "gave no" in counted.ask("bench", "--metric", "cache-misses", "/bin/true", expect=4)["message"]
