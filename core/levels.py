"""The level loop: choose groups, contract them, and search again where the graph changed."""

from collections.abc import Iterator
from itertools import count, pairwise
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from .compiled import Int32s, Int64s, interruptibly, kernel, offsets_of, stop_flag
from .contraction import UNCOUNTED, ShrinkingGraph
from .definition import Definition
from .forest import NO_PARENT, Forest
from .groups.kind import Kind
from .groups.surroundings import Surroundings
from .level_tables import FOUND, GONE, Levels, Tallies, tally
from .limits import release_pages
from .parameters import whole
from .rows import Rows, RowSource
from .search import Groups, gathered, search
from .selection import greedy_choice

_MEMBERS_IN_A_LARGE_LEVEL = 2**19  # from here on, memory is worth some time
_NO_GROUPS = gathered([])


class _Contracted(NamedTuple):
    """The groups of one level, side by side."""

    members: Int32s
    sizes: NDArray[Any]
    outgoing: NDArray[Any]


def contract_levels(
    source: RowSource,
    definition: Definition,
    found: Groups | None = None,
    *,
    levels: int | None = None,
    recorded: Forest | None = None,
) -> Levels:
    """Contract `levels` times, or until no isolated group is left.

    `found` are the groups of level 0. Without them, the source must be whole `Rows` that the caller
    has no more use for: they are searched here, and their degrees are overwritten to save a copy.
    A `recorded` forest is replayed first, as it is, and `levels` counts on from its top.
    """
    replay = _recorded_groups(recorded) if recorded else iter(())
    if levels is not None:
        levels = whole(levels, "The number of levels") + (recorded.depth if recorded else 0)

    def contract() -> Levels:
        tallies, contracted = _loop(source, definition.kind, found, replay, levels)
        forest, outgoing = _nested(len(source.degrees), contracted)
        return Levels(definition, forest, outgoing, Tallies(*np.concatenate(tallies).T))

    return interruptibly(contract)


def _loop(
    source: RowSource, kind: Kind, found: Groups | None, replay: Iterator[Groups], last: int | None
) -> tuple[list[Int64s], list[_Contracted]]:
    """Each level's tallies, and the groups that were contracted in it."""
    degrees = source.degrees.copy() if found else source.degrees
    found = found or search(cast(Rows, source), kind)
    graph = ShrinkingGraph(source, degrees)
    surroundings = Surroundings(graph, kind.rule)
    tallies, contracted = [tally(0, GONE, degrees[:0], degrees)], []
    for level in count():
        given = next(replay, None)
        chosen = given or greedy_choice(found, surroundings.scratch)
        sizes = _sizes(chosen.offsets)
        tallies.append(tally(level, FOUND, _sizes(found.offsets), sizes))
        if len(sizes) == 0 or level == last or stop_flag()[0]:
            break
        # Only a greedy choice is sure to touch every group that it passes over.
        passed_over = found.members if given else None
        found = _NO_GROUPS  # frees them before memory is at its peak
        members, is_large = chosen.members, len(chosen.members) > _MEMBERS_IN_A_LARGE_LEVEL
        if is_large:
            release_pages()
        changed, gone, come, outgoing = graph.contract(chosen)
        tallies.append(tally(level + 1, GONE, gone, come))
        del gone, come, chosen
        if is_large:
            sizes, outgoing = _narrowed(sizes), _narrowed(outgoing)
            release_pages()
        contracted.append(_Contracted(members, sizes, outgoing))
        if passed_over is not None:
            changed = np.concatenate((changed, passed_over))
        pivots = kind.revisit(surroundings, changed[: len(sizes)], changed)
        del changed
        rows, pivots = kind.prepare(surroundings, pivots)
        found = search(rows, kind, pivots)
    return tallies, contracted


def _narrowed(counts: NDArray[Any]) -> NDArray[Any]:
    return counts.astype(np.min_scalar_type(-counts.max() - 1))


@kernel
def _sizes(offsets: Int64s) -> Int32s:
    sizes = np.empty(len(offsets) - 1, np.int32)
    for group in range(len(sizes)):
        sizes[group] = offsets[group + 1] - offsets[group]
    return sizes


def _recorded_groups(forest: Forest) -> Iterator[Groups]:
    """Each level's groups, with their outgoing edges left for the contraction to count."""
    forest = forest.canonical()
    offsets, nodes = forest.members
    members = forest.first_vertex[nodes]
    bounds = np.searchsorted(forest.level, np.arange(1, forest.depth + 2))
    for first, last in pairwise(bounds):
        own = offsets[first : last + 1]
        yield Groups(own - own[0], members[own[0] : own[-1]], np.full(last - first, UNCOUNTED))


def _nested(vertex_count: int, contracted: list[_Contracted]) -> tuple[Forest, Int64s]:
    """The forest of each level's groups, numbered by first vertex, and their outgoing edges."""
    if not contracted:
        return Forest.flat(vertex_count), np.empty(0, np.int64)
    members, sizes, outgoing = map(np.concatenate, zip(*contracted, strict=True))
    offsets = offsets_of(sizes)
    born = np.repeat(np.arange(1, len(contracted) + 1), [len(own.sizes) for own in contracted])
    order = np.argsort(born << 32 | members[offsets[:-1]])
    parent = np.full(vertex_count + len(order), NO_PARENT, np.int32)
    _adopt(offsets, members, order, np.arange(vertex_count, dtype=np.int32), parent)
    level = np.zeros(len(parent), np.int32)
    level[vertex_count:] = born
    return Forest(vertex_count, parent, level), outgoing[order].astype(np.int64, copy=False)


@kernel
def _adopt(
    offsets: Int64s, members: Int32s, order: Int64s, node_at: Int32s, parent: Int32s
) -> None:
    """Number the groups in `order`. `node_at` has the node that stands in each vertex's place."""
    for node, group in enumerate(order, len(node_at)):
        for position in range(offsets[group], offsets[group + 1]):
            parent[node_at[members[position]]] = node
        node_at[members[offsets[group]]] = node
