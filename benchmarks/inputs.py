"""The graphs that are timed."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import networkit as nk
import numpy as np
import peers
from measure import Timing, median

import isoclique as ic

SHARED_GRAPHS = Path(__file__).resolve().parents[2] / "shared" / "graphs"


@dataclass
class Input:
    name: str
    make: Callable[[], ic.Graph]
    folder: Path
    is_small: bool = False

    @cached_property
    def graph(self) -> ic.Graph:
        """Numbered from 0 without gaps, which is all that some of the alternatives can read."""
        made = self.make()
        number = np.cumsum(made.degrees > 0) - 1
        return ic.Graph.from_edges(number[-1] + 1, *(number[ends] for ends in made.edges()))

    @cached_property
    def networkit(self) -> nk.Graph:
        return peers.to_networkit(self.graph.vertex_count, *self.graph.edges())

    @cached_property
    def networkit_levels(self) -> Timing:
        """Takes minutes, and two comparisons need it."""
        return median(lambda: peers.all_levels(self.networkit))

    @cached_property
    def file(self) -> Path:
        path = self.folder / f"{self.name}.txt"
        np.savetxt(path, np.column_stack(self.graph.edges()), fmt="%d")
        return path

    def target(self, ratio: float) -> float:
        """On a small graph the aim is only to be no slower."""
        return min(ratio, 1) if self.is_small else ratio


def model(prime_vertices: int, mu: float = 0.5) -> ic.Graph:
    """At mu = 0.5 it has a little over five edges per prime vertex."""
    return ic.expand(ic.barabasi_albert(prime_vertices, 3, seed=1), mu, seed=1)


def shuffled() -> ic.Graph:
    """Another model, with its vertices in random order so that nothing is near in memory."""
    prime = ic.power_law(300_000, 2.8, min_degree=4, max_degree=300, seed=7)
    graph = ic.expand(prime, 0.3, attach="random", reduce=True, seed=7)
    order = np.random.default_rng(7).permutation(graph.vertex_count)
    return ic.Graph.from_edges(graph.vertex_count, *(order[ends] for ends in graph.edges()))


def choose(names: list[str], folder: Path) -> list[Input]:
    """Built-in inputs by name; any other name is a graph file."""
    known = {
        "model": lambda: model(1_000_000),
        "model-1m": lambda: model(200_000),
        "cnr-2000": lambda: ic.read(SHARED_GRAPHS / "cnr-2000.txt.gz"),
        "shuffled": shuffled,
        "small": lambda: ic.read(SHARED_GRAPHS / "CA-GrQc.txt"),
    }
    return [
        Input(Path(name).name, known.get(name, lambda n=name: ic.read(n)), folder, name == "small")
        for name in names
    ]
