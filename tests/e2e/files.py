"""What the tests of show and compare share. tests/data/files has a folder of samples for each format."""
from conftest import ROOT

SAMPLES = ROOT / "tests/data/files"
EVERY_SAMPLE = sorted(SAMPLES.glob("*/*"))


def flags_for(sample):
    return ["--value", "results.throughput_ops_per_s"] if sample.parent.name in ("json", "jsonl") else []


def put(folder, content, name="file"):
    path = folder.path / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return name


def show(folder, content, *flags):
    return folder.ask("show", put(folder, content), *flags)


def refusal(folder, content, *flags):
    message = folder.ask("show", put(folder, content), *flags, expect=2)["message"]
    assert message.startswith("file: ")
    return message


def values(document, metric=None):
    """Each benchmark's samples of one metric, or of its first. A summary is a bare number."""
    found = {}
    for benchmark in document["benchmarks"]:
        metrics = benchmark["metrics"]
        measure = metrics.get(metric or next(iter(metrics), None))
        if measure:
            found[benchmark["name"]] = rounded(measure["samples"] or measure["median"])
    return found


def rounded(value):
    return [rounded(each) for each in value] if isinstance(value, list) else float(f"{value:.11g}")


def failures(document):
    return [benchmark["name"] for benchmark in document["benchmarks"] if benchmark.get("failure")]


def selves(document):
    return {each["name"]: rounded(each["self"]) for each in document["functions"] if each["self"]}


def warned(document, part):
    return any(part in warning for warning in document["warnings"])
