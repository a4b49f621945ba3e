"""A graph whose rows stay on the executors. The driver has each vertex's key and degree."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

import numpy as np

from ..core import progress
from ..core.compiled import Flags, Int32s, Int64s
from ..core.groups.kind import Kind
from ..core.limits import require_room
from ..core.search import Groups
from . import blocks
from .blocks import Block, Parcel, block_of
from .held import HeldRows, SomeRows
from .keys import Keyed
from .level_zero import search_blocks
from .session import Scratch

# Rows are fetched ahead of need within an allowance of entries, which doubles with each fetch.
FIRST_ALLOWANCE = 2**16
_LAST_ALLOWANCE = 2**22
_ALLOWANCE_PER_VERTEX = 4


class ClusterGraph:
    """Lives as long as `scratch`."""

    def __init__(self, table: Keyed, mutual: bool, scratch: Scratch) -> None:
        self._scratch = scratch
        count = self._block_count = blocks.count_blocks(table.arc_count, scratch.context)
        self._parcels = blocks.shuffled(table.arcs, count)
        build = partial(blocks.build_block, count, mutual)
        built = self._parcels.mapPartitionsWithIndex(build, preservesPartitioning=True)
        self._blocks = scratch.keep(built)
        with progress.task("Building rows in Spark"):
            self.keys, degrees, loops, linked = self._census()
        self._vertices = scratch.share((self.keys, degrees))
        self.rows = HeldRows(degrees, self._bring)
        self.dropped: dict[str, Any] = {
            "dropped_loops": loops,
            "dropped_repeats": table.arc_count - loops - linked,
            "dropped_one_way": linked - int(degrees.sum()) // 2,
        }
        self._fetches = self._fetched_ahead = 0

    def search(self, kind: Kind) -> Groups:
        with progress.task("Searching in Spark"):
            return search_blocks(self._blocks, self._vertices, kind, self._scratch)

    def arcs_at(self, members: Int32s) -> Parcel:
        """The arcs with an end among `members`, as the table gave them, between vertex numbers."""
        keys = self._scratch.share(self.keys[np.unique(members)])
        take = partial(_arcs_at, self._block_count, self._vertices, keys)
        return blocks.joined(self._parcels.mapPartitionsWithIndex(take).collect())

    def _census(self) -> tuple[Int64s, Int32s, int, int]:
        """All keys in order, their degrees, the loops, and the pairs linked in some direction."""
        counts = self._blocks.values().map(_counts).collect()
        vertices, loops, linked = map(sum, zip(*counts, strict=True))
        require_room(vertices, 0, "What Spark's driver holds")
        parts = self._blocks.values().map(_keys_and_degrees).collect()
        keys, degrees = map(np.concatenate, zip(*parts, strict=True))
        del parts
        order = np.argsort(keys, kind="stable")  # merges the blocks' ascending runs
        return keys[order], degrees[order], loops, linked // 2

    def _bring(self, lacking: Int32s) -> list[SomeRows]:
        is_wanted = self._likely_next(lacking)
        is_wanted[lacking] = True
        wanted = np.flatnonzero(is_wanted).astype(np.int32)
        shares = blocks.by_block(wanted, self.keys, self._block_count)
        with Scratch(self._scratch.session) as scratch:
            take = partial(_rows_among, self._vertices, scratch.share(shares))
            return list(scratch.context.runJob(self._blocks, take, list(shares)))

    def _likely_next(self, lacking: Int32s) -> Flags:
        """All vertices with the degrees of the lacking ones, the cheapest degrees first.

        A chain has thousands of tiny levels, and a Spark job for each would take hours. Its links
        are alike, so their degrees come up again wherever their keys lie.
        """
        degrees, is_absent = self.rows.degrees, ~self.rows.is_held
        most = _LAST_ALLOWANCE + _ALLOWANCE_PER_VERTEX * len(degrees)
        allowance = min(FIRST_ALLOWANCE << self._fetches, most) - self._fetched_ahead
        self._fetches += 1
        seen = np.unique(degrees[lacking])
        costs = seen * np.bincount(degrees[is_absent])[seen]
        cheapest = np.argsort(costs)
        affordable = cheapest[np.cumsum(costs[cheapest]) <= allowance]
        self._fetched_ahead += int(costs[affordable].sum())
        return is_absent & np.isin(degrees, seen[affordable], kind="table")


def _counts(block: Block) -> tuple[int, int, int]:
    return len(block.rows.vertices), block.loops, block.linked


def _keys_and_degrees(block: Block) -> tuple[Int64s, Int32s]:
    return block.keys[block.rows.vertices], block.rows.lengths


def _rows_among(
    vertices: Any, wanted: Any, partition: Iterable[tuple[int, Block]]
) -> Iterator[SomeRows]:
    for number, block in partition:
        yield from block.chosen_rows(vertices.value[0], [wanted.value[number]])


def _arcs_at(
    block_count: int, vertices: Any, members: Any, block: int, parcels: Iterable[tuple[int, bytes]]
) -> Iterator[Parcel]:
    arcs, keys = blocks.unpacked(parcels), vertices.value[0]
    touching = np.isin(arcs.sources, members.value) | np.isin(arcs.targets, members.value)
    arcs = blocks.chosen(arcs, np.flatnonzero(touching))
    arcs = blocks.chosen(arcs, np.flatnonzero(block_of(arcs.sources, block_count) == block))  # once
    sources, targets = (blocks.numbers_of(ends, keys) for ends in arcs[:2])
    yield Parcel(sources, targets, arcs.weights)
