"""Real programs to profile, and the command lines of the profilers."""
import random
import shlex
import subprocess
from pathlib import Path

from common import PERFCASE

PYTHON = "/usr/bin/python3"
PERF = "perf record -q --no-buildid-cache -e cpu-clock -F 999 -o perf.data --call-graph".split()

LAPS = """import json, sys, time
end = time.monotonic() + float(sys.argv[1])
while time.monotonic() < end:
    json.loads(json.dumps([{"key": str(i)} for i in range(200)]))
"""
SQL = """create table t(a, b);
with recursive c(x) as (select 1 union all select x + 1 from c where x < 900000)
insert into t select x * 7919 % 100003, hex(x * 31) from c;
create index i on t(a, b);
select count(*), sum(length(b)) from (select a, group_concat(b) b from t group by a order by 2);
"""
CXX = """#include <map>
#include <regex>
int main(int, char **words) {
    std::map<std::string, bool> seen;
    return seen[words[1]] = std::regex_match(words[1], std::regex(words[2]));
}
"""


def prepare(folder: Path) -> dict[str, list[str]]:
    """Writes the inputs, and gives the commands that are to be run in that folder."""
    words = random.Random(1)
    (folder / "laps.py").write_text(LAPS)
    (folder / "query.sql").write_text(SQL)
    (folder / "text").write_text(" ".join(str(words.randrange(50_000)) for _ in range(500_000)))
    subprocess.run(
        ["g++", "-E", "-x", "c++", "-o", folder / "source.ii", "-"], input=CXX.encode(), check=True
    )
    cc1plus = subprocess.check_output(["g++", "-print-prog-name=cc1plus"], text=True).strip()
    return {
        "python3": [PYTHON, "laps.py", "2"],
        "sqlite3": ["sqlite3", ":memory:", ".read query.sql"],
        "xz": ["xz", "-kf", "text"],
        "cc1plus": [cc1plus, "-quiet", "-fpreprocessed", "-O2", "source.ii", "-o", "source.s"],
    }


def why(*flags: str) -> list[str]:
    return [PERFCASE, "why", *flags, "--"]


def line(*parts: list[str]) -> str:
    return shlex.join(word for part in parts for word in part)
