"""Walk up a stored hierarchy, and judge each level's choice against the graph below it.

This shares nothing with the search and the contraction that made the choice. A choice is the
greedy one exactly when its groups are isolated and disjoint, and every other isolated group
overlaps a chosen one that is preferred to it. Once a level has passed, a new isolated group must
hold a vertex that the contraction made or whose degree it lowered, so only those are revisited.
"""

import math
from typing import NamedTuple

import numpy as np

from ..core.compiled import Flags, Int32s, Int64s, kernel
from ..core.definition import Definition

SOUND, WRONG_SHAPE, NOT_MAXIMAL, NOT_ISOLATED, TOO_SMALL = range(5)


class Tree(NamedTuple):
    """Nodes are numbered by level. Node i's members are `members[offsets[i]:offsets[i + 1]]`."""

    parent: Int32s
    offsets: Int64s
    members: Int32s
    first: Int32s
    """The first vertex beneath each node."""


class _Rows(NamedTuple):
    """A row may name nodes that have since been merged. Degrees are always true."""

    starts: Int64s
    lengths: Int32s
    degrees: Int32s
    cells: Int32s
    merged_into: Int32s
    # Scratch, which each kernel leaves at zero.
    seen: Flags
    marked: Flags
    tally: Int32s


class _Rule(NamedTuple):
    per_member: float
    """The outgoing edges allowed for each member."""
    min_size: int
    stars: bool
    highest: float
    """No clique's member, or star's leaf, has a higher degree."""


class Replay:
    """The graph at one level. The next level's cliques are the nodes from `low` to `high`."""

    def __init__(self, indptr: Int64s, indices: Int32s, tree: Tree, definition: Definition) -> None:
        vertices, nodes = len(indptr) - 1, len(tree.parent)
        starts, degrees = np.zeros(nodes, np.int64), np.zeros(nodes, np.int32)
        starts[:vertices], degrees[:vertices] = indptr[:-1], np.diff(indptr)
        scratch = np.zeros(nodes, np.bool_), np.zeros(nodes, np.bool_), np.zeros(nodes, np.int32)
        own = np.arange(nodes, dtype=np.int32)
        self._rows = _Rows(starts, degrees.copy(), degrees, indices.copy(), own, *scratch)
        self._used = len(indices)
        self._tree = tree
        self._suspects = own[:vertices].copy()
        # The nudge decides a tie, and forgives a c that binary cannot hold, such as 0.1.
        c = min(definition.c, 2**31) * (1 - 1e-12 if definition.strict else 1 + 1e-12)
        largest_clique = math.isqrt(len(indices)) + 1
        self._rule = (
            _Rule(math.inf, max(int(definition.min_size), 3), True, 1.0)
            if definition.stars
            else _Rule(c, int(definition.min_size), False, (1 + c) * largest_clique)
        )
        self.outgoing = np.zeros(nodes, np.int64)

    def verdicts(self, low: int, high: int) -> Int32s:
        """One for each clique. Also fills in its `outgoing`."""
        return _judge_all(self._rows, self._rule, self._tree, low, high, self.outgoing)

    def passed_over(self, high: int) -> Int32s:
        """The members of an isolated group that the greedy rule would have taken, if any."""
        return _search(self._rows, self._rule, self._tree, high, self.outgoing, self._suspects)

    def contract(self, low: int, high: int) -> None:
        start, self._used = self._used, self._used + int(self.outgoing[low:high].sum())
        if self._used > len(self._rows.cells):
            self._rows = self._rows._replace(cells=np.resize(self._rows.cells, 2 * self._used))
        self._suspects = _merge(self._rows, self._rule, self._tree, low, high, start)


@kernel
def _neighbours(rows: _Rows, node: int) -> Int32s:
    """Bring a row up to date, and return it."""
    row = rows.cells[rows.starts[node] : rows.starts[node] + rows.lengths[node]]
    merged_into, seen = rows.merged_into, rows.seen
    kept = 0
    for other in row:
        while merged_into[other] != other:
            merged_into[other] = merged_into[merged_into[other]]
            other = merged_into[other]
        if not seen[other]:
            seen[other] = True
            row[kept] = other
            kept += 1
    for place in range(kept):
        seen[row[place]] = False
    rows.lengths[node] = kept
    return row[:kept]


@kernel
def _judge(rows: _Rows, rule: _Rule, group: Int32s) -> tuple[int, int]:
    """The verdict, and the number of outgoing edges, straight from the definition."""
    size = len(group)
    inner = outgoing = leaves = 0
    extensible = False
    for member in group:
        rows.marked[member] = True
        leaves += rows.degrees[member] == 1
    for member in group:
        for other in _neighbours(rows, member):
            if rows.marked[other]:
                inner += 1
            else:
                outgoing += 1
                rows.tally[other] += 1
                extensible |= rows.degrees[other] == 1 if rule.stars else rows.tally[other] == size
    centre_reach = 0
    for member in group:
        reach = 0
        for other in _neighbours(rows, member):
            rows.tally[other] = 0
            reach += rows.marked[other]
        centre_reach = max(centre_reach, reach)
    for member in group:
        rows.marked[member] = False
    is_star = centre_reach == size - 1 and leaves >= size - 1
    if not (is_star if rule.stars else inner == size * (size - 1)):
        return WRONG_SHAPE, outgoing
    if extensible:
        return NOT_MAXIMAL, outgoing
    if outgoing > rule.per_member * size:
        return NOT_ISOLATED, outgoing
    return TOO_SMALL if size < rule.min_size else SOUND, outgoing


@kernel
def _judge_all(
    rows: _Rows, rule: _Rule, tree: Tree, low: int, high: int, outgoing: Int64s
) -> Int32s:
    verdicts = np.empty(high - low, np.int32)
    for clique in range(low, high):
        group = tree.members[tree.offsets[clique] : tree.offsets[clique + 1]]
        verdicts[clique - low], outgoing[clique] = _judge(rows, rule, group)
    return verdicts


@kernel
def _was_due(
    rows: _Rows, rule: _Rule, tree: Tree, high: int, outgoing: Int64s, group: Int32s
) -> bool:
    """Whether `group` is isolated, and neither chosen nor in the way of a better choice."""
    verdict, leaving = _judge(rows, rule, group)
    if verdict != SOUND:
        return False
    for member in group:
        rival = tree.parent[member]
        if not 0 <= rival < high:
            continue
        chosen = tree.members[tree.offsets[rival] : tree.offsets[rival + 1]]
        lead = len(chosen) - len(group) or leaving - outgoing[rival]
        if lead == 0:  # the smaller member list holds the first vertex that only one of them has
            only_ours = only_theirs = len(tree.parent)
            for node in group:
                rows.marked[node] = True
                if tree.parent[node] != rival:
                    only_ours = min(only_ours, tree.first[node])
            for node in chosen:
                if not rows.marked[node]:
                    only_theirs = min(only_theirs, tree.first[node])
            for node in group:
                rows.marked[node] = False
            lead = only_ours - only_theirs
        if lead >= 0:
            return False
    return True


@kernel
def _search(
    rows: _Rows, rule: _Rule, tree: Tree, high: int, outgoing: Int64s, suspects: Int32s
) -> Int32s:
    """Try each suspect as a star's centre, or as the member of least degree in a clique.

    That member has no more outgoing edges than the average, which bounds how many of its
    neighbours the clique leaves out.
    """
    for suspect in suspects:
        degree = rows.degrees[suspect]
        if degree > rule.highest and not rule.stars:
            continue
        group = np.empty(degree + 1, np.int32)
        group[0], size = suspect, 1
        for other in _neighbours(rows, suspect):
            theirs = rows.degrees[other]
            later = theirs > degree or (theirs == degree and other > suspect)
            near = theirs <= (1 + rule.per_member) * (degree + 1)
            if theirs == 1 if rule.stars else later and near:
                group[size] = other
                size += 1
        fewest = max(rule.min_size, degree + 1 - rule.per_member)
        if size < fewest:
            continue
        # Each of group[:settled] is adjacent to all of group[:size]. The next one is kept with its
        # neighbours alone, and on the way back it is left out.
        forks = np.empty((size, 2), np.int64)
        settled, depth = size if rule.stars else 1, 0
        while True:
            if settled < size >= fewest:
                row = _neighbours(rows, group[settled])
                for other in row:
                    rows.marked[other] = True
                kept = settled + 1
                for place in range(settled + 1, size):
                    if rows.marked[group[place]]:
                        group[kept], group[place] = group[place], group[kept]
                        kept += 1
                for other in row:
                    rows.marked[other] = False
                forks[depth, 0], forks[depth, 1] = settled, size
                depth += kept < size
                settled, size = settled + 1, kept
                continue
            if size >= fewest and _was_due(rows, rule, tree, high, outgoing, group[:size]):
                return group[:size]
            if depth == 0:
                break
            depth -= 1
            settled, size = forks[depth, 0], forks[depth, 1] - 1
            group[settled], group[size] = group[size], group[settled]
    return suspects[:0]


@kernel
def _merge(rows: _Rows, rule: _Rule, tree: Tree, low: int, high: int, free: int) -> Int32s:
    """Contract the cliques, with their rows from cell `free` on. Returns the next suspects."""
    changed = list(range(low, high))
    for clique in range(low, high):
        rows.starts[clique] = free
        for member in tree.members[tree.offsets[clique] : tree.offsets[clique + 1]]:
            for other in _neighbours(rows, member):
                if tree.parent[other] == clique:
                    continue
                rows.cells[free] = other
                free += 1
                if rows.tally[other] and not 0 <= tree.parent[other] < high:
                    rows.degrees[other] -= 1
                    changed.append(other)
                rows.tally[other] = 1
        rows.lengths[clique] = free - rows.starts[clique]
        for other in rows.cells[rows.starts[clique] : free]:
            rows.tally[other] = 0
    for member in tree.members[tree.offsets[low] : tree.offsets[high]]:
        rows.merged_into[member] = tree.parent[member]
    for clique in range(low, high):
        rows.degrees[clique] = len(_neighbours(rows, clique))

    suspects = changed[:0]
    for node in changed:
        if rows.degrees[node] <= rule.highest and not rows.tally[node]:
            rows.tally[node] = 1
            suspects.append(node)
            for other in _neighbours(rows, node):
                suspects.append(other)
    for node in changed:
        rows.tally[node] = 0
    distinct, count = np.empty(len(suspects), np.int32), 0
    for node in suspects:
        if not rows.marked[node]:
            rows.marked[node] = True
            distinct[count] = node
            count += 1
    for node in suspects:
        rows.marked[node] = False
    return distinct[:count]
