"""What the directions of a graph's links show, beside a uniform random directed graph.

The survey's case for the copying model is that the web has power-law in-degrees and many complete
bipartite subgraphs, and that such a random graph has neither.
"""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import bdtrc

from ...core.compiled import Floats, Int64s, interruptibly
from ...core.errors import InputError, IsocliqueError
from ...core.graph import Graph
from ...core.hierarchy import Hierarchy
from ...core.hierarchy import hierarchy as contract
from ...core.parameters import whole
from ...core.progress import task
from ..tables import Counts
from .bicliques import Links, count_bicliques, expected_bicliques
from .fits import fit_power_law
from .inference import SIGNIFICANT
from .nests import LARGER
from .samples import Sample

MOST_REREAD_EDGES = 30_000_000


class Directions:
    """The in-degrees and bicliques of a graph that has kept its `arcs`."""

    def __init__(self, graph: Graph, seed: int = 0) -> None:
        if graph.arcs is None:
            raise InputError(
                "The graph has no directed links. Read it with directed=True, or give a result "
                "of copying or evolving."
            )
        self._links, self._seed = interruptibly(Links.of, graph.vertex_count, *graph.arcs), seed
        self.vertex_count, self.link_count = graph.vertex_count, len(self._links.targets)
        in_degrees = np.bincount(self._links.targets, minlength=self.vertex_count)
        self.in_degrees = Counts.of(in_degrees)
        self.fit = fit_power_law(Sample.of(in_degrees))

    @property
    def highest_by_chance(self) -> int:
        """The in-degree that no vertex exceeds in 99 random graphs of 100."""
        mean = self.link_count // max(self.vertex_count, 1)
        candidates = np.arange(min(self.vertex_count, 10 * mean + 50))
        return int(np.count_nonzero(self.above_by_chance(candidates) > SIGNIFICANT))

    def above_by_chance(self, in_degree: Int64s) -> Floats:
        """How many vertices of the random graph exceed each in-degree, on average."""
        n = self.vertex_count
        return np.asarray(n * bdtrc(in_degree, n - 1, self.link_count / max(n * (n - 1), 1)))

    @cached_property
    def bicliques(self) -> list[dict[str, Any]]:
        return self.bicliques_up_to(3)

    def bicliques_up_to(self, largest: int) -> list[dict[str, Any]]:
        n, m, seed = self.vertex_count, self.link_count, self._seed
        with task("Counting complete bipartite subgraphs"):
            own = interruptibly(count_bicliques, self._links, largest, seed)
            random = interruptibly(lambda: count_bicliques(_uniform(n, m, seed), largest, seed))
        return [
            {
                "fans": i,
                "centres": j,
                "count": _fitting_a_column(count.value),
                "error": count.error,
                "random": _fitting_a_column(random[i, j].value),
                "random_expected": float(expected_bicliques(n, m, i, j)),
            }
            for (i, j), count in own.items()
        ]

    def to_dict(self) -> dict[str, Any]:
        return {
            "links": self.link_count,
            "in_degree_fit": vars(self.fit),
            "highest_in_degree": int(self.in_degrees.k.max(initial=0)),
            "highest_by_chance": self.highest_by_chance,
            "bicliques": self.bicliques,
        }


def bicliques(graph: Graph, largest: int = 3, *, seed: int = 0) -> pd.DataFrame:
    """Count a directed graph's complete bipartite subgraphs, beside those of a random graph.

    K(i,j) is i fans that each link to the same j centres. Loops and repeats count for nothing.

    Args:
        graph: A graph that was read with `directed=True`, or made by `copying` or `evolving`.
        largest: The most fans, and the most centres. The least is 2.
        seed: For the random graph, and for the sample behind an estimate.

    Returns:
        A row for each number of `fans` and `centres`. `count` is exact where `error` is 0. Where
        that is too costly, it is an estimate with that standard error. `random` is the count in one
        uniform directed graph with as many vertices and links, and `random_expected` their mean.

    Example:
        >>> table = ic.bicliques(ic.copying(2000, 5, 0.5, seed=1))
        >>> bool((table["count"] > 10 * table["random_expected"]).all())
        True
    """
    largest = whole(largest, "The largest side", least=2)
    return pd.DataFrame(Directions(graph, whole(seed, "The seed")).bicliques_up_to(largest))


class Mutual(NamedTuple):
    """The graph of the links that run both ways, under the same definition."""

    edges: int
    larger: int
    """The groups of three or more at level 0."""
    depth: int


def may_be_directed(graph: Graph) -> bool:
    """An undirected graph's file gives each edge once, or each edge twice."""
    return graph.as_mutual is not None and graph.dropped_repeats not in (0, graph.edge_count)


def with_mutual_links(hierarchy: Hierarchy) -> Mutual | None:
    """None if the input has no directions, is too large to read twice, or is no longer there."""
    graph = hierarchy.graph
    if not (graph.as_mutual and may_be_directed(graph)) or graph.edge_count > MOST_REREAD_EDGES:
        return None
    try:
        mutual = graph.as_mutual()
    except IsocliqueError, OSError:
        return None
    if mutual.source.get("sha256") != graph.source.get("sha256"):
        return None
    if mutual.edge_count in (0, graph.edge_count):
        return None
    levels = contract(mutual, hierarchy.definition)
    return Mutual(
        mutual.edge_count, Counts.at(0, levels.size_columns()).within(LARGER), levels.depth
    )


def _uniform(n: int, links: int, seed: int) -> Links:
    drawn = np.random.default_rng(seed).choice(n * (n - 1), links, False, shuffle=False)
    sources, others = np.divmod(drawn, max(n - 1, 1))
    return Links.of(n, sources, others + (others >= sources))


def _fitting_a_column(count: int) -> float:
    """A table's whole numbers have 64 bits."""
    return count if count < 2**63 else float(count)
