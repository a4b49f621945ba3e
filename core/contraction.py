"""A graph that shrinks level by level, at a cost in proportion to what changes.

A contracted group keeps its first member's number, so numbers stay in vertex order. Degrees are
always true, but a neighbour's row is only marked stale, and rewritten when a search is about to
read it. A hub beside thousands of levels is therefore never rewritten at all.

A group that is isolated after a contraction holds a new vertex, a vertex whose degree fell, or a
member of a group that was passed over. Only pivots beside those are searched again.
"""

import math
from typing import NamedTuple

import numpy as np

from .compiled import Flags, Int32s, Int64s, inline, kernel
from .definition import Definition
from .graph import Graph
from .search import Groups, Rows
from .sorting import sort_row


class Change(NamedTuple):
    """What one contraction did to the degrees."""

    degrees_gone: Int32s
    degrees_come: Int32s
    vertices: Int32s
    """The new vertices, and those whose degree fell."""
    outgoing: Int64s
    """The edges that left each group."""


class ShrinkingGraph:
    def __init__(self, graph: Graph) -> None:
        count = graph.vertex_count
        self._used = len(graph.indices)
        neighbours = np.empty(self._used + 2 * count, np.int32)  # untouched room costs nothing
        neighbours[: self._used] = graph.indices
        self.rows = Rows(graph.indptr[:-1].copy(), graph.degrees.copy(), neighbours)
        self._stale_lengths = np.zeros(count, np.int32)  # 0 for a row that is up to date
        self._heads = np.arange(count, dtype=np.int32)
        self._flags = np.zeros(count, np.bool_)
        self._largest_clique = math.isqrt(2 * graph.edge_count) + 1

    def contract(self, groups: Groups) -> Change:
        """Make each of the disjoint groups one vertex."""
        degrees = self.rows.degrees
        member_degrees = degrees[groups.members]
        heads = groups.members[groups.offsets[:-1]]
        outgoing = np.empty(len(heads), np.int64)
        rows, fallen, fallen_from = _merge_groups(
            *self.rows, self._stale_lengths, self._heads, self._flags,
            groups.offsets, groups.members, self._used, outgoing,
        )  # fmt: skip
        self._append(rows)
        return Change(
            np.concatenate((member_degrees, fallen_from)),
            np.concatenate((degrees[heads], fallen_from - np.int32(1))),
            np.concatenate((heads, fallen)),
            outgoing,
        )

    def pivots_around(self, changed: Int32s, definition: Definition) -> Int32s:
        """The possible pivots of groups that hold a changed vertex, with their rows made ready."""
        # No member's degree + 1 is over `spread` times its pivot's.
        spread = math.inf if definition.stars else 1 + definition.c + 1e-9
        highest = 1 if definition.stars else spread * self._largest_clique
        return _prepare_pivots(
            *self.rows, self._stale_lengths, self._heads, self._flags,
            changed, spread, float(highest),
        )  # fmt: skip

    def _append(self, rows: Int32s) -> None:
        end = self._used + len(rows)
        if end > len(self.rows.neighbours):
            larger = np.empty(2 * end, np.int32)
            larger[: self._used] = self.rows.neighbours[: self._used]
            self.rows = self.rows._replace(neighbours=larger)
        self.rows.neighbours[self._used : end] = rows
        self._used = end


@inline
def _head_of(heads: Int32s, vertex: int) -> int:
    while heads[np.uint32(vertex)] != vertex:
        heads[vertex] = heads[heads[vertex]]
        vertex = heads[vertex]
    return vertex


@inline
def _refresh(
    starts: Int64s, neighbours: Int32s, stale_lengths: Int32s, heads: Int32s, vertex: int
) -> None:
    """Rename a stale row's entries to today's vertices, and drop the repeats that makes."""
    start, stop = starts[vertex], starts[vertex] + stale_lengths[vertex]
    for position in range(start, stop):
        neighbours[position] = _head_of(heads, neighbours[position])
    sort_row(neighbours, start, stop)
    end = start + 1
    for position in range(start + 1, stop):
        neighbours[end] = neighbours[position]
        end += neighbours[end] != neighbours[end - 1]
    stale_lengths[vertex] = 0


@kernel
def _merge_groups(
    starts: Int64s,
    degrees: Int32s,
    neighbours: Int32s,
    stale_lengths: Int32s,
    heads: Int32s,
    is_new: Flags,
    offsets: Int64s,
    members: Int32s,
    first_free: int,
    outgoing: Int64s,
) -> tuple[Int32s, Int32s, Int32s]:
    """Returns the new rows, which belong at `first_free`, and each fall of a degree by one."""
    room = 0
    for member in members:
        if stale_lengths[member]:
            _refresh(starts, neighbours, stale_lengths, heads, member)
        room += degrees[member]
    for group in range(len(offsets) - 1):
        is_new[members[offsets[group]]] = True
        for position in range(offsets[group], offsets[group + 1]):
            heads[members[position]] = members[offsets[group]]

    rows = np.empty(room, np.int32)
    fallen, fallen_from = np.empty(room, np.int32), np.empty(room, np.int32)
    end = falls = 0
    for group in range(len(offsets) - 1):
        head, start, stop = members[offsets[group]], end, end
        for place in range(offsets[group], offsets[group + 1]):
            member = members[place]
            for position in range(starts[member], starts[member] + degrees[member]):
                rows[stop] = heads[np.uint32(neighbours[position])]
                stop += rows[stop] != head
        outgoing[group] = stop - start
        sort_row(rows, start, stop)
        for position in range(start, stop):
            outside = rows[position]
            if end == start or outside != rows[end - 1]:
                rows[end] = outside
                end += 1
                if not is_new[outside] and stale_lengths[outside] == 0:
                    stale_lengths[outside] = degrees[outside]
            elif not is_new[outside]:
                fallen[falls], fallen_from[falls] = outside, degrees[outside]
                degrees[outside] -= 1
                falls += 1
        starts[head], degrees[head] = first_free + start, end - start
    for member in members:
        is_new[member] = False
    return rows[:end], fallen[:falls], fallen_from[:falls]


@kernel
def _prepare_pivots(
    starts: Int64s,
    degrees: Int32s,
    neighbours: Int32s,
    stale_lengths: Int32s,
    heads: Int32s,
    listed: Flags,
    changed: Int32s,
    spread: float,
    highest_degree: float,
) -> Int32s:
    seeds = np.empty(len(changed), np.int32)
    seed_count = room = 0
    for vertex in changed:
        vertex = _head_of(heads, vertex)
        if degrees[vertex] <= highest_degree and not listed[vertex]:
            listed[vertex] = True
            seeds[seed_count] = vertex
            seed_count += 1
            room += degrees[vertex] + 1

    pivots = np.empty(room, np.int32)
    count = seed_count
    for place in range(seed_count):
        pivots[place] = seed = seeds[place]
        if stale_lengths[seed]:
            _refresh(starts, neighbours, stale_lengths, heads, seed)
        for position in range(starts[seed], starts[seed] + degrees[seed]):
            other = neighbours[position]
            ranks_before = degrees[other] + (other > seed) <= degrees[seed]
            if ranks_before and degrees[seed] < spread * (degrees[other] + 1) and not listed[other]:
                listed[other] = True
                pivots[count] = other
                count += 1

    for pivot in pivots[:count]:
        listed[pivot] = False
        if stale_lengths[pivot]:
            _refresh(starts, neighbours, stale_lengths, heads, pivot)
        for position in range(starts[pivot], starts[pivot] + degrees[pivot]):
            other = neighbours[position]
            if stale_lengths[other] and degrees[other] < spread * (degrees[pivot] + 1):
                _refresh(starts, neighbours, stale_lengths, heads, other)
    return pivots[:count]
