"""Sizes and checksums of level 0, by which an edit made with Cypher is noticed."""

import json
import zlib
from typing import Any, NamedTuple, Self

import numpy as np
import pyarrow as pa

from ..core.compiled import Int32s, Int64s, blocks
from ..core.graph import Graph

_VALUES_AT_ONCE = 2**16


class Fingerprint(NamedTuple):
    vertices: int
    edges: int
    checksum: int | None
    weights: int = 0
    details: int | None = None
    """Of the ids, names, attributes and arcs. Unknown for a graph that schema 1 stored."""

    @classmethod
    def of(cls, graph: Graph, copied: dict[str, pa.Array]) -> Self:
        """`copied` holds the graph's names and attributes as they are stored."""
        details = 0
        for column in graph.ids, *(copied[key] for key in sorted(copied)):
            details = _sum_of_column(column, details)
        if graph.arcs is not None:
            arcs: list[Any] = [*graph.arcs] + [graph.arc_weights] * (graph.arc_weights is not None)
            order = np.lexsort(arcs)
            for values in arcs:
                details = zlib.crc32(np.nan_to_num(values[order]).astype("<f8").data, details)
        weights = 0 if graph.weights is None else zlib.crc32(graph.weights.astype("<f8").data)
        rows = checksum(graph.indptr, graph.indices)
        return cls(graph.vertex_count, graph.edge_count, rows, weights, details)

    def agrees_with(self, now: Fingerprint) -> bool:
        return all(then in (None, value) for then, value in zip(self, now, strict=True))


def checksum(indptr: Int64s, indices: Int32s) -> int:
    """Of a graph's compressed rows, so that an edge swapped for another is noticed."""
    starts, neighbours = indptr.astype("<i8", copy=False), indices.astype("<i4", copy=False)
    return zlib.crc32(neighbours.data, zlib.crc32(starts.data))


def _sum_of_column(column: pa.Array, so_far: int) -> int:
    if pa.types.is_integer(column.type) and not column.null_count:
        return zlib.crc32(column.to_numpy().astype("<i8").data, so_far)
    for start, stop in blocks(len(column), _VALUES_AT_ONCE):
        so_far = zlib.crc32(json.dumps(column[start:stop].to_pylist()).encode(), so_far)
    return so_far
