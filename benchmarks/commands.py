"""Whole commands, from the shell: start-up, and what has no peer."""

import os
import subprocess
import sys
from pathlib import Path

from inputs import Input, model
from measure import Timing, compare, median, median_of, once

import isoclique as ic

_ISOCLIQUE = str(Path(sys.executable).with_name("isoclique"))


def _run(folder: Path, *words: str, **variables: str) -> Timing:
    environment = os.environ | {"ISOCLIQUE_HOME": str(folder / "home"), **variables}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # or each start would time the compiler
    peak_file = folder / "peak"
    timed = ["/usr/bin/time", "-f", "%M", "-o", str(peak_file), *words]
    timing = once(lambda: subprocess.run(timed, check=True, capture_output=True, env=environment))
    return Timing(timing.seconds, 1024 * int(peak_file.read_text()))


def start_up(given: Input) -> None:
    job = ["run", "--in-memory", str(given.file)]
    for title, words, imported in [
        ("`--help`", ["--help"], "typer"),
        ("`run --in-memory`", job, "pandas, numba"),
        ("`run --in-memory --no-report`", [*job, "--no-report"], "pandas, numba"),
    ]:
        commands = [_ISOCLIQUE, *words], [sys.executable, "-c", f"import {imported}"]
        rounds = [[_run(given.folder, *command) for command in commands] for _ in range(10)]
        ours, theirs = (median_of(list(runs)) for runs in zip(*rounds[1:], strict=True))
        compare(
            title, given.name * (words != ["--help"]), ours, f"`import {imported}`", theirs, 0.5
        )


def without_peer(given: Input) -> list[tuple[str, str, Timing]]:
    folder = given.folder
    job = _ISOCLIQUE, "run", "--in-memory", str(given.file)
    first = _run(folder, *job, NUMBA_CACHE_DIR=str(folder / "no cache"))
    rows = [("First `run --in-memory`, which compiles", given.name, first)]
    _run(folder, _ISOCLIQUE, "verify")
    rows.append(("`verify`", "", _run(folder, _ISOCLIQUE, "verify")))
    graph = model(200_000)
    for suffix in "txt.gz", "csv", "parquet", "graphml", "gexf":
        path = folder / f"formats.{suffix}"
        written = median(lambda path=path: ic.write(graph, path), seconds=2)
        read = median(lambda path=path: ic.read(path), seconds=2)
        rows += [(f"Write {suffix}", "model-1m", written), (f"Read {suffix}", "model-1m", read)]
    return rows
