"""The search of level 0, on the executors.

Each block searches from its own vertices. Where the search would read a row of another block, the
block asks for all that it lacks, and starts again once they have come. That takes a round for each
step that a kind of group reaches from its pivot, and moves only rows that degrees do not rule out.
"""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ..core.compiled import Int32s
from ..core.groups.kind import Batch, Kind
from ..core.groups.surroundings import Surroundings
from ..core.search import Groups, gathered, search
from .blocks import Block, block_of, by_block
from .held import HeldRows, SomeRows


class _Request(NamedTuple):
    block: int
    vertices: Int32s


class _Lacking(Exception):
    def __init__(self, vertices: Int32s) -> None:
        self.vertices = vertices


def search_blocks(blocks: Any, vertices: Any, kind: Kind, scratch: Any) -> Groups:
    """All groups. `vertices` is a broadcast of every vertex's key and degree."""
    count = blocks.getNumPartitions()
    found: list[Batch] = []
    waiting = set(range(count))
    at_hand = blocks
    while True:
        attempt = partial(_attempt, kind, vertices, frozenset(waiting), count)
        outcomes = scratch.keep(at_hand.mapPartitionsWithIndex(attempt))
        for block, groups in outcomes.filter(lambda pair: not _is_request(pair)).collect():
            found.append(groups)
            waiting.remove(block)
        if not waiting:
            return gathered(found)
        requests = outcomes.filter(_is_request).partitionBy(count)
        answers = blocks.union(requests).mapPartitions(partial(_answer, vertices))
        at_hand = at_hand.union(answers.partitionBy(count))


def _attempt(
    kind: Kind,
    vertices: Any,
    waiting: frozenset[int],
    block_count: int,
    block: int,
    parts: Iterable[tuple[int, Block | SomeRows]],
) -> Iterator[tuple[int, Batch | _Request]]:
    """The block's groups, or a request to each block that has rows which it lacks."""
    if block not in waiting:
        return
    keys, degrees = vertices.value
    rows = HeldRows(degrees, _give_up)
    for _, part in parts:
        if isinstance(part, Block):
            part = part.all_rows(keys)
            pivots = part.vertices
        rows.add(part)
    try:
        ready, pivots = kind.prepare(Surroundings(rows, kind.rule), pivots)
    except _Lacking as lacking:
        for owner, own in by_block(lacking.vertices, keys, block_count).items():
            yield owner, _Request(block, own)
    else:
        groups = search(ready, kind, pivots)
        # A star is found from any of its leaves, so several blocks may have it.
        is_ours = block_of(keys[_first_by_degree(groups, degrees)], block_count) == block
        members = groups.members[np.repeat(is_ours, groups.sizes)]
        yield block, (members, groups.sizes[is_ours].astype(np.int32), groups.outgoing[is_ours])


def _is_request(outcome: tuple[int, object]) -> bool:
    return isinstance(outcome[1], _Request)


def _give_up(vertices: Int32s) -> list[SomeRows]:
    raise _Lacking(vertices)


def _answer(
    vertices: Any, parts: Iterable[tuple[int, Block | _Request]]
) -> Iterator[tuple[int, SomeRows]]:
    received = [part for _, part in parts]
    requests = [part for part in received if isinstance(part, _Request)]
    if requests:
        (own,) = (part for part in received if isinstance(part, Block))
        askers, wanted = zip(*requests, strict=True)
        yield from zip(askers, own.chosen_rows(vertices.value[0], wanted), strict=True)


def _first_by_degree(groups: Groups, degrees: Int32s) -> Int32s:
    ranks = degrees[groups.members].astype(np.int64) << 32 | groups.members
    return np.asarray(np.minimum.reduceat(ranks, groups.offsets[:-1]).astype(np.int32))
