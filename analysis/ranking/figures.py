"""The figures that explain a group: how closed it is, and what ties it to the rest."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from ...core.compiled import Floats, Int32s, Int64s, blocks, in_threads, offsets_of
from ...core.graph import Graph
from ...core.search import Groups
from ..statistics.hosts import host_counts
from ..statistics.ties import Ties, group_edges, outside_ties, weights_between

MOST_TIES = 5
_GROUPS_PER_BLOCK = 2**15


class _Surroundings(NamedTuple):
    """The first three have a value for each group, and the rest one for each strong tie."""

    neighbours: Int64s
    weight_inside: Floats
    weight_leaving: Floats
    vertices: Int32s
    links: Int64s
    weights: Floats


def inner_edges(graph: Graph, groups: Groups) -> Int64s:
    ends = np.add.reduceat(graph.degrees[groups.members], groups.offsets[:-1], dtype=np.int64)
    return np.asarray((ends - groups.outgoing) // 2)


def explain(graph: Graph, groups: Groups) -> tuple[pa.Table, Ties]:
    """A row of figures for each group, and its `MOST_TIES` strongest outside ties."""
    sizes, inside = groups.sizes, inner_edges(graph, groups)
    pairs = sizes * (sizes - 1) // 2
    parts = in_threads(
        lambda cut: _surroundings(graph, groups, *cut), blocks(len(sizes), _GROUPS_PER_BLOCK)
    )
    around = _Surroundings(*map(np.concatenate, zip(*parts, strict=True)))
    figures = {
        "size": sizes,
        "missing": pairs - inside,
        "density": inside / pairs,
        "outgoing": groups.outgoing,
        "outgoing_per_member": groups.outgoing / sizes,
        "neighbours": around.neighbours,
    }
    if graph.weights is not None:
        figures |= {"weight_inside": around.weight_inside, "weight_leaving": around.weight_leaving}
    if (hosts := host_counts(graph, groups.offsets, groups.members)) is not None:
        figures["hosts"] = hosts
    offsets = offsets_of(np.minimum(around.neighbours, MOST_TIES))
    ties = Ties(offsets, around.vertices, around.links, around.weights)
    return pa.table(figures), ties


def _surroundings(graph: Graph, groups: Groups, start: int, stop: int) -> _Surroundings:
    offsets = groups.offsets[start : stop + 1]
    edges = group_edges(graph, offsets - offsets[0], groups.members[offsets[0] : offsets[-1]])
    if (weights := weights_between(graph, edges.member, edges.neighbour)) is None:
        weights = np.ones(len(edges.group))
    ties = outside_ties(edges, weights)
    neighbours = np.diff(ties.offsets)
    strong = np.arange(len(ties.links)) - np.repeat(ties.offsets[:-1], neighbours) < MOST_TIES
    inside, leaving = (
        np.bincount(edges.group, weights * part, stop - start).astype(np.float64)
        for part in (edges.inside, ~edges.inside)
    )
    kept = ties.vertices[strong], ties.links[strong], ties.weights[strong]
    return _Surroundings(neighbours, inside / 2, leaving, *kept)
