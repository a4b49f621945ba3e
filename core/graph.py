"""The one graph type: simple, undirected, in compressed sparse rows."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

import numpy as np
import pyarrow as pa
from numpy.typing import ArrayLike, NDArray

from .arrays import arrow, numbers
from .compiled import Int32s, Int64s
from .csr import build_csr, edge_ends
from .errors import InputError
from .forest import Forest


@dataclass(frozen=True, eq=False, repr=False)
class Graph:
    """Vertices are numbered from 0 in vertex order, and each row of neighbours is ascending."""

    indptr: Int64s
    indices: Int32s
    ids: pa.Array
    """Each vertex's id: int64 or large_string."""
    labels: pa.Array | None = None
    """Each vertex's label, where the input had one beside the id; null for none."""
    objects: NDArray[np.object_] | None = None
    """The caller's own vertex objects, where they were neither all integers nor all text."""
    source: dict[str, Any] = field(default_factory=dict)
    """Where the graph came from, as JSON values: a file and checksum, or a model and seed."""
    arcs: tuple[Int32s, Int32s] | None = None
    """A directed model's links as drawn, with repeats and loops."""
    planted: Forest | None = None
    """The trees that a clique expansion grew."""
    dropped_loops: int = 0
    dropped_repeats: int = 0
    dropped_one_way: int = 0

    @classmethod
    def from_edges(
        cls,
        vertices: int | pa.Array,
        sources: ArrayLike,
        targets: ArrayLike,
        *,
        mutual: bool = False,
        **details: Any,
    ) -> Self:
        """Build from arcs between vertex numbers. `vertices` is a count, or ids in vertex order."""
        if isinstance(vertices, int | np.integer):
            vertices = arrow(np.arange(vertices, dtype=np.int64))
        ends = np.asarray(sources), np.asarray(targets)
        if ends[0].ndim != 1 or ends[0].shape != ends[1].shape:
            raise InputError("Sources and targets differ in shape. Give two equally long lists.")
        if any(len(end) and not 0 <= end.min() <= end.max() < len(vertices) for end in ends):
            raise InputError(f"An edge ends outside the vertices 0 to {len(vertices) - 1}.")
        first, second = (np.require(end, np.int32, ["C", "W"]) for end in ends)
        csr = build_csr(len(vertices), first, second, mutual)
        return cls(
            csr.indptr,
            csr.indices,
            vertices,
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

    def edges(self) -> tuple[Int32s, Int32s]:
        """Each edge once, as vertex numbers, smaller end first, sorted."""
        return edge_ends(self.indptr, self.indices)

    def ids_of(self, vertices: ArrayLike) -> NDArray[Any]:
        """The ids of these vertex numbers, as the user gave them."""
        chosen = np.asarray(vertices, np.int64)
        if self.objects is not None:
            return self.objects[chosen]
        if pa.types.is_integer(self.ids.type):
            return np.asarray(numbers(self.ids)[chosen])
        return np.array(self.ids.take(arrow(chosen)).to_pylist(), object)

    def names_of(self, vertices: ArrayLike) -> list[str]:
        """What to call these vertices: the label, or else the id."""
        chosen = arrow(np.asarray(vertices, np.int64))
        ids = self.ids.take(chosen).to_pylist()
        labels = ids if self.labels is None else self.labels.take(chosen).to_pylist()
        return [str(label or own) for label, own in zip(labels, ids, strict=True)]

    def summary(self) -> dict[str, int]:
        return {
            "vertices": self.vertex_count,
            "edges": self.edge_count,
            "dropped_loops": self.dropped_loops,
            "dropped_repeats": self.dropped_repeats,
            "dropped_one_way": self.dropped_one_way,
        }

    def __eq__(self, other: object) -> bool:
        """The same ids and the same edges, wherever they came from."""
        return (
            isinstance(other, Graph)
            and self.ids.equals(other.ids)
            and np.array_equal(self.indptr, other.indptr)
            and np.array_equal(self.indices, other.indices)
        )

    def __repr__(self) -> str:
        return f"<Graph of {self.vertex_count:,} vertices and {self.edge_count:,} edges>"
