"""What the tests of why and compare share.

They hold a profile to what its target measured of itself, or to shares with wide room: never to a speed."""
import functools
import os
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from conftest import PERFCASE, ROOT, SANITIZER_EXIT

LAB = PERFCASE.parents[1] / "lab"
SOURCES = ROOT / "tests/e2e/targets"
BUILT = tempfile.TemporaryDirectory(prefix="targets-")
os.chmod(BUILT.name, 0o755)
PRELOADABLE = {"ASAN_OPTIONS": f"exitcode={SANITIZER_EXIT}:verify_asan_link_order=0"}


@functools.cache
def target(source, *flags):
    path = Path(tempfile.mkdtemp(dir=BUILT.name)) / source.partition(".")[0]
    path.parent.chmod(0o755)
    subprocess.run(
        [
            "g++" if source.endswith(".cc") else "cc",
            "-D_GNU_SOURCE",
            "-g",
            "-O2",
            "-pthread",
            *flags,
            "-o",
            path,
            SOURCES / source,
            "-ldl",
        ],
        check=True,
    )
    return path


def add_plugins(folder):
    for name in ("first", "second"):
        (folder.path / f"{name}.so").write_bytes(
            target("plugin.c", "-shared", "-fPIC", f"-DWORK={name}").read_bytes()
        )


def gaps(profile):
    return {gap["kind"]: gap for gap in profile["gaps"]}


def sampled(folder, *args, **options):
    """A profile with stacks on the CPU too."""
    profile = folder.ask("why", *args, **options)
    if "cpu-stacks" in gaps(profile):
        pytest.skip("perf events are denied here")
    return profile


def inclusive(profile, name, key="total"):
    return sum(function[key] for function in profile["functions"] if function["name"] == name)


def stacks(profile, state=None, aside=None):
    """Pairs of the frames' names, from the outside in, and the value."""
    parents, frames = profile["nodes"]["parent"], profile["nodes"]["frame"]
    for stack in profile["stacks"]:
        names, node = [], stack["node"]
        while node:
            names.append(profile["frames"][frames[node]]["name"])
            node = parents[node]
        if stack["aside"] == aside and state in (None, stack["state"]):
            yield names[::-1], stack["value"]


def under(profile, *path, **choice):
    """The value of the stacks that hold these frames in this order."""
    def holds(names):
        rest = iter(names)
        return all(name in rest for name in path)
    return sum(value for names, value in stacks(profile, **choice) if holds(names))


def truth_in(text):
    return {
        words[0]: float(words[1]) for words in map(str.split, text.splitlines()) if words[0].startswith("in_")
    }


@contextmanager
def serving(*command):
    """A process to attach to, which must still be well at the end."""
    process = subprocess.Popen(
        command or [target("waits.c"), "serve"], stdin=subprocess.PIPE, stderr=subprocess.PIPE
    )
    try:
        assert process.stderr.readline() == b"ready\n"
        yield process
        assert process.poll() is None
        process.stdin.close()
        assert process.wait(timeout=60) == 0
    finally:
        process.kill()
        process.stdin.close()
        process.stderr.close()
        process.wait()
