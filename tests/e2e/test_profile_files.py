"""What --save writes for a profile, and what compare makes of two."""
import copy
import gzip
import json
import random
import xml.etree.ElementTree as ElementTree

import pytest

from conftest import ROOT
from profiles import LAB, inclusive, sampled, stacks, target

STORED = json.loads((ROOT / "tests/data/formats/schema-1/profile.json").read_text())
SVG = "{http://www.w3.org/2000/svg}"


def make(folder, name, costs):
    """costs maps "outer;inner", or "outer;inner state", to seconds. They are sampled each millisecond."""
    profile = {
        **copy.deepcopy(STORED),
        "frames": [],
        "nodes": {"parent": [None], "frame": [None]},
        "stacks": [],
        "gaps": [],
        "ours": {"patterns": []},
    }
    for text, value in costs.items():
        path, _, state = text.partition(" ")
        node = 0
        for function in path.split(";"):
            module = "/usr/lib/libz.so" if function.startswith("z_") else "/home/app"
            profile["frames"].append({"name": function, "module": module, "file": None})
            profile["nodes"]["parent"].append(node)
            profile["nodes"]["frame"].append(len(profile["frames"]) - 1)
            node = len(profile["frames"])
        profile["stacks"].append(
            {
                "node": node,
                "phase": 0,
                "program": 0,
                "state": state or "cpu",
                "aside": None,
                "value": value,
                "error": (value / 1000) ** 0.5,
            }
        )
    folder.write(name, json.dumps(profile))
    return profile


def compare(folder, before, after, *flags):
    make(folder, "old.json", before)
    make(folder, "new.json", after)
    return folder.ask("compare", "old.json", "new.json", *flags)


def test_costs_are_compared_and_not_shares(here):
    difference = compare(
        here,
        {
            "main;parse": 1,
            "main;save disk": 3,
            "main;gone": 0.5,
            "main;grows;z_pack": 0.2,
            "main;rare": 0.002,
        },
        {"main;parse": 1.03, "main;save disk": 0.1, "main;fresh": 0.4, "main;grows;z_pack": 0.5},
    )
    functions = {each["name"]: each for each in difference["functions"]}
    assert difference["kind"] == "profile-diff" and difference["shift"] == "shrank"
    assert {name: each["shift"] for name, each in functions.items()} == {
        "main": "shrank",
        "parse": "noise",
        "save": "shrank",
        "gone": "vanished",
        "fresh": "appeared",
        "grows": "grew",
        "z_pack": "grew",
        "rare": "noise",
    }
    assert (functions["grows"]["before"], functions["grows"]["after"], functions["grows"]["self_after"]) == (
        0.2,
        0.5,
        0,
    )
    assert difference["bottleneck"] == "moved"
    assert difference["before"]["bottleneck"] == {"name": "save", "state": "disk", "value": 3}
    assert difference["after"]["bottleneck"]["name"] == "parse" and difference["after"][
        "ours"
    ] == pytest.approx(1.53)
    report = here.run("compare", "old.json", "new.json").out
    assert (
        "moved from save (3.00 s waiting for the disk) to parse" in report and "within noise  parse" in report
    )


def test_a_near_tie_is_no_move(here):
    assert compare(here, {"a": 1, "b": 0.98}, {"a": 0.98, "b": 1})["bottleneck"] == "unclear"
    assert compare(here, {"a": 2, "b": 0.5}, {"a": 1, "b": 0.5})["bottleneck"] == "stayed"


def test_a_library_is_blamed_on_its_caller_unless_it_is_ours(here):
    costs = {"main;store;z_pack": 2, "main;parse": 1}
    assert compare(here, costs, costs)["after"]["bottleneck"]["name"] == "store"
    ours = compare(here, costs, costs, "--ours", "libz*")["after"]
    assert ours["bottleneck"]["name"] == "z_pack" and ours["ours"] == 2


def test_two_real_profiles_show_the_cure(here):
    for name, flags in ("old.json", []), ("new.json", ["--fixed"]):
        sampled(here, "--save", name, "--", LAB / "compute", *flags)
    difference = here.ask("compare", "old.json", "new.json")
    assert next(each for each in difference["functions"] if each["name"] == "mix")["shift"] == "shrank"
    assert difference["after"]["bottleneck"]["name"] == "finish"


def test_a_difference_is_drawn_and_folded_and_names_stay_text(here):
    odd = "<script>&\x1b\uffff"
    compare(here, {"main;gone": 1, f"main;{odd}": 1}, {f"main;{odd}": 2, "main;wait lock": 0.5},
            "--save", "d.svg", "--save", "d.folded")
    assert here.read("d.folded") == ("main;<script>&\\x1b\uffff 1000000 2000000\nmain;gone 1000000 0\n"
                                     "main;wait;[lock] 0 500000\n")
    picture = ElementTree.parse(here.path / "d.svg")
    widths = {
        (box.find(SVG + "title").text, round(float(box.find(SVG + "rect").get("width")), -1))
        for box in picture.iter(SVG + "g")
    }
    assert ("gone (1.00 s to 0 s, vanished)", 470) in widths
    assert ("<script>&\\x1b? (1.00 s to 2.00 s, grew)", 940) in widths
    assert not list(picture.iter(SVG + "script"))
    assert "\x1b" not in here.run("compare", "old.json", "new.json").out
    assert ".svg" in here.ask("compare", "old.json", "new.json", "--save", "d.pb.gz", expect=2)["message"]


def fields(message):
    """The wire format of protocol buffers, as lists by the number of the field."""
    stream, found = iter(message), {}
    for key in (numbers := varints(stream)):
        value = next(numbers)
        found.setdefault(key >> 3, []).append(bytes(next(stream) for _ in range(value)) if key & 7 else value)
    return found


def varints(stream):
    value = shift = 0
    for byte in stream:
        value, shift = value | (byte & 0x7f) << shift, shift + 7
        if byte < 0x80:
            yield value
            value = shift = 0


def read_pprof(path):
    whole = fields(gzip.decompress(path.read_bytes()))
    strings = [text.decode() for text in whole[6]]
    functions = {each[1][0]: strings[each[2][0]] for each in map(fields, whole[5])}
    locations = {each[1][0]: functions[fields(each[4][0])[1][0]] for each in map(fields, whole[4])}
    types = [strings[fields(each)[1][0]] for each in whole[1]]
    return [
        (
            [locations[number] for number in varints(sample[1][0])][::-1],
            dict(zip(types, varints(sample[2][0]))),
        )
        for sample in map(fields, whole[2])
    ]


@pytest.mark.parametrize(
    "flags, program, function, column, scale",
    [
        ([], ("pools.c", "long_hold"), "wait_once", "wall", 1e9),
        (["--heap"], ("allocations.c", "peak"), "hold", "alloc_space", 1),
    ],
)
def test_every_format_holds_the_same_profile(here, flags, program, function, column, scale):
    saves = [
        word
        for end in ("json", "svg", "folded", "pb.gz", "speedscope.json")
        for word in ("--save", f"p.{end}")
    ]
    profile = here.ask("why", *flags, *saves, "--", target(program[0]), program[1])
    assert json.loads(here.read("p.json")) == profile
    expected = pytest.approx(inclusive(profile, function), rel=1e-3)
    assert inclusive(profile, function) > 0

    folded = [line.rpartition(" ") for line in here.read("p.folded").splitlines()]
    assert (
        sum(int(value) for path, _, value in folded if function in path.split(";")) / min(scale, 1e6)
        == expected
    )

    samples = read_pprof(here.path / "p.pb.gz")
    assert [names for names, _ in samples] == [names for names, _ in stacks(profile)]
    assert sum(values[column] for names, values in samples if function in names) / scale == expected

    scope = json.loads(here.read("p.speedscope.json"))
    number, (only,) = scope["shared"]["frames"].index({"name": function}), scope["profiles"]
    assert (
        sum(weight for stack, weight in zip(only["samples"], only["weights"]) if number in stack) == expected
    )
    assert only["endValue"] == pytest.approx(profile["total"])

    boxes = ElementTree.parse(here.path / "p.svg").iter(SVG + "g")
    width = sum(float(box.find(SVG + "rect").get("width")) for box in boxes
                if box.find(SVG + "title").text.startswith(function + " ("))
    assert width / 1180 == pytest.approx(inclusive(profile, function) / profile["total"], abs=0.01)


def test_files_that_do_not_go_together_are_refused(here):
    make(here, "time.json", {"main": 1})
    make(here, "quick.json", {})
    here.write("text.json", "main 1\n")
    here.run("bench", "--runs", 1, "--save", "results.json", "true")
    for other, problem in {
        ROOT / "tests/data/formats/schema-1/heap.json": "both with --heap",
        "quick.json": "no stacks",
        "results.json": "holds no profile",
        "text.json": "text.json",
        "absent.json": "absent.json",
    }.items():
        assert problem in here.ask("compare", "time.json", other, expect=2)["message"]


def test_a_damaged_profile_is_refused_or_read_but_never_crashes(here):
    chance = random.Random(1)
    sound = make(here, "old.json", {"main;a": 1, "main;b lock": 2})
    codes = set()
    for _ in range(120):
        holder = profile = copy.deepcopy(sound)
        key = chance.choice(["stacks", "nodes", "frames", "phases", "programs", "unit", "runs"])
        while isinstance(holder[key], (dict, list)) and holder[key] and chance.random() < 0.9:
            holder = holder[key]
            key = chance.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
        holder[key] = chance.choice([None, -1, 3, 10**9, 1e300, "", [], {}])
        here.write("new.json", json.dumps(profile))
        codes.add(here.run("compare", "old.json", "new.json", "--save", "d.svg", expect=None).code)
    assert codes == {0, 2}
