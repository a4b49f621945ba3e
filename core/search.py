"""The search for isolated cliques.

Why it is right. Call a clique's first member by (degree, number) its pivot. The pivot has the
fewest outgoing edges, so no more than the average, which is at most c. The clique is therefore
the pivot's closed neighbourhood less at most c vertices, and only those can extend it.

Why it is fast. Neighbours that rank before the pivot must be left out, and the others' degrees
fix the number of outgoing edges. So degrees alone, read until the first contradiction, rule out
almost every vertex. The survivors merge sorted rows, and branch only on a missing edge.
"""

import math
from typing import NamedTuple

import numpy as np

from .compiled import Int32s, Int64s, blocks, in_threads, inline, kernel, offsets_of
from .definition import Definition
from .errors import LimitError
from .intrinsics import LOOK_AHEAD, prefetch

_PIVOTS_PER_BLOCK = 2**16
_MOST_MEMBERS = 2**28  # per block; only a large c on a dense graph comes near
_ROUNDING = 1e-6
_IN = 0
_BY_DEGREE = -1


class Rows(NamedTuple):
    """Vertex v's neighbours, ascending, are `neighbours[starts[v]:starts[v] + degrees[v]]`.

    Every degree must be true. A row is read only for a pivot of degree d and for its neighbours of
    degree below (1 + c)(d + 1), so a partition of a graph may leave the others out.
    """

    starts: Int64s
    degrees: Int32s
    neighbours: Int32s


class Groups(NamedTuple):
    """Group i is `members[offsets[i]:offsets[i + 1]]`, ascending."""

    offsets: Int64s
    members: Int32s
    outgoing: Int64s

    @property
    def sizes(self) -> Int64s:
        return self.offsets[1:] - self.offsets[:-1]


def search_cliques(rows: Rows, definition: Definition, pivots: Int32s | None = None) -> Groups:
    """Every isolated clique whose pivot is among `pivots` (by default, any vertex)."""
    c = float(min(definition.c, 2**31))
    spare = math.ceil(c) - 1 if definition.strict else math.floor(c)
    min_size = int(definition.min_size)

    def search_block(cut: tuple[int, int]) -> tuple[Int32s, Int32s, Int64s]:
        block = np.arange(*cut, dtype=np.int32) if pivots is None else pivots[slice(*cut)].copy()
        likely = block[: _keep_likely(*rows, block, c, spare, min_size)]
        members, sizes, outgoing = _verify(
            *rows, likely, c, spare, min_size, bool(definition.strict)
        )
        if len(members) > _MOST_MEMBERS:
            raise LimitError(
                f"At c = {c:g} the cliques have over {_MOST_MEMBERS:,} members. Use a smaller c."
            )
        return members, sizes, outgoing

    count = len(rows.degrees if pivots is None else pivots)
    parts = in_threads(search_block, blocks(count, _PIVOTS_PER_BLOCK))
    members, sizes, outgoing = (np.concatenate(column) for column in zip(*parts, strict=True))
    return Groups(offsets_of(sizes), members, outgoing)


@inline
def _excess_allowed(degree: int, left_out: int, c: float) -> float:
    """How far the members' degrees may exceed the pivot's, in all."""
    return (c - left_out) * (degree + 1 - left_out) + _ROUNDING


@inline
def _cannot_join(excess: int, neighbour: int, pivot: int, most_excess: int) -> bool:
    # An earlier neighbour needs a higher degree than the pivot, a later one at least the same.
    return (excess < (neighbour < pivot)) | (excess > most_excess)


@inline
def _ask_for_degrees(
    starts: Int64s, degrees: Int32s, neighbours: Int32s, pivots: Int32s, turn: int
) -> None:
    """Those of a coming pivot's first neighbours."""
    start = starts[np.uint32(pivots[np.uint64(min(turn + LOOK_AHEAD, len(pivots) - 1))])]
    if start + 4 <= len(neighbours):
        for place in range(4):
            prefetch(degrees, neighbours[np.uint64(start + place)])


@kernel
def _keep_likely(
    starts: Int64s,
    degrees: Int32s,
    neighbours: Int32s,
    pivots: Int32s,
    c: float,
    spare: int,
    min_size: int,
) -> int:
    """Move the pivots that degrees alone cannot rule out to the front, and count them."""
    kept = 0
    for turn, pivot in enumerate(pivots):
        _ask_for_degrees(starts, degrees, neighbours, pivots, turn)
        degree, start = degrees[np.uint32(pivot)], starts[np.uint32(pivot)]
        most_left_out = min(spare, degree + 1 - min_size)
        most_excess = int(_excess_allowed(degree, 0, c))
        left_out = total = largest = 0
        for position in range(start, start + degree):
            neighbour = neighbours[np.uint64(position)]
            excess = degrees[np.uint32(neighbour)] - degree
            barred = _cannot_join(excess, neighbour, pivot, most_excess)
            left_out += barred
            if left_out > most_left_out:
                break
            excess *= 1 - barred
            total += excess
            largest = max(largest, excess)
        while left_out <= most_left_out:
            if total <= _excess_allowed(degree, left_out, c):
                pivots[kept] = pivot
                kept += 1
                break
            left_out += 1
            total -= largest
    return kept


@inline
def _mark_strangers(
    neighbours: Int32s,
    row: int,
    degree: int,
    place: int,
    other: int,
    other_stop: int,
    marks: Int32s,
    most: int,
) -> int:
    """Count the later members missing from the row at `other`, and mark them with `place + 1`."""
    strangers = 0
    for later in range(place + 1, degree):
        if marks[np.uint64(later)] != _IN:
            continue
        wanted = neighbours[np.uint64(row + later)]
        while other < other_stop and neighbours[np.uint64(other)] < wanted:
            other += 1
        if other < other_stop and neighbours[np.uint64(other)] == wanted:
            other += 1
            continue
        marks[later] = place + 1
        strangers += 1
        if strangers > most:
            break
    return strangers


@inline
def _holds(neighbours: Int32s, low: int, high: int, wanted: int) -> bool:
    while high - low > 1:
        middle = (low + high) >> 1
        if neighbours[np.uint64(middle)] <= wanted:
            low = middle
        else:
            high = middle
    return bool(neighbours[np.uint64(low)] == wanted)


@inline
def _can_grow(
    starts: Int64s, degrees: Int32s, neighbours: Int32s, row: int, degree: int, marks: Int32s
) -> bool:
    """Whether a neighbour that was left out is linked to all that remain."""
    linked = False
    for outside in range(degree):
        if marks[outside] > _IN and marks[outside] != outside + 1:
            continue  # left out as a member's stranger
        linked = marks[outside] != _IN
        place = 0
        while linked and place < degree:
            if marks[place] == _IN:
                member = neighbours[row + place]
                start = starts[member]
                linked = _holds(
                    neighbours, start, start + degrees[member], neighbours[row + outside]
                )
            place += 1
        if linked:
            break
    return linked


@inline
def _look_ahead(
    starts: Int64s, degrees: Int32s, neighbours: Int32s, pivots: Int32s, turn: int
) -> None:
    """Ask for a coming pivot's row, then for where its neighbours' rows are, then for those."""
    if turn + 6 < len(pivots):
        prefetch(neighbours, starts[np.uint32(pivots[turn + 6])])
        later, sooner = np.uint32(pivots[turn + 3]), np.uint32(pivots[turn + 1])
        for position in range(starts[later], starts[later] + degrees[later]):
            prefetch(starts, neighbours[np.uint64(position)])
            prefetch(degrees, neighbours[np.uint64(position)])
        for position in range(starts[sooner], starts[sooner] + degrees[sooner]):
            prefetch(neighbours, starts[np.uint32(neighbours[np.uint64(position)])])


@kernel
def _verify(
    starts: Int64s,
    degrees: Int32s,
    neighbours: Int32s,
    pivots: Int32s,
    c: float,
    spare: int,
    min_size: int,
    strict: bool,
) -> tuple[Int32s, Int32s, Int64s]:
    """Run `_explore` over the pivots, with more room whenever its output fills up."""
    widest = room = 1
    for pivot in pivots:
        widest = max(widest, degrees[pivot] + 1)
        room += degrees[pivot] + 1
    marks = np.empty(widest, np.int32)
    branches = np.empty((widest, 3), np.int64)
    while True:
        members = np.empty(room, np.int32)
        sizes, outgoing = np.empty(room // 2, np.int32), np.empty(room // 2, np.int64)
        found, used = _explore(
            starts, degrees, neighbours, pivots, c, spare, min_size, strict,
            marks, branches, members, sizes, outgoing,
        )  # fmt: skip
        if found >= 0:
            return members[:used], sizes[:found], outgoing[:found]
        if room > _MOST_MEMBERS:
            return members, sizes, outgoing
        room = min(4 * room, _MOST_MEMBERS + 1)


@kernel
def _explore(
    starts: Int64s,
    degrees: Int32s,
    neighbours: Int32s,
    pivots: Int32s,
    c: float,
    spare: int,
    min_size: int,
    strict: bool,
    marks: Int32s,
    branches: Int64s,
    members: Int32s,
    sizes: Int32s,
    outgoing: Int64s,
) -> tuple[int, int]:
    """Walk each pivot's row. A neighbour with strangers in it either stays and they go, or goes.

    `marks` says for each place in the row who left it out: `_BY_DEGREE`, or 1 + the deciding place.
    Returns the numbers of cliques and members written, or -1 cliques if they did not fit.
    """
    found = used = 0
    for turn, pivot in enumerate(pivots):
        _look_ahead(starts, degrees, neighbours, pivots, turn)
        degree, row = degrees[pivot], starts[pivot]
        most_left_out = min(spare, degree + 1 - min_size)
        most_excess = int(_excess_allowed(degree, 0, c))
        left_out = 0
        for place in range(degree):
            neighbour = neighbours[np.uint64(row + place)]
            barred = _cannot_join(degrees[neighbour] - degree, neighbour, pivot, most_excess)
            marks[place] = _BY_DEGREE if barred else _IN
            left_out += barred

        place = excess = pending = 0
        while True:
            alive = True
            while alive and place < degree:
                if marks[place] == _IN:
                    member = neighbours[np.uint64(row + place)]
                    start, room = starts[member], most_left_out - left_out
                    strangers = _mark_strangers(
                        neighbours, row, degree, place, start, start + degrees[member], marks, room
                    )
                    if strangers and room:
                        branches[pending, 0], branches[pending, 1] = place, left_out
                        branches[pending, 2] = excess
                        pending += 1
                    left_out += strangers
                    excess += degrees[member] - degree
                    alive = strangers <= room and excess <= _excess_allowed(degree, left_out, c)
                    if alive and strangers and pending > 1:
                        alive = not _can_grow(starts, degrees, neighbours, row, degree, marks)
                place += 1

            size = degree + 1 - left_out
            leaving = excess + size * left_out
            # Division rounds as the literal c did, so 3 edges of 30 meet c = 0.1 exactly.
            if (
                alive
                and (leaving / size < c if strict else leaving / size <= c)
                and not (left_out and _can_grow(starts, degrees, neighbours, row, degree, marks))
            ):
                if used + size > len(members):
                    return -1, used
                _write_members(neighbours, row, degree, marks, pivot, members, used)
                sizes[found], outgoing[found] = size, leaving
                found += 1
                used += size

            if pending == 0:
                break
            pending -= 1
            place, left_out = branches[pending, 0], branches[pending, 1] + 1
            excess = branches[pending, 2]
            for later in range(place + 1, degree):
                if marks[later] > place:
                    marks[later] = _IN
            marks[place] = place + 1
    return found, used


@inline
def _write_members(
    neighbours: Int32s, row: int, degree: int, marks: Int32s, pivot: int, members: Int32s, end: int
) -> None:
    waiting = pivot
    for place in range(degree):
        if marks[place] == _IN:
            neighbour = neighbours[np.uint64(row + place)]
            members[np.uint64(end)] = min(waiting, neighbour)
            waiting = max(waiting, neighbour)
            end += 1
    members[end] = waiting
