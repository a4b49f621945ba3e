"""A graph that shrinks level by level, at a cost in proportion to what changes.

It overlays the rows of level 0, which stay as they are. A contracted group keeps its first member's
number, so numbers stay in vertex order. Degrees are always true, but a neighbour's row is only
marked stale. It is copied and rewritten when it is fetched, so a hub beside thousands of levels is
never touched at all.
"""

from typing import NamedTuple

import numpy as np

from .compiled import Int32s, Int64s, inline, kernel
from .rows import Rows, RowSource
from .search import Groups
from .sorting import sort_row

UNCOUNTED = -1  # in place of a group's outgoing edges
_NOT_COPIED = 0
_MOST_ROOM_AT_FIRST = 2**28  # room that is never written takes no memory, only addresses


class Change(NamedTuple):
    """What one contraction did."""

    changed: Int32s
    """The new vertices, then an old vertex for each time that one's degree fell by 1."""
    degrees_gone: Int32s
    degrees_come: Int32s
    outgoing: Int64s
    """The edges that left each group."""


class _Overlay(NamedTuple):
    starts: Int64s
    degrees: Int32s
    """0 for a vertex that has been absorbed."""
    neighbours: Int32s
    marks: Int32s
    """0 if the row is up to date, its stored length if it is stale, or ~v once absorbed into v."""


class ShrinkingGraph:
    """A `RowSource` for the level at hand."""

    def __init__(self, level_zero: RowSource, degrees: Int32s) -> None:
        """`degrees` are those of level 0, and are kept up to date from here on."""
        self._level_zero, self._is_contracted = level_zero, False
        self.degrees = degrees
        count = len(self.degrees)
        room = min(2 * count + 1, _MOST_ROOM_AT_FIRST)
        self._used = _NOT_COPIED + 1
        self._overlay = _Overlay(
            starts=np.zeros(count, np.int64),
            degrees=self.degrees,
            neighbours=np.empty(room, np.int32),
            marks=np.zeros(count, np.int32),
        )

    def fetch(self, vertices: Int32s) -> Rows:
        original = self._level_zero.fetch(vertices)
        while True:
            done, self._used = _bring_up_to_date(self._overlay, original, vertices, self._used)
            if done == len(vertices):
                return Rows(*self._overlay[:3])
            vertices = vertices[done:]
            self._make_room(len(self._overlay.neighbours) + 1)

    def contract(self, groups: Groups) -> Change:
        """Make each of the disjoint groups one vertex."""
        rows = (self if self._is_contracted else self._level_zero).fetch(groups.members)
        self._is_contracted = True
        new_rows, change = _merge(self._overlay, rows, groups, self._used)
        start, self._used = self._used, self._used + len(new_rows)
        self._make_room(self._used)
        self._overlay.neighbours[start : self._used] = new_rows
        return change

    def _make_room(self, needed: int) -> None:
        full = self._overlay.neighbours
        if needed > len(full):
            self._overlay = self._overlay._replace(neighbours=np.empty(2 * needed, np.int32))
            self._overlay.neighbours[: len(full)] = full


@kernel
def _bring_up_to_date(
    overlay: _Overlay, original: Rows, vertices: Int32s, used: int
) -> tuple[int, int]:
    """Returns how many of the vertices there was room for, and the room then `used`."""
    starts, degrees, neighbours, marks = overlay
    original_starts, _, original_neighbours = original
    for done, vertex in enumerate(vertices):
        if starts[vertex] == _NOT_COPIED and marks[vertex] >= 0:
            length, start = marks[vertex] or degrees[vertex], original_starts[vertex]
            if used + length > len(neighbours):
                return done, used
            for place in range(length):
                neighbours[np.uint64(used + place)] = original_neighbours[np.uint64(start + place)]
            starts[vertex] = used
            used += length
        if marks[vertex] > 0:
            _rename(neighbours, starts[vertex], starts[vertex] + marks[vertex], marks)
            marks[vertex] = 0
    return len(vertices), used


@inline
def _holder(marks: Int32s, vertex: int) -> int:
    """The vertex that absorbed this one, or else itself."""
    mark = marks[np.uint32(vertex)]
    return int(~mark) if mark < 0 else vertex


@inline
def _rename(neighbours: Int32s, start: int, stop: int, marks: Int32s) -> None:
    """Rename a stale row's entries to today's vertices, and drop the repeats that this makes."""
    for position in range(start, stop):
        vertex = neighbours[np.uint64(position)]
        while marks[np.uint32(vertex)] < 0:
            head = _holder(marks, ~marks[vertex])
            marks[vertex] = ~head  # halves the way for the next time
            vertex = head
        neighbours[np.uint64(position)] = vertex
    sort_row(neighbours, start, stop)
    end = start + 1
    for position in range(start + 1, stop):
        neighbours[end] = neighbours[position]
        end += neighbours[end] != neighbours[end - 1]


@kernel
def _merge(overlay: _Overlay, rows: Rows, groups: Groups, first_free: int) -> tuple[Int32s, Change]:
    """Returns the new vertices' rows, which belong at `first_free`, and the change."""
    starts, degrees, members = overlay.starts, overlay.degrees, groups.members
    ends, outgoing = _outgoing_ends(overlay.marks, rows, groups)
    gone = np.empty(len(members) + len(ends), np.int32)
    for place, member in enumerate(members):
        gone[place], degrees[member] = degrees[member], 0
    lengths, fallen, fallen_from = _link_once(overlay, ends, outgoing)
    new, kept = np.empty(len(outgoing), np.int32), 0
    for group, start in enumerate(groups.offsets[:-1]):
        new[group] = head = members[start]
        starts[head], degrees[head] = first_free + kept, lengths[group]
        kept += lengths[group]
    changed, gone = np.concatenate((new, fallen)), gone[: len(members) + len(fallen)]
    for place in range(len(fallen_from)):
        gone[len(members) + place] = fallen_from[place]
        fallen_from[place] -= 1
    return ends[:kept], Change(changed, gone, np.concatenate((lengths, fallen_from)), outgoing)


@kernel
def _outgoing_ends(marks: Int32s, rows: Rows, groups: Groups) -> tuple[Int32s, Int64s]:
    """Let each group's first member absorb the rest. Lists where its outgoing edges now lead."""
    offsets, members, _ = groups
    starts, degrees, neighbours = rows
    room = 1
    for group, known in enumerate(groups.outgoing):
        degree_sum = 0
        for place in range(offsets[group], offsets[group + 1]):
            marks[members[place]] = ~members[offsets[group]] if place > offsets[group] else 0
            degree_sum += degrees[members[place]]
        room += degree_sum if known == UNCOUNTED else known
    ends, outgoing = np.empty(room, np.int32), np.empty(len(offsets) - 1, np.int64)
    stop = 0
    for group in range(len(offsets) - 1):
        head, start = members[offsets[group]], stop
        for place in range(offsets[group], offsets[group + 1]):
            member = members[place]
            for position in range(starts[member], starts[member] + degrees[member]):
                ends[np.uint64(stop)] = end = _holder(marks, neighbours[np.uint64(position)])
                stop += end != head
        outgoing[group] = stop - start
        sort_row(ends, start, stop)
    return ends[:stop], outgoing


@kernel
def _link_once(overlay: _Overlay, ends: Int32s, outgoing: Int64s) -> tuple[Int32s, Int32s, Int32s]:
    """Drop the repeats in each group's `ends`, each of which costs an old vertex a degree.

    Returns the rows' lengths, the vertices that lost a degree, and the degrees that they had.
    """
    degrees, marks = overlay.degrees, overlay.marks
    lengths = np.zeros(len(outgoing), np.int32)
    fallen, fallen_from = np.empty(len(ends), np.int32), np.empty(len(ends), np.int32)
    start = kept = falls = 0
    for group, count in enumerate(outgoing):
        for position in range(start, start + count):
            end = ends[np.uint64(position)]
            degree = degrees[np.uint32(end)]  # 0 for a new vertex
            if position == start or end != ends[kept - 1]:
                ends[kept] = end
                kept += 1
                lengths[group] += 1
                marks[end] = marks[end] or degree
            elif degree:
                fallen[falls], fallen_from[falls], degrees[end] = end, degree, degree - 1
                falls += 1
        start += count
    return lengths, fallen[:falls], fallen_from[:falls]
