"""The one graph type: simple, undirected, in compressed sparse rows."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np
import pyarrow as pa
from numpy.typing import ArrayLike, NDArray

from . import progress
from .compiled import Floats, Int32s, Int64s, interruptibly, offsets_of
from .components import in_largest_component
from .csr import build_csr, edge_ends
from .errors import InputError
from .forest import Forest
from .source import GraphSource
from .weights import checked_weights, edge_weights


@dataclass(frozen=True, eq=False, repr=False)
class Graph:
    """Vertices are numbered from 0 in vertex order, and each row of neighbours is ascending."""

    indptr: Int64s
    indices: Int32s
    given_ids: pa.Array | None = None
    """The `ids`, or None where they are just 0 to n - 1 and so need no array."""
    labels: pa.Array | None = None
    """Each vertex's label, where the input had one beside the id; null for none."""
    objects: NDArray[np.object_] | None = None
    """The caller's own vertex objects, where they were neither all integers nor all text."""
    attributes: pa.Table | None = None
    """What else the input says of the vertices: a row for each."""
    weights: Floats | None = None
    """Each edge's weight, in the order of `edges()`, where the input had weights."""
    edge_counts: Int64s | None = None
    """Of a contracted level: the number of original edges beneath each edge."""
    nesting: pa.Table | None = None
    """Of a contracted level: each vertex's `level`, `size` (its members) and `vertices` beneath."""
    source: GraphSource = field(default_factory=GraphSource)
    """Where the graph came from, as JSON values: a file and checksum, or a model and seed."""
    read_from: tuple[Path, ...] = ()
    """The files that the graph was read from, which `write` does not replace unasked."""
    arcs: tuple[Int32s, Int32s] | None = None
    """The links with their directions, repeats and loops: a model's, or those kept on request."""
    arc_weights: Floats | None = None
    """The weight of each of the `arcs`, or NaN for one that has none."""
    as_mutual: Callable[[], Graph] | None = None
    """Reads the input again, with only opposite arcs as edges; None where it cannot."""
    planted: Forest | None = None
    """The trees that a clique expansion grew."""
    dropped_loops: int = 0
    dropped_repeats: int = 0
    dropped_one_way: int = 0
    is_whole: ClassVar[bool] = True
    """False for the graph of a result from Spark, whose other edges have stayed there."""

    def __post_init__(self) -> None:
        ids = self.given_ids
        if ids and (ids[0].as_py(), ids[-1].as_py()) == (0, len(ids) - 1):
            object.__setattr__(self, "given_ids", None)

    @classmethod
    def from_edges(
        cls,
        vertices: int | pa.Array,
        sources: ArrayLike,
        targets: ArrayLike,
        *,
        mutual: bool = False,
        directed: bool = False,
        weights: ArrayLike | None = None,
        attributes: pa.Table | None = None,
        **details: Any,
    ) -> Self:
        """Build a graph from arcs between vertex numbers. Loops and repeats are dropped.

        Args:
            vertices: The number of vertices, or their ids in vertex order.
            sources: The vertex number at which each arc starts.
            targets: The vertex number at which each arc ends.
            mutual: Whether only a pair of opposite arcs makes an edge.
            directed: Whether to keep the arcs too, as `arcs` and `arc_weights`.
            weights: A number for each arc, or NaN for none. An edge has the sum of its arcs'
                weights, or 1 if none of them has a weight.
            attributes: A table with a row for each vertex.
            **details: Other fields of the graph, such as `labels` and `source`.

        Example:
            >>> graph = ic.Graph.from_edges(3, [0, 1, 1], [1, 0, 2], weights=[2, 3, float("nan")])
            >>> graph, graph.weights.tolist()
            (<Graph of 3 vertices and 2 edges>, [5.0, 1.0])
        """
        ids = None if isinstance(vertices, int | np.integer) else vertices
        count = int(vertices) if ids is None else len(ids)
        arcs = _checked_arcs(count, sources, targets)
        if attributes is not None and attributes.num_columns and len(attributes) != count:
            raise InputError(f"There are {count:,} vertices. Give a row of attributes for each.")
        given = None if weights is None else checked_weights(weights, len(arcs[0]))
        if directed:
            details |= {"arcs": arcs, "arc_weights": given}
        csr = build_csr(count, *arcs, mutual)
        return cls(
            csr.indptr,
            csr.indices,
            ids,
            attributes=attributes if attributes is not None and attributes.num_columns else None,
            weights=None if given is None else edge_weights(csr.indptr, csr.indices, *arcs, given),
            dropped_loops=csr.loops,
            dropped_repeats=csr.repeats,
            dropped_one_way=csr.one_way,
            **details,
        )

    @property
    def vertex_count(self) -> int:
        return len(self.indptr) - 1

    @property
    def edge_count(self) -> int:
        return len(self.indices) // 2

    @cached_property
    def degrees(self) -> Int32s:
        degrees = np.empty(self.vertex_count, np.int32)
        np.subtract(self.indptr[1:], self.indptr[:-1], out=degrees, casting="unsafe")
        return degrees

    @cached_property
    def ids(self) -> pa.Array:
        """Each vertex's id: int64 or large_string. For a few, `take_ids` needs no such array."""
        return pa.array(np.arange(self.vertex_count)) if self.given_ids is None else self.given_ids

    @property
    def has_text_ids(self) -> bool:
        return self.given_ids is not None and not pa.types.is_integer(self.given_ids.type)

    def edges(self) -> tuple[Int32s, Int32s]:
        """Each edge once, as two arrays of vertex numbers: the smaller end first, and sorted.

        Example:
            >>> sources, targets = ic.as_graph([("c", "a"), ("a", "b")]).edges()
            >>> sources.tolist(), targets.tolist()
            ([0, 0], [1, 2])
        """
        require_whole(self)
        return edge_ends(self.indptr, self.indices)

    def take_ids(self, vertices: ArrayLike) -> pa.Array:
        """The ids of some vertices as an Arrow array: integers, or else text.

        Args:
            vertices: Vertex numbers.

        Example:
            >>> ic.as_graph([(30, 10), (10, 20)]).take_ids([2, 0]).to_pylist()
            [30, 10]
        """
        numbers = pa.array(np.asarray(vertices, np.int64))
        return numbers if self.given_ids is None else self.given_ids.take(numbers)

    def ids_of(self, vertices: ArrayLike) -> NDArray[Any]:
        """The ids of some vertices, as the user gave them.

        Args:
            vertices: Vertex numbers.

        Example:
            >>> ic.as_graph([((0, 0), (0, 1))]).ids_of([1]).tolist()
            [(0, 1)]
        """
        if self.objects is not None:
            return self.objects[np.asarray(vertices, np.int64)]
        ids = self.take_ids(np.ravel(vertices)).to_numpy(zero_copy_only=False)
        return np.array(ids).reshape(np.shape(vertices))

    def names_of(self, vertices: ArrayLike) -> list[str]:
        """What to call some vertices: the label, or else the id.

        Args:
            vertices: Vertex numbers.

        Example:
            >>> ic.as_graph([(10, 20)]).names_of([0, 1])
            ['10', '20']
        """
        chosen = np.asarray(vertices, np.int64)
        ids = self.take_ids(chosen).to_pylist()
        labels = ids if self.labels is None else self.labels.take(chosen).to_pylist()
        return [str(label or own) for label, own in zip(labels, ids, strict=True)]

    def numbered(self) -> Self:
        """The same graph, with each vertex's number as its id.

        Example:
            >>> ic.as_graph([("a", "b")]).numbered().ids.to_pylist()
            [0, 1]
        """
        return replace(self, given_ids=None, objects=None)

    def largest_component(self) -> Self:
        """The connected part with the most vertices, or the first of several such, with its data.

        Example:
            >>> ic.as_graph([(1, 2), (3, 4), (4, 5)]).largest_component().ids.to_pylist()
            [3, 4, 5]
        """
        require_whole(self)
        inside = interruptibly(in_largest_component, self.indptr, self.indices)
        kept = np.flatnonzero(inside)
        source: GraphSource = {**self.source, "largest_component": True}
        again = self.as_mutual and partial(_largest_component_of, self.as_mutual)
        if len(kept) == self.vertex_count:
            return replace(self, source=source, as_mutual=again)
        if "model" in source or "expansion" in source:
            source = {"component_of": self.source, "largest_component": True}
        progress.note(
            f"The largest component has {len(kept):,} of the {self.vertex_count:,} vertices."
        )
        number = np.cumsum(inside, dtype=np.int32) - np.int32(1)
        indptr = offsets_of(self.degrees[kept])
        indices = number[self.indices[np.repeat(inside, self.degrees)]]
        parts = _rows_of(self, kept, "labels", "objects", "attributes", "nesting")
        if self.weights is not None or self.edge_counts is not None:
            edges = np.flatnonzero(inside[self.edges()[0]])
            parts |= _rows_of(self, edges, "weights", "edge_counts")
        if self.arcs is not None:
            arcs = np.flatnonzero(inside[self.arcs[0]] & inside[self.arcs[1]])
            parts |= _rows_of(self, arcs, "arc_weights")
            parts["arcs"] = tuple(number[ends[arcs]] for ends in self.arcs)
        parts |= {"given_ids": self.take_ids(kept), "source": source, "planted": None}
        return replace(self, indptr=indptr, indices=indices, as_mutual=again, **parts)

    def summary(self) -> dict[str, int]:
        """The numbers of vertices and edges, and of the listed arcs that made no new edge.

        Example:
            >>> ic.as_graph([(1, 2), (2, 1), (2, 2)]).summary()
            {'vertices': 2, 'edges': 1, 'dropped_loops': 1, 'dropped_repeats': 1,
             'dropped_one_way': 0}
        """
        return {
            "vertices": self.vertex_count,
            "edges": self.edge_count,
            "dropped_loops": self.dropped_loops,
            "dropped_repeats": self.dropped_repeats,
            "dropped_one_way": self.dropped_one_way,
        }

    def __eq__(self, other: object) -> bool:
        """The same ids and the same edges, wherever they came from and whatever they carry."""
        return (
            isinstance(other, Graph)
            and np.array_equal(self.indptr, other.indptr)
            and np.array_equal(self.indices, other.indices)
            and self.ids.equals(other.ids)
        )

    def __repr__(self) -> str:
        return f"<Graph of {self.vertex_count:,} vertices and {self.edge_count:,} edges>"


def require_whole(graph: Graph) -> None:
    if not graph.is_whole:
        raise InputError("This needs all edges, and they are in Spark. Use a graph in memory.")


def _checked_arcs(count: int, sources: ArrayLike, targets: ArrayLike) -> tuple[Int32s, Int32s]:
    ends = np.asarray(sources), np.asarray(targets)
    if ends[0].ndim != 1 or ends[0].shape != ends[1].shape:
        raise InputError("Sources and targets differ in shape. Give two equally long lists.")
    if any(len(end) and not 0 <= end.min() <= end.max() < count for end in ends):
        raise InputError(f"An edge ends outside the vertices 0 to {count - 1}.")
    return np.require(ends[0], np.int32, ["C", "W"]), np.require(ends[1], np.int32, ["C", "W"])


def _largest_component_of(read: Callable[[], Graph]) -> Graph:
    return read().largest_component()


def _rows_of(graph: Graph, rows: Int64s, *fields: str) -> dict[str, Any]:
    """Some rows of each of these arrays or tables that the graph has."""
    present = {name: getattr(graph, name) for name in fields}
    return {name: data.take(rows) for name, data in present.items() if data is not None}
