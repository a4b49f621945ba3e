"""The graph cut into blocks of rows, one for each partition. This is the job's one large shuffle.

Spark pays for each row that it moves, so arcs travel as a few long arrays. An arc goes to the
blocks of both its ends, and a block is then built like any graph in memory.
"""

import gc
import pickle
import tempfile
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from ..core.compiled import Floats, Int32s, Int64s, kernel
from ..core.csr import build_csr
from ..core.ids import number_vertices
from .held import SomeRows

_ARCS_PER_BLOCK = 2**21
_NEIGHBOURING_KEYS = 256  # share a block, so that most of a crawl's arcs travel once
_SCRAMBLER = np.uint64(0x9E3779B97F4A7C15)


class Parcel(NamedTuple):
    """Arcs between keys, which are integers in vertex order."""

    sources: NDArray[Any]
    targets: NDArray[Any]
    weights: Floats | None


class Block(NamedTuple):
    """The rows of one block's own vertices. Vertices are given as places in `keys`."""

    keys: Int64s
    rows: SomeRows
    loops: int
    linked: int
    """The rows' entries, had an arc in one direction been enough for an edge."""

    def all_rows(self, all_keys: Int64s) -> SomeRows:
        """In the whole graph's numbers."""
        number, rows = numbers_of(self.keys, all_keys), self.rows
        return SomeRows(number.take(rows.vertices), rows.lengths, number.take(rows.neighbours))

    def chosen_rows(self, all_keys: Int64s, choices: Iterable[Int32s]) -> Iterator[SomeRows]:
        """As `all_rows`, for each choice of its vertices."""
        own = self.rows._replace(vertices=numbers_of(self.keys[self.rows.vertices], all_keys))
        for rows in own.split(choices):
            yield rows._replace(neighbours=numbers_of(self.keys[rows.neighbours], all_keys))


def numbers_of(keys: Int64s, all_keys: Int64s) -> Int32s:
    if len(all_keys) and all_keys[-1] - len(all_keys) + 1 == all_keys[0]:  # no gaps
        return np.asarray(keys - all_keys[0], np.int32)
    return np.searchsorted(all_keys, keys).astype(np.int32)


def by_block(vertices: Int32s, all_keys: Int64s, block_count: int) -> dict[int, Int32s]:
    """The vertices of each block that has some, in their given order."""
    owners = block_of(all_keys[vertices], block_count)
    return _shares(vertices[np.argsort(owners, kind="stable")], np.bincount(owners))


def _shares(values: Int32s, sizes: Int64s) -> dict[int, Int32s]:
    """Values that lie block by block, cut into those of each block that has some."""
    blocks = np.flatnonzero(sizes)
    return dict(zip(blocks.tolist(), np.split(values, np.cumsum(sizes[blocks])[:-1]), strict=True))


def count_blocks(arc_count: int, context: Any) -> int:
    return int(max(-(-arc_count // _ARCS_PER_BLOCK), context.defaultParallelism))


@kernel
def block_of(keys: NDArray[Any], block_count: int) -> Int32s:
    owners = np.empty(len(keys), np.int32)
    for place, key in enumerate(keys):
        mixed = np.uint64(np.int64(key) // _NEIGHBOURING_KEYS) * _SCRAMBLER >> np.uint64(32)
        owners[place] = mixed * np.uint64(block_count) >> np.uint64(32)
    return owners


def shuffled(arcs: Any, block_count: int) -> Any:
    """An RDD of (block, pickled `Parcel`), from the columns source, target and perhaps weight."""

    def pack(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        return _once_all_have_come(_parcels(block_count, batches))

    parcels = arcs.coalesce(block_count).mapInArrow(pack, "block int, parcel binary")
    return parcels.rdd.map(tuple).mapPartitions(_once_all_have_come).partitionBy(block_count)


def build_block(
    block_count: int, mutual: bool, block: int, parcels: Iterable[tuple[int, bytes]]
) -> Iterator[tuple[int, Block]]:
    arcs = unpacked(parcels)
    ids, (sources, targets) = number_vertices(arcs.sources, arcs.targets)
    keys = ids.to_numpy()
    own = np.flatnonzero(block_of(keys, block_count) == block).astype(np.int32)
    csr = either_way = build_csr(len(keys), sources, targets)
    if mutual:
        csr = build_csr(len(keys), sources, targets, mutual=True)
    _settle_worker()
    rows = SomeRows.taken(own, csr.indptr[own], np.diff(csr.indptr)[own], csr.indices)
    yield block, Block(keys, rows, csr.loops, int(np.diff(either_way.indptr)[own].sum()))


def unpacked(parcels: Iterable[tuple[int, bytes]]) -> Parcel:
    return joined([pickle.loads(parcel) for _, parcel in parcels])


def joined(parcels: list[Parcel]) -> Parcel:
    none = np.empty(0, np.int64)
    weights = [parcel.weights for parcel in parcels if parcel.weights is not None]
    return Parcel(
        np.concatenate([none, *(parcel.sources for parcel in parcels)]),
        np.concatenate([none, *(parcel.targets for parcel in parcels)]),
        np.concatenate(weights) if weights else None,
    )


def chosen(arcs: Parcel, places: NDArray[Any]) -> Parcel:
    weights = None if arcs.weights is None else arcs.weights[places]
    return Parcel(arcs.sources.take(places), arcs.targets.take(places), weights)


def _once_all_have_come[Item](items: Iterable[Item]) -> Iterator[Item]:
    """The items, by way of a nameless file.

    If a worker writes while its input is backed up, its TCP connection to Java can stall for good:
    with a full buffer, Linux drops the packets which say that Java has room again.
    """
    with tempfile.TemporaryFile() as file:
        for item in items:
            pickle.dump(item, file, pickle.HIGHEST_PROTOCOL)
        end = file.tell()
        file.seek(0)
        while file.tell() < end:
            yield pickle.load(file)


def _parcels(block_count: int, batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    for table in _long_tables(batches):
        sources, targets, *weights = (column.to_numpy() for column in table.columns)
        arcs = Parcel(_narrowed(sources), _narrowed(targets), weights[0] if weights else None)
        first, second = (block_of(ends, block_count) for ends in arcs[:2])
        shares = _shares(*_at_both_ends(first, second, block_count))
        yield pa.record_batch(
            {
                "block": pa.array(list(shares), pa.int32()),
                "parcel": [pickle.dumps(chosen(arcs, part)) for part in shares.values()],
            }
        )


@kernel
def _at_both_ends(first: Int32s, second: Int32s, block_count: int) -> tuple[Int32s, Int64s]:
    """The arcs that go to each block, side by side, and how many they are."""
    sizes = np.zeros(block_count, np.int64)
    for arc in range(len(first)):
        sizes[first[arc]] += 1
        sizes[second[arc]] += first[arc] != second[arc]
    cursors, places = np.cumsum(sizes) - sizes, np.empty(sizes.sum(), np.int32)
    for arc in range(len(first)):
        for block in first[arc], second[arc]:
            places[cursors[block]] = arc
            cursors[block] += 1
            if first[arc] == second[arc]:
                break
    return places, sizes


@cache
def _settle_worker() -> None:
    """Spark collects garbage after each task. Among our libraries' objects that outlasts most."""
    gc.collect()
    gc.freeze()


def _long_tables(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.Table]:
    """Spark's batches are too short to cut into a parcel for every block."""
    waiting, length = [], 0
    for batch in batches:
        waiting.append(batch)
        length += len(batch)
        if length >= _ARCS_PER_BLOCK:
            yield pa.Table.from_batches(waiting)
            waiting, length = [], 0
    if length:
        yield pa.Table.from_batches(waiting)


def _narrowed(keys: Int64s) -> NDArray[Any]:
    narrow = keys.astype(np.int32)
    return narrow if np.array_equal(narrow, keys) else keys
