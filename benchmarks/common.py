"""What the benchmarks share."""
import json
import os
import shutil
import subprocess
from pathlib import Path
from typing import Any

PERFCASE = str(Path(shutil.which(os.environ.get("PERFCASE", "perfcase")) or "perfcase").resolve())


def perfcase_bench(*arguments: str) -> Any:
    done = subprocess.run([PERFCASE, "bench", "--json", *arguments], stdout=subprocess.PIPE, check=True)
    return json.loads(done.stdout)


def hyperfine_version() -> str:
    return subprocess.check_output(["hyperfine", "--version"], text=True).strip()


def print_table(header: list[str], rows: list[list[str]]) -> None:
    print("| " + " | ".join(header) + " |")
    print("|---" * len(header) + "|")
    for row in rows:
        print("| " + " | ".join(row) + " |")
    print(flush=True)
