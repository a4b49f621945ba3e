"""Vertex ids and vertex order.

Ids are an Arrow array: int64 when every id is a plain integer that fits, otherwise text.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from .arrays import arrow, numbers
from .compiled import Flags, Int32s, Int64s, blocks, in_threads, kernel
from .texts import interned, order_of_texts

_PLAIN_INTEGER = r"^(0|-?[1-9][0-9]*)$"
_DENSE_ENOUGH = 8  # a table of this many slots per value still beats hashing
_MANY = 2**17  # below this, Arrow's hashing and sorting cost less than loading a kernel
_TEXT_TYPES = (pa.string(), pa.large_string())


def in_vertex_order(distinct: pa.Array) -> tuple[pa.Array, Int32s]:
    """Distinct ids sorted into vertex order, and the vertex that each given id becomes."""
    order: Any = None
    if not pa.types.is_integer(distinct.type):
        distinct = distinct.cast(pa.large_string())
    if pa.types.is_integer(distinct.type) or _all_plain(distinct):
        try:
            distinct = distinct.cast(pa.int64())
            order = np.argsort(numbers(distinct))
        except pa.ArrowInvalid:
            distinct = distinct.cast(pa.large_string())
            order = _order_of_long_integers(distinct)
    if order is None and len(distinct) < _MANY:
        order = numbers(pc.sort_indices(distinct))  # UTF-8 bytes sort as code points do
    elif order is None:
        order = order_of_texts(distinct)
    vertex_of = np.empty(len(order), np.int32)
    vertex_of[order] = np.arange(len(order), dtype=np.int32)
    cuts = blocks(len(order), _MANY)
    parts = in_threads(lambda cut: distinct.take(arrow(order[slice(*cut)])), cuts)
    return pa.concat_arrays(parts), vertex_of


def number_vertices(*columns: Any) -> tuple[pa.Array, list[Int32s]]:
    """The ids in the columns, in vertex order, and each column as vertex numbers.

    Columns are NumPy integer arrays, or Arrow arrays (chunked or not) of one type, without nulls.
    """
    chunked = [_chunks(column) for column in columns]
    every_chunk = [chunk for chunks in chunked for chunk in chunks]
    if not every_chunk:
        return arrow(np.empty(0, np.int64)), [np.empty(0, np.int32) for _ in columns]
    if pa.types.is_signed_integer(every_chunk[0].type):
        codes = [numbers(chunk) for chunk in every_chunk]
        low, high = min(int(c.min()) for c in codes), max(int(c.max()) for c in codes)
        if high - low < min(_DENSE_ENOUGH * sum(map(len, codes)), 2**31):
            present = np.zeros(high - low + 1, np.bool_)
            _for_each(lambda place: _mark(codes[place], low, present), codes)
            vertex_of = np.cumsum(present, dtype=np.int32) - np.int32(1)
            return arrow(np.flatnonzero(present) + low), _renumber(chunked, codes, low, vertex_of)
    elif sum(map(len, every_chunk)) >= _MANY and every_chunk[0].type in _TEXT_TYPES:
        distinct, places, codes = interned(every_chunk)
        ids, vertex_of = in_vertex_order(distinct)
        by_code = np.empty(places.max() + 1, np.int32)
        by_code[places] = vertex_of
        return ids, _renumber(chunked, codes, 0, by_code)
    encoded = pa.chunked_array(every_chunk).dictionary_encode()
    ids, vertex_of = in_vertex_order(encoded.chunks[-1].dictionary)
    return ids, _renumber(chunked, [numbers(c.indices) for c in encoded.chunks], 0, vertex_of)


def _chunks(column: Any) -> list[pa.Array]:
    if isinstance(column, np.ndarray):
        column = arrow(column)
    return [chunk for chunk in getattr(column, "chunks", [column]) if len(chunk)]


def _renumber(
    chunked: list[list[pa.Array]], codes: list[NDArray[Any]], low: int, vertex_of: Int32s
) -> list[Int32s]:
    ends = np.cumsum([sum(map(len, chunks)) for chunks in chunked])
    vertices = np.empty(ends[-1], np.int32)
    places = np.split(vertices, np.cumsum([len(chunk) for chunk in codes])[:-1])
    _for_each(lambda place: _look_up(codes[place], low, vertex_of, places[place]), codes)
    return list(np.split(vertices, ends[:-1]))


def _for_each(work: Callable[[int], None], chunks: list[NDArray[Any]]) -> None:
    """`work` of each chunk's place; on threads only where they repay their start."""
    if sum(map(len, chunks)) >= _MANY:
        in_threads(work, range(len(chunks)))
    else:
        for place in range(len(chunks)):
            work(place)


def _all_plain(ids: pa.Array) -> bool:
    # A sample settles most text ids without a pass over all of them.
    return all(
        pc.all(pc.match_substring_regex(part, _PLAIN_INTEGER), min_count=0).as_py()
        for part in (ids[:64], ids)
    )


def _order_of_long_integers(ids: pa.Array) -> Int64s:
    """Numeric order of decimals past 64 bits: by signed length, then by digits."""
    sign = np.where(numbers(pc.starts_with(ids, "-").cast(pa.int8())), -1, 1)
    digit_rank = numbers(pc.rank(ids)).astype(np.int64)
    return np.lexsort((sign * digit_rank, sign * numbers(pc.binary_length(ids))))


@kernel
def _mark(values: Int64s, low: int, present: Flags) -> None:
    for value in values:
        # Reading first keeps threads off each other's cache lines.
        if not present[np.uint64(value - low)]:
            present[np.uint64(value - low)] = True


@kernel
def _look_up(codes: Int64s, low: int, vertex_of: Int32s, vertices: Int32s) -> None:
    for position in range(len(codes)):
        vertices[position] = vertex_of[np.uint64(codes[position] - low)]
