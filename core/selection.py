"""Settle overlaps: larger first, then fewer outgoing edges, then the smaller member list."""

import numpy as np

from .compiled import Bytes, Flags, Int32s, Int64s, inline, kernel
from .search import Groups


def by_preference(groups: Groups) -> Groups:
    """The groups, the most preferred first."""
    return take(groups, _sorted(groups, np.arange(len(groups.outgoing))))


def greedy_choice(groups: Groups, claims: Bytes) -> Groups:
    """The groups that `disjoint` picks."""
    return take(groups, np.flatnonzero(disjoint(groups, claims)))


@kernel
def disjoint(groups: Groups, claims: Bytes) -> Flags:
    """Which groups the greedy rule takes. `claims` is a zero per vertex, and is left so.

    Only the groups that overlap need sorting, and in most graphs they are few.
    """
    offsets, members, outgoing = groups
    chosen, contested = np.empty(len(outgoing), np.bool_), np.empty(len(outgoing), np.int64)
    for member in members:
        claims[member] = min(claims[member] + 1, 2)
    count = 0
    for group in range(len(outgoing)):
        chosen[group] = _most_claims(members, offsets[group], offsets[group + 1], claims) == 1
        contested[count] = group
        count += not chosen[group]
    for member in members:
        claims[member] = 0
    for group in _sorted(groups, contested[:count]):
        if _most_claims(members, offsets[group], offsets[group + 1], claims) == 0:
            chosen[group] = True
            for position in range(offsets[group], offsets[group + 1]):
                claims[members[position]] = 1
    for member in members:
        claims[member] = 0
    return chosen


@inline
def _most_claims(members: Int32s, start: int, stop: int, claims: Bytes) -> int:
    most = 0
    for position in range(start, stop):
        most = max(most, claims[members[position]])
    return most


@kernel
def take(groups: Groups, chosen: Int64s) -> Groups:
    offsets, members, outgoing = groups
    bounds, leaving = np.zeros(len(chosen) + 1, np.int64), np.empty(len(chosen), np.int64)
    taken, end = np.empty(len(members), np.int32), 0
    for place, group in enumerate(chosen):
        for position in range(offsets[group], offsets[group + 1]):
            taken[end] = members[position]
            end += 1
        bounds[place + 1], leaving[place] = end, outgoing[group]
    return Groups(bounds, taken[:end], leaving)


@inline
def _precedes(offsets: Int64s, members: Int32s, outgoing: Int64s, one: int, other: int) -> bool:
    size = offsets[one + 1] - offsets[one]
    difference = offsets[other + 1] - offsets[other] - size
    if difference == 0:
        difference = outgoing[one] - outgoing[other]
    place = 0
    while difference == 0 and place < size:
        difference = members[offsets[one] + place] - members[offsets[other] + place]
        place += 1
    return bool(difference < 0)


@kernel
def _sorted(groups: Groups, order: Int64s) -> Int64s:
    """A merge sort, because NumPy cannot order lists of different lengths."""
    offsets, members, outgoing = groups
    merged = np.empty(len(order), np.int64)
    width = 1
    while width < len(order):
        for start in range(0, len(order), 2 * width):
            middle, stop = min(start + width, len(order)), min(start + 2 * width, len(order))
            left, right = start, middle
            for position in range(start, stop):
                if left == middle or (
                    right < stop
                    and _precedes(offsets, members, outgoing, order[right], order[left])
                ):
                    merged[position] = order[right]
                    right += 1
                else:
                    merged[position] = order[left]
                    left += 1
        order, merged = merged, order
        width *= 2
    return order
