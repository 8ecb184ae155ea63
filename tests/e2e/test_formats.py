"""What a release stored opens whole, and the fields that it printed are still printed."""
import json
import shutil

import pytest

from conftest import ROOT

RELEASED = sorted((ROOT / "tests/data/formats").iterdir())
pytestmark = pytest.mark.parametrize("stored", RELEASED, ids=lambda folder: folder.name)


def leaves(value, path=()):
    if isinstance(value, (dict, list)):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(item, (*path, key))
    elif path != ("perfcase",):
        yield path, value


def fields(document):
    return {tuple(key for key in path if isinstance(key, str)) for path, _ in leaves(document)}


def load(path):
    return json.loads(path.read_text())


def with_cases(folder, stored):
    shutil.copytree(stored / "cases", folder.path / ".perfcase/cases")
    return folder


def test_cases_open_whole(here, stored):
    cases = with_cases(here, stored).ask("report")["cases"]
    assert [case["name"] for case in cases] == ["finished", "unfinished"]
    for case in cases:
        files = sorted((stored / "cases" / case["name"]).iterdir())
        assert len(files) == len(case["entries"])
        for file, entry in zip(files, case["entries"]):
            assert set(leaves(load(file))) <= set(leaves(entry)), file.name


def test_cases_read_as_they_did(here, stored):
    (now,) = with_cases(here, stored).ask("status", "finished")["cases"]
    (then,) = load(stored / "status.json")["cases"]
    assert fields(then) <= fields(now)
    assert (now["state"], now["hypotheses"]) == (then["state"], then["hypotheses"])
    assert "out of ideas" in here.run("report", "finished").out


def test_an_unfinished_case_can_be_finished(here, stored):
    document = with_cases(here, stored).ask("verify", "unfinished", "--set", "n=10", "--min-time", "0s")
    assert (document["hypothesis"], document["advice"]) == ("supported", "stop")


def test_perfcase_yaml_still_means_the_same(repo, stored):
    shutil.copy(stored / "perfcase.yaml", repo.path)
    repo.write("data/x", "")
    (now,) = repo.ask("open", "again", "--workload", "sum")["workloads"]
    (then,) = load(stored / "cases/finished/0001-open.json")["workloads"]
    assert now["keys"] == then["keys"]


@pytest.mark.parametrize("name, code, arguments", [
    ("results", 0, ["bench", "--workload", "named", "--goal", "value<1.5", "--no-counters"]),
    ("error", 4, ["bench", "false"]),
    ("doctor", 0, ["doctor", "--budget", "0s"]),
])
def test_documents_keep_their_fields(here, stored, name, code, arguments):
    shutil.copy(stored / "perfcase.yaml", here.path)
    assert fields(load(stored / f"{name}.json")) <= fields(here.ask(*arguments, expect=code))


@pytest.mark.parametrize("name, flags", [("profile", []), ("heap", ["--heap=exact"])])
def test_profiles_open_whole_and_keep_their_fields(here, stored, name, flags):
    then = load(stored / f"{name}.json")
    read = here.ask("compare", stored / f"{name}.json", stored / f"{name}.json")
    assert read["after"]["budget"] == pytest.approx(then["budget"], abs=1e-8)
    assert {each["name"]: each["after"] for each in read["functions"]} == pytest.approx(
        {each["name"]: each["total"] for each in then["functions"]}, abs=1e-7)
    assert fields(load(stored / "profile-diff.json")) <= fields(read)
    now = here.ask("why", *flags, "--ours", "x", "--", "sh", "-c", "sleep 0.1")
    assert {path for path in fields(then) if path[0] != "gaps"} <= fields(now)
