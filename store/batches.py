"""Write nodes and relationships together, in transactions that Neo4j commits fast.

A commit pays for each older node that it touches, and far less for one that it creates. So the
nodes are taken in an order that keeps each group together, and a relationship is written with the
later of its ends.

Commits that touch the same older node wait for each other, and most do. What lies inside a group
touches none, so it goes in transactions of its own, which commit beside the others.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from neo4j import ManagedTransaction
lazy from scipy.sparse import coo_array
lazy from scipy.sparse.csgraph import connected_components

from ..core.compiled import Flags, Int32s, Int64s, kernel, offsets_of
from ..core.forest import NO_PARENT, Forest
from .creation import Creation
from .writer import BATCH, Writer

type Ties = tuple[Int64s, Int64s]
"""Pairs of writes, by their numbers, that must share a transaction."""
NO_TIES: Ties = np.empty(0, np.int64), np.empty(0, np.int64)
_FEWEST_TURNS = 4
_NEARBY = 1000  # vertices; well within a batch


class Writes(NamedTuple):
    """Writes of one kind. Each end is a node of the form, or `GONE`; a new node is both ends."""

    sources: Int32s
    targets: Int32s
    make: Callable[[Creation, Int64s], None]
    """Adds those at these places to the creation. Deletions run at once, in its transaction."""
    work: Int64s | None = None
    """By default, 1 each."""


def write_together(
    writer: Writer,
    graph: str,
    forest: Forest,
    internal_ids: Int64s,
    description: str,
    nodes: Sequence[Writes],
    relationships: Sequence[Writes],
    ties: Ties = NO_TIES,
) -> None:
    """Writes are numbered in the order that they are given in. New nodes get `internal_ids`."""
    kinds = [*nodes, *relationships]
    starts = offsets_of(np.array([len(kind.sources) for kind in kinds]))
    if starts[-1] == 0:
        return

    def write(transaction: ManagedTransaction, batch: Int64s) -> None:
        shares = np.split(batch, np.searchsorted(batch, starts[1:-1]))
        creation = Creation(transaction)
        for kind, share, start in zip(kinds, shares, starts, strict=False):
            if len(share):
                kind.make(creation, share - start)
        creation.send(graph, internal_ids)

    # Large, as each transaction has its own cost; but a short job needs all lanes.
    size = min(max(int(starts[-1]) // (_FEWEST_TURNS * writer.lanes), BATCH // 4, 1), 2 * BATCH)
    cut, after = batches(kinds, int(starts[len(nodes)]), ties, forest, writer.lanes, size)
    writer.write_each(description, write, cut, after=after)


def batches(
    kinds: Sequence[Writes], new_nodes: int, ties: Ties, forest: Forest, lanes: int, size: int
) -> tuple[list[Int64s], list[int]]:
    """The writes' numbers in batches of about `size` work, and how many must end before each.

    The first `new_nodes` writes create nodes, and then there are no ties.
    """
    each = [np.ones(len(k.sources), np.int32) if k.work is None else k.work for k in kinds]
    work = np.concatenate(each, dtype=np.int32)
    if (total := int(work.sum())) <= size:
        return [np.arange(len(work))], [0]
    sources = np.concatenate([kind.sources for kind in kinds], dtype=np.int32)
    targets = np.concatenate([kind.targets for kind in kinds], dtype=np.int32)
    rank, group = _ranks_and_groups(forest, sources, targets)
    later, is_inside = _later_ends(rank, group, sources, targets)
    lag = 2 * lanes  # turns that may be under way; the even ones are for what is inside groups
    if len(ties[0]):
        bundle, first = _bundles(len(work), *ties)
        bundled = np.bincount(bundle, work).astype(np.int32)
        turn = _filled(later[first], len(rank), bundled, size)[bundle]
    else:
        inside = int(work.sum(where=is_inside))
        turn = 2 * _filled(later, len(rank), work, size * total // max(inside, total - inside))
        turn += np.int32(lag + 1) * ~is_inside
        _postpone(turn, sources, targets, new_nodes, len(rank), lag)
    counts = np.bincount(turn)
    used = np.flatnonzero(counts)
    order = np.argsort(turn.astype(np.min_scalar_type(used[-1])), kind="stable")  # a radix sort
    after = np.searchsorted(used, used - lag, side="right")
    return np.split(order, np.cumsum(counts[used])[:-1]), after.tolist()


def _ranks_and_groups(forest: Forest, sources: Int32s, targets: Int32s) -> tuple[Int32s, Int32s]:
    """Each node's place in the order of writing, and its highest clique or `NO_PARENT`."""
    top = forest.holders(forest.depth)
    places = np.append(forest.first_vertex[top], np.int32(0))  # the spare slots serve GONE
    group = np.append(np.where(top < forest.vertex_count, NO_PARENT, top), np.int32(NO_PARENT))
    return _ranks(_ranks(_gathered(places, sources, targets))[places]), group


def _ranks(keys: Int32s) -> Int32s:
    """Each key's place in a stable sort. No key reaches their number."""
    return _filled(keys, len(keys), np.ones(len(keys), np.int32), 1)


def _bundles(count: int, tied: Int64s, tied_to: Int64s) -> tuple[Int64s, Int64s]:
    """Each write's bundle, and a write of each bundle."""
    ties = coo_array((np.ones(len(tied)), (tied, tied_to)), (count, count))
    bundles, bundle = connected_components(ties.tocsr(), directed=False)
    first = np.empty(bundles, np.int64)
    first[bundle[::-1]] = np.arange(count)[::-1]
    return bundle.astype(np.int64), first


@kernel
def _gathered(places: Int32s, sources: Int32s, targets: Int32s) -> Int32s:
    """For each place, its first neighbour's, so that one commit serves all who share that node.

    One that has a neighbour nearby stays, as the pages of a site do in a crawl.
    """
    first = np.arange(len(places), dtype=np.int32)
    stays = np.zeros(len(places), np.bool_)
    for write in range(len(sources)):
        one, other = places[sources[write]], places[targets[write]]
        first[max(one, other)] = min(first[max(one, other)], one, other)
        if 0 < abs(one - other) < _NEARBY:
            stays[one] = stays[other] = True
    for place in range(len(places)):
        if stays[place]:
            first[place] = place
    return first


@kernel
def _later_ends(
    rank: Int32s, group: Int32s, sources: Int32s, targets: Int32s
) -> tuple[Int32s, Flags]:
    """For each write, the rank of its later end, and whether one group holds both."""
    later, is_inside = np.empty(len(sources), np.int32), np.empty(len(sources), np.bool_)
    for write in range(len(sources)):
        one, other = sources[write], targets[write]
        later[write] = max(rank[one], rank[other])
        is_inside[write] = group[one] == group[other] != NO_PARENT
    return later, is_inside


@kernel
def _filled(keys: Int32s, key_count: int, work: Int32s, size: int) -> Int32s:
    """Each item's batch, when batches are filled in the order of the keys."""
    before = np.zeros(key_count + 1, np.int64)
    for item in range(len(keys)):
        before[keys[item] + 1] += work[item]
    for key in range(1, len(before)):
        before[key] += before[key - 1]
    batch = np.empty(len(keys), np.int32)
    for item in range(len(keys)):
        batch[item] = before[keys[item]] // size
        before[keys[item]] += work[item]
    return batch


@kernel
def _postpone(
    turn: Int32s, sources: Int32s, targets: Int32s, new_nodes: int, node_count: int, lag: int
) -> None:
    """Put off the relationships at a node that another lane may still be creating."""
    created_in = np.full(node_count, -lag, np.int32)
    for write in range(new_nodes):
        created_in[sources[write]] = turn[write]
    for write in range(new_nodes, len(turn)):
        one, other = created_in[sources[write]], created_in[targets[write]]
        if 0 < turn[write] - one < lag or 0 < turn[write] - other < lag:
            turn[write] += lag
