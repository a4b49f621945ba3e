"""Time `refresh`, and `run` into a running server, beside the commands of an earlier checkout.

uv run --group benchmark python benchmarks/refreshing.py EARLIER [refresh] [run] [memory]

EARLIER is the `isoclique` program of that checkout. Both sides use this checkout's server.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import numpy as np
import psutil
from inputs import model
from measure import Timing, figure, heading, median_of, once, require_same, row
from turns import Side, in_turns

import isoclique as ic

OURS = str(Path(sys.executable).with_name("isoclique"))
CHANGED = 0.001
ROUNDS = 3
TURN_SECONDS = 2.0, 3.0  # ours and the earlier one's, so that they end at about the same time
READ_BACK = "import isoclique as ic, sys; ic.connect()[sys.argv[1]].hierarchy()"


class Bench:
    def __init__(self, folder: Path, earlier: str) -> None:
        self.folder, self.earlier = folder, earlier
        self.server = ic.LocalServer(folder / "home")
        address = {"NEO4J_URI": str(self.server.start().bolt)}
        self.environment = os.environ | address | {"NEO4J_PASSWORD": self.server.password}
        self.environment.pop("PYTHONDONTWRITEBYTECODE", None)

    def command(self, *words: object) -> Timing:
        """The whole process: its time, its peak memory, and what it printed."""
        peak = self.folder / "peak"
        timed = ["/usr/bin/time", "-f", "%M", "-o", str(peak), *map(str, words)]
        timing = once(lambda: subprocess.check_output(timed, env=self.environment))
        return Timing(timing.seconds, 1024 * int(peak.read_text()), 1, timing.result)

    def run(self, program: str, file: Path, name: str, *more: str) -> Timing:
        timing = self.command(*_run_words(program, file, name), *more)
        timing.result = json.loads(timing.result)["levels"]
        return timing

    def warm_up(self) -> None:
        """The server's and both sides' compilers, on every statement that is timed."""
        old, new = files(self.folder, 10_000)
        for program, name in (self.earlier, "warm earlier"), (OURS, "warm"):
            self.run(program, old, name)
            self.run(program, new, name, "--replace")
        self.command(OURS, "refresh", "warm", old)

    def refresh(self, prime_vertices: int) -> None:
        old, new = files(self.folder, prime_vertices)
        self.run(OURS, old, "daily")
        self.run(self.earlier, old, "daily earlier")
        days = [
            (
                self.command(OURS, "refresh", "daily", file, "--json"),
                self.run(self.earlier, file, "daily earlier", "--replace"),
            )
            for file in (new, old) * 3  # the first day warms the server up at this size
        ]
        ours, theirs = (median_of(list(side)) for side in zip(*days[1:], strict=True))
        with ic.connect(self.server) as db:
            require_same("Refresh", db["daily"].hierarchy().records(), days[-1][1].result)
        _show(f"`refresh`, {CHANGED:.1%} of the edges changed", ours, "`run --replace`", theirs)

    def read_back(self, prime_vertices: int) -> None:
        """The peak above that of reading a small graph, which is the program's own."""
        with ic.connect(self.server) as db:
            for name, size in ("small", 10_000), ("large", prime_vertices):
                db.load_and_contract(model(size), name, ic.Definition())
            edges = {record["name"]: record["edges"] for record in db.records()}
        small, large = (
            self.command(sys.executable, "-c", READ_BACK, n) for n in ("small", "large")
        )
        cost = (large.peak - small.peak) / (edges["large"] - edges["small"])
        print(f"\nReading {edges['large']:,} edges back takes {cost:.0f} bytes an edge.")


@contextmanager
def new_bench(earlier: str) -> Iterator[Bench]:
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), earlier)
        try:
            yield bench
        finally:
            bench.server.stop()


def files(folder: Path, prime_vertices: int) -> tuple[Path, Path]:
    """A model graph, and one in which half of `CHANGED` is removed and half is added."""
    graph, rng = model(prime_vertices), np.random.default_rng(1)
    edges = np.column_stack(graph.edges())
    count = max(1, round(CHANGED * len(edges) / 2))
    kept = np.delete(edges, rng.choice(len(edges), count, replace=False), axis=0)
    edited = np.concatenate((kept, rng.integers(graph.vertex_count, size=(count, 2))))
    paths = folder / f"{len(edges)}-old.txt", folder / f"{len(edges)}-new.txt"
    for path, rows in zip(paths, (edges, edited), strict=True):
        np.savetxt(path, rows, fmt="%d")
    return paths


def run_anew(folder: Path, earlier: str, prime_vertices: int, *, whole: bool) -> None:
    """Each on a new server of its own, as a fuller database could slow the later runs."""
    file, warming = files(folder, prime_vertices)[0], files(folder, prime_vertices // 20)[0]
    rounds = []
    for _ in range(ROUNDS):
        with ExitStack() as stack:
            sides = []
            for program in OURS, earlier:
                own = stack.enter_context(new_bench(earlier))
                own.run(program, warming, "warm")
                server = psutil.Process(own.server.status().pid)
                sides.append(Side(_run_words(program, file, "timed"), own.environment, server))
            rounds.append(in_turns(sides, (None, None) if whole else TURN_SECONDS))
        print(*(f"{figure(timing.seconds)} s" for timing in rounds[-1]), file=sys.stderr)
    ours, theirs = (median_of(list(side)) for side in zip(*rounds, strict=True))
    ours.result, theirs.result = (json.loads(t.result)["levels"] for t in (ours, theirs))
    require_same("Run", ours.result, theirs.result)
    _show("`run` into a running server", ours, "`run`", theirs)


def _run_words(program: str, file: Path, name: str) -> list[str]:
    return [program, "run", str(file), "--name", name, "--no-report", "--json"]


def _show(path: str, ours: Timing, other: str, theirs: Timing) -> None:
    times = (f"{figure(timing.seconds)} s (n={timing.runs})" for timing in (ours, theirs))
    edges = f"{theirs.result[0]['edges']:,}"
    row(path, edges, next(times), other, next(times), f"{figure(theirs.seconds / ours.seconds)}x")


def main() -> None:
    parts = ["refresh", "run", "memory"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("earlier")
    parser.add_argument("parts", nargs="*", choices=[[], *parts], help="by default, all")
    parser.add_argument("--scale", type=float, default=1, help="of the graphs' sizes")
    parser.add_argument("--whole", action="store_true", help="time each `run` in one piece")
    options = parser.parse_args()
    chosen, large = options.parts or parts, int(1_000_000 * options.scale)
    heading("Path", "Edges", "isoclique", "Earlier", "Its time", "Speed-up")
    if "refresh" in chosen:
        with new_bench(options.earlier) as bench:
            bench.warm_up()
            bench.refresh(large // 5)
    if "run" in chosen:
        with tempfile.TemporaryDirectory() as folder:
            run_anew(Path(folder), options.earlier, large, whole=options.whole)
    if "memory" in chosen:
        with new_bench(options.earlier) as bench:
            bench.read_back(large)


if __name__ == "__main__":
    main()
