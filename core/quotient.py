"""One level of a hierarchy as a graph of its own, with the data of what lies beneath it."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from .compiled import Flags, Floats, Int32s, Int64s, blocks, in_threads, kernel, thread_count
from .csr import edge_number, edges_up_to, row_blocks
from .forest import NO_PARENT, Forest
from .graph import Graph, require_whole


class Edges(NamedTuple):
    """Some edges, with the sum of the weights and the number of original edges beneath each."""

    sources: Int32s
    targets: Int32s
    weights: Floats | None
    counts: Int64s | None

    @classmethod
    def joined(cls, parts: Iterable[Edges]) -> Edges:
        fields: list[Any] = list(zip(*parts, strict=True))
        return cls._make(None if each[0] is None else np.concatenate(each) for each in fields)


def quotient(graph: Graph, forest: Forest, level: int) -> Graph:
    """The graph in which each group of `forest` up to `level` is one vertex."""
    return Quotient(graph, forest, level).to_graph()


class Quotient:
    """A level, whose edges are made a block at a time, so that writing it takes no second graph.

    A group has its first vertex's number, id and label, and the attributes that all its vertices
    share. Weights and edge counts add up.
    """

    def __init__(self, graph: Graph, forest: Forest, level: int) -> None:
        require_whole(graph)
        self.graph, self._forest, self._level = graph, forest, level
        self._first = forest.membership(level)
        stays = self._first == np.arange(graph.vertex_count, dtype=np.int32)
        self.vertices = np.flatnonzero(stays).astype(np.int32)
        absorbed = np.flatnonzero(~stays).astype(np.int32)
        self._absorbed = absorbed[np.argsort(self._first[absorbed], kind="stable")]
        self._absorbed_by = self._first[self._absorbed]

    @cached_property
    def nesting(self) -> pa.Table:
        """Each vertex's `level`, `size` (its members) and original `vertices` beneath it."""
        forest, nodes, below = self._forest, self._nodes, self.graph.nesting
        beneath = forest.vertices_beneath[nodes]
        if below is not None:
            beneath = np.bincount(self._number, below["vertices"]).astype(np.int32)
        sizes = np.maximum(forest.sizes[nodes], 1).astype(np.int32)
        return pa.table({"level": forest.level[nodes], "size": sizes, "vertices": beneath})

    @cached_property
    def attributes(self) -> pa.Table | None:
        given = self.graph.attributes
        return None if given is None else shared_attributes(given, self._forest, self._nodes)

    def edge_blocks(self) -> Iterator[Edges]:
        """The sorted edges, between the level-0 numbers of `vertices`. There is always a block."""
        graph = self.graph
        has_values = graph.weights is not None or graph.edge_counts is not None
        up_to = edges_up_to(graph.indptr, graph.indices) if has_values else np.empty(0, np.int64)
        cuts = row_blocks(graph.indptr)
        for start, stop in blocks(len(cuts), 2 * thread_count()):
            yield from in_threads(lambda cut: self._edges_from(cut, up_to), cuts[start:stop])

    def to_graph(self) -> Graph:
        graph, kept = self.graph, self.vertices
        sources, targets, weights, counts = Edges.joined(self.edge_blocks())
        return replace(
            Graph.from_edges(graph.take_ids(kept), self._number[sources], self._number[targets]),
            labels=None if graph.labels is None else graph.labels.take(kept),
            objects=None if graph.objects is None else graph.objects[kept],
            attributes=self.attributes,
            weights=weights,
            edge_counts=counts,
            nesting=self.nesting,
            source={"contraction_of": graph.source, "level": self._level},
            read_from=graph.read_from,
        )

    @cached_property
    def _nodes(self) -> Int32s:
        """The node of the forest that each of `vertices` stands for."""
        return self._forest.holders(self._level)[self.vertices]

    @cached_property
    def _number(self) -> Int32s:
        """For each vertex of level 0, the place in `vertices` of what holds it."""
        places = np.empty(len(self._first), np.int32)
        places[self.vertices] = np.arange(len(self.vertices), dtype=np.int32)
        return places[self._first]

    def _edges_from(self, cut: tuple[int, int], up_to: Int64s) -> Edges:
        """The edges whose smaller end lies in the range `cut`."""
        graph, bounds = self.graph, np.array(cut, np.int32)
        own = self.vertices[slice(*np.searchsorted(self.vertices, bounds))]
        absorbed = self._absorbed[slice(*np.searchsorted(self._absorbed_by, bounds))]
        members = np.concatenate((own, absorbed))
        pairs, originals = _rising_edges(graph.indptr, graph.indices, up_to, self._first, members)
        order = np.argsort(pairs, kind="stable")  # fastest here, as most of them are in order
        pairs = pairs[order]
        starts = np.flatnonzero(np.diff(pairs, prepend=-1))

        def summed(values: NDArray[Any] | None) -> NDArray[Any] | None:
            return None if values is None else np.add.reduceat(values[originals[order]], starts)

        counts = summed(graph.edge_counts)
        return Edges(
            (pairs[starts] >> 32).astype(np.int32),
            pairs[starts].astype(np.int32),
            summed(graph.weights),
            np.diff(starts, append=len(pairs)) if counts is None else counts,
        )


def shared_attributes(attributes: pa.Table, forest: Forest, nodes: NDArray[Any]) -> pa.Table:
    """A row for each of these nodes: the values that all vertices beneath it share, or null."""
    first, columns = forest.first_vertex, []
    for column in attributes.columns:
        differs = _differs_beneath(forest.parent, _codes(column.combine_chunks())[first])
        columns.append(column.take(pa.array(first[nodes], mask=differs[nodes])))
    return pa.table(columns, attributes.column_names)


def _codes(values: pa.Array) -> Int32s:
    """A number for each value, equal where the values are."""
    try:
        encoded = values.dictionary_encode()
    except pa.ArrowNotImplementedError:  # lists and the like
        encoded = pa.array(map(repr, values.to_pylist()), pa.large_string()).dictionary_encode()
    return np.asarray(encoded.indices.cast(pa.int32()).fill_null(-1))


@kernel
def _differs_beneath(parent: Int32s, codes: Int32s) -> Flags:
    differs = np.zeros(len(parent), np.bool_)
    for node in range(len(parent)):  # members come before their groups
        if parent[node] != NO_PARENT and (differs[node] or codes[node] != codes[parent[node]]):
            differs[parent[node]] = True
    return differs


@kernel
def _rising_edges(
    indptr: Int64s, indices: Int32s, up_to: Int64s, first: Int32s, members: Int32s
) -> tuple[Int64s, Int64s]:
    """The members' edges that lead to a later group, as both groups packed into one number.

    Also each one's place among the graph's edges, unless `up_to` is empty.
    """
    room = 0
    for member in members:
        room += indptr[member + 1] - indptr[member]
    pairs, originals = np.empty(room, np.int64), np.empty(room if len(up_to) else 0, np.int64)
    found = 0
    for member in members:
        for position in range(indptr[member], indptr[member + 1]):
            other = indices[position]
            if first[other] > first[member]:
                pairs[found] = np.int64(first[member]) << 32 | first[other]
                if len(up_to):
                    originals[found] = edge_number(indptr, indices, up_to, member, other)
                found += 1
    return pairs[:found], originals[:found]
