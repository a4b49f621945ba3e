"""Which clique holds which node: the shape of a hierarchy, found or planted."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from .compiled import Int32s, Int64s, kernel

NO_PARENT = -1


@dataclass(frozen=True, eq=False, repr=False)
class Forest:
    """Nodes below `vertex_count` are the vertices of level 0; the rest are cliques.

    A clique's number is higher than its members'. A clique of level l is a vertex from level l on.
    """

    vertex_count: int
    parent: Int32s
    """Each node's clique, or `NO_PARENT`."""
    level: Int32s
    """Each node's level; 0 for the vertices."""

    @classmethod
    def flat(cls, vertex_count: int) -> Self:
        parent = np.full(vertex_count, NO_PARENT, np.int32)
        return cls(vertex_count, parent, np.zeros(vertex_count, np.int32))

    @property
    def clique_count(self) -> int:
        return len(self.parent) - self.vertex_count

    @property
    def depth(self) -> int:
        return int(self.level[self.vertex_count :].max(initial=0))

    @cached_property
    def first_vertex(self) -> Int32s:
        """The first vertex beneath each node, whose place the node takes in vertex order."""
        return self._beneath[0]

    @cached_property
    def vertices_beneath(self) -> Int32s:
        return self._beneath[1]

    @cached_property
    def _beneath(self) -> tuple[Int32s, Int32s]:
        return _sum_upwards(self.parent, self.vertex_count)

    @cached_property
    def sizes(self) -> Int64s:
        """Each node's number of members; 0 for the vertices."""
        return np.bincount(self.parent[self.parent != NO_PARENT], minlength=len(self.parent))

    @cached_property
    def members(self) -> tuple[Int64s, Int32s]:
        """(offsets, nodes): node i's members are `nodes[offsets[i]:offsets[i + 1]]`, in order."""
        held = np.flatnonzero(self.parent != NO_PARENT)
        order = np.argsort(self.parent[held].astype(np.int64) << 32 | self.first_vertex[held])
        offsets = np.zeros(len(self.parent) + 1, np.int64)
        np.cumsum(self.sizes[self.vertex_count :], out=offsets[self.vertex_count + 1 :])
        return offsets, held[order].astype(np.int32)

    def members_of(self, node: int) -> Int32s:
        offsets, nodes = self.members
        return nodes[offsets[node] : offsets[node + 1]]

    def holders(self, level: int) -> Int32s:
        """For each node, the node that stands for it at `level`."""
        return _highest_within(self.parent, self.level, level)

    def membership(self, level: int) -> Int32s:
        """For each vertex of level 0, the first vertex of what holds it at `level`."""
        return self.first_vertex[self.holders(level)[: self.vertex_count]]

    @property
    def canonical_order(self) -> Int64s:
        """The nodes by level, then by first vertex."""
        return np.concatenate((np.arange(self.vertex_count), self._clique_order))

    @cached_property
    def _clique_order(self) -> Int64s:
        count = self.vertex_count
        keys = self.level[count:].astype(np.int64) << 32 | self.first_vertex[count:]
        return np.argsort(keys, kind="stable") + count

    def canonical(self) -> Forest:
        """The same forest with its nodes numbered in `canonical_order`."""
        if np.all(np.diff(self._clique_order) == 1):
            return self
        order = self.canonical_order
        number = np.full(len(order) + 1, NO_PARENT, np.int32)  # the extra slot serves NO_PARENT
        number[order] = np.arange(len(order))
        return Forest(self.vertex_count, number[self.parent[order]], self.level[order])

    def up_to(self, level: int) -> Forest:
        """A canonical forest without its cliques above `level`."""
        kept = int(np.searchsorted(self.level, level, side="right"))
        parent = np.where(self.parent[:kept] < kept, self.parent[:kept], np.int32(NO_PARENT))
        return Forest(self.vertex_count, parent, self.level[:kept])

    def __eq__(self, other: object) -> bool:
        """The same trees, however their cliques are numbered."""
        if not isinstance(other, Forest):
            return False
        ours, theirs = self.canonical(), other.canonical()
        return np.array_equal(ours.parent, theirs.parent) and np.array_equal(
            ours.level, theirs.level
        )

    def __repr__(self) -> str:
        return f"<Forest of {self.clique_count:,} cliques over {self.depth} levels>"


@kernel
def _sum_upwards(parent: Int32s, vertex_count: int) -> tuple[Int32s, Int32s]:
    first = np.empty(len(parent), np.int32)
    count = np.empty(len(parent), np.int32)
    for node in range(len(parent)):
        first[node], count[node] = node, node < vertex_count
    for node in range(len(parent)):
        if parent[node] != NO_PARENT:
            first[parent[node]] = min(first[parent[node]], first[node])
            count[parent[node]] += count[node]
    return first, count


@kernel
def _highest_within(parent: Int32s, level: Int32s, highest: int) -> Int32s:
    holder = np.empty(len(parent), np.int32)
    for node in range(len(parent) - 1, -1, -1):
        above = parent[node]
        holder[node] = node if above == NO_PARENT or level[above] > highest else holder[above]
    return holder
