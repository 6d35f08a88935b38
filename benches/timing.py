"""Times whole commands, and prints Markdown tables."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

REPOSITORY = Path(__file__).resolve().parents[1]
SHARED = REPOSITORY.parent / "shared"


class Timing(NamedTuple):
    seconds: float
    processor_seconds: float
    # Of the largest process, where a command starts several.
    peak_megabytes: float
    stdout: str


def measure(*command: str | Path, folder: Path | None = None) -> Timing:
    """Runs a command to its end, and stops the benchmark if it fails."""
    environment = os.environ | {"PRESPEC_MIRROR": str(SHARED / "data/nhanes")}
    with tempfile.TemporaryFile("w+") as stdout, tempfile.TemporaryFile("w+") as stderr:
        started = time.perf_counter()
        process = subprocess.Popen(command, stdout=stdout, stderr=stderr, cwd=folder, env=environment)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        stdout.seek(0)
        stderr.seek(0)
        if status != 0:
            sys.exit(f"{' '.join(map(str, command))}\n{stdout.read()}{stderr.read()}")
        peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        return Timing(seconds, usage.ru_utime + usage.ru_stime, peak / 1e6, stdout.read())


def megabytes(folder: Path) -> float:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) / 1e6


def header(*names: str) -> None:
    print()
    row(names)
    row("---" for _ in names)


def row(cells: Iterable[object]) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)
