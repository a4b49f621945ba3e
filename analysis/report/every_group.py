"""Every group in full, as three tables. Each comes in pieces, so that none is held whole."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ...core.compiled import Int32s, Int64s
from ...core.forest import NO_PARENT
from ...core.hierarchy import Hierarchy
from ..statistics.ties import edges_from, weights_between
from .nodes import node_ids, node_names

_PIECE = 1 << 19  # rows, or edges looked at


def group_table(found: Hierarchy) -> Iterator[pa.Table]:
    """A row per group. `within` is the group that it is a member of."""
    forest = found.forest
    for start, stop in _cuts(forest.sizes[forest.vertex_count :]):
        groups = np.arange(start, stop, dtype=np.int32) + forest.vertex_count
        parents = forest.parent[groups]
        nested = parents != NO_PARENT
        yield pa.table(
            {
                "group": node_ids(found, groups),
                "name": node_names(found, groups),
                "level": forest.level[groups],
                "size": forest.sizes[groups],
                "vertices": forest.vertices_beneath[groups],
                "outgoing": found.outgoing[start:stop],
                "within": pc.if_else(nested, node_ids(found, np.maximum(parents, 0)), None),
            }
        )


def member_table(found: Hierarchy) -> Iterator[pa.Table]:
    """A row per member of each group. A member above level 0 is a group, with rows of its own."""
    forest, every = found.forest, found.forest.members[1]
    for start in range(0, max(len(every), 1), _PIECE):
        members = every[start : start + _PIECE]
        yield pa.table(
            {
                "group": node_ids(found, forest.parent[members]),
                **_named(found, "member", members),
                "member_level": forest.level[members],
            }
        )


def tie_table(found: Hierarchy) -> Iterator[pa.Table]:
    """A row per group and original edge that leaves it."""
    graph, parent = found.graph, found.forest.parent
    held = np.flatnonzero(parent[: graph.vertex_count] != NO_PARENT).astype(np.int32)
    for start, stop in _cuts(graph.degrees[held]):
        inside, outside = edges_from(graph, held[start:stop])
        groups, edges = _groups_left(parent, inside, outside)
        inside, outside = inside[edges], outside[edges]
        weights = weights_between(graph, inside, outside)
        yield pa.table(
            {"group": node_ids(found, groups)}
            | _named(found, "inside", inside)
            | _named(found, "outside", outside)
            | ({} if weights is None else {"weight": pa.array(weights)})
        )


def _groups_left(parent: Int32s, inside: Int32s, outside: Int32s) -> tuple[Int32s, Int64s]:
    """Each group that holds an edge's inside end but not its outside one, and that edge's place.

    Both ends climb the forest until they meet. A group's number is higher than its members', so
    the outside end is beneath a group just if it lands on it when it climbs no further than needed.
    """
    edges, group, other = np.arange(len(inside)), inside, outside.copy()
    groups, places = [group[:0]], [edges[:0]]
    while len(edges):
        group = parent[group]
        while (behind := (other != NO_PARENT) & (other < group)).any():
            other[behind] = parent[other[behind]]
        left = (group != NO_PARENT) & (group != other)
        edges, group, other = edges[left], group[left], other[left]
        groups.append(group)
        places.append(edges)
    group, edges = np.concatenate(groups), np.concatenate(places)
    order = np.lexsort((edges, group))
    return group[order], edges[order]


def _named(found: Hierarchy, column: str, nodes: Int32s) -> dict[str, pa.Array]:
    labelled = found.graph.labels is not None
    names = {f"{column}_name": node_names(found, nodes)} if labelled else {}
    return {column: node_ids(found, nodes)} | names


def _cuts(costs: NDArray[Any]) -> Iterator[tuple[int, int]]:
    """Ranges of items that each cost about `_PIECE`. There is one even without items."""
    totals = np.cumsum(costs, dtype=np.int64)
    inner = np.searchsorted(totals, np.arange(_PIECE, costs.sum(dtype=np.int64), _PIECE))
    return pairwise([0, *np.unique(inner).tolist(), len(costs)])
