"""The search for isolated stars: a centre with at least two leaves, taken together with them.

Two stars never overlap, since a leaf has one neighbour and a centre is no leaf.
"""

import numpy as np

from .compiled import Int32s, Int64s, kernel
from .definition import Definition
from .search import Groups, Rows


def search_stars(rows: Rows, definition: Definition, pivots: Int32s | None = None) -> Groups:
    """Every star with a leaf among `pivots` (by default, any vertex)."""
    if pivots is None:
        pivots = np.arange(len(rows.degrees), dtype=np.int32)
    centres = np.unique(rows.neighbours[rows.starts[pivots[rows.degrees[pivots] == 1]]])
    return Groups(*_gather_leaves(*rows, centres, max(int(definition.min_size), 3)))


@kernel
def _gather_leaves(
    starts: Int64s, degrees: Int32s, neighbours: Int32s, centres: Int32s, min_size: int
) -> tuple[Int64s, Int32s, Int64s]:
    room = 0
    for centre in centres:
        room += degrees[centre] + 1
    offsets, outgoing = np.zeros(len(centres) + 1, np.int64), np.empty(len(centres), np.int64)
    members = np.empty(room, np.int32)
    found = 0
    for centre in centres:
        end, waiting = offsets[found], centre
        for neighbour in neighbours[starts[centre] : starts[centre] + degrees[centre]]:
            if degrees[neighbour] == 1:
                members[end], waiting = min(waiting, neighbour), max(waiting, neighbour)
                end += 1
        members[end] = waiting
        leaves = end - offsets[found]
        if leaves + 1 >= min_size:
            outgoing[found] = degrees[centre] - leaves
            found += 1
            offsets[found] = end + 1
    return offsets[: found + 1], members[: offsets[found]], outgoing[:found]
