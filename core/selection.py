"""Settle overlaps: larger first, then fewer outgoing edges, then the smaller member list."""

import numpy as np

from .compiled import Flags, Int32s, Int64s, inline, kernel, offsets_of
from .search import Groups


def by_preference(groups: Groups) -> Int64s:
    """The groups' numbers, the most preferred first."""
    return _sorted(*groups, np.arange(len(groups.outgoing)))


def disjoint(groups: Groups, claims: Int32s) -> Flags:
    """Which groups the greedy rule takes. `claims` is a zero per vertex, and is left so."""
    return _choose(*groups, claims)


def take(groups: Groups, chosen: Int64s) -> Groups:
    offsets = offsets_of(groups.sizes[chosen])
    members = _gather(groups.offsets, groups.members, chosen, offsets[-1])
    return Groups(offsets, members, groups.outgoing[chosen])


@kernel
def _gather(offsets: Int64s, members: Int32s, chosen: Int64s, total: int) -> Int32s:
    gathered = np.empty(total, np.int32)
    end = 0
    for group in chosen:
        for position in range(offsets[group], offsets[group + 1]):
            gathered[end] = members[position]
            end += 1
    return gathered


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
def _sorted(offsets: Int64s, members: Int32s, outgoing: Int64s, order: Int64s) -> Int64s:
    """A merge sort, because NumPy cannot order lists of different lengths."""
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


@inline
def _most_claims(members: Int32s, start: int, stop: int, claims: Int32s) -> int:
    most = 0
    for position in range(start, stop):
        most = max(most, claims[members[position]])
    return most


@kernel
def _choose(offsets: Int64s, members: Int32s, outgoing: Int64s, claims: Int32s) -> Flags:
    """Only the groups that overlap need sorting, and in most graphs they are few."""
    chosen = np.empty(len(outgoing), np.bool_)
    contested = np.empty(len(outgoing), np.int64)
    for member in members:
        claims[member] += 1
    count = 0
    for group in range(len(outgoing)):
        chosen[group] = _most_claims(members, offsets[group], offsets[group + 1], claims) == 1
        contested[count] = group
        count += not chosen[group]
    for member in members:
        claims[member] = 0
    for group in _sorted(offsets, members, outgoing, contested[:count]):
        if _most_claims(members, offsets[group], offsets[group + 1], claims) == 0:
            chosen[group] = True
            for position in range(offsets[group], offsets[group + 1]):
                claims[members[position]] = 1
    for member in members:
        claims[member] = 0
    return chosen
