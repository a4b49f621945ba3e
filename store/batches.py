"""Write nodes and relationships together, in transactions that Neo4j commits fast.

A commit pays for each older node that it touches, and far less for one that it creates. So the
nodes are taken in an order that keeps each group together, and a relationship is written with the
later of its ends.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from neo4j import ManagedTransaction
lazy from scipy.sparse import coo_array
lazy from scipy.sparse.csgraph import connected_components

from ..core.compiled import Int32s, Int64s, kernel, offsets_of
from ..core.forest import Forest
from .writer import BATCH, Writer

type Ties = tuple[Int64s, Int64s]
"""Pairs of writes, by their numbers, that must share a transaction."""
NO_TIES: Ties = np.empty(0, np.int64), np.empty(0, np.int64)
_FEWEST_TURNS = 4


class Writes(NamedTuple):
    """Writes of one kind. Each end is a node of the form, or `GONE`; a new node is both ends."""

    sources: Int32s
    targets: Int32s
    send: Callable[[ManagedTransaction, Int64s], None]
    """Makes those that are at these places."""
    work: Int64s | None = None
    """By default, 1 each."""


def write_together(
    writer: Writer,
    description: str,
    forest: Forest,
    nodes: Sequence[Writes],
    relationships: Sequence[Writes],
    ties: Ties = NO_TIES,
) -> None:
    """Writes are numbered, and made within a transaction, in the order that they are given in."""
    kinds = [*nodes, *relationships]
    starts = offsets_of(np.array([len(kind.sources) for kind in kinds]))
    if starts[-1] == 0:
        return

    def write(transaction: ManagedTransaction, batch: Int64s) -> None:
        shares = np.split(batch, np.searchsorted(batch, starts[1:-1]))
        for kind, share, start in zip(kinds, shares, starts, strict=False):
            if len(share):
                kind.send(transaction, share - start)

    # Large, as a transaction pays for a statement of each kind; but a short job needs all lanes.
    size = min(max(int(starts[-1]) // (_FEWEST_TURNS * writer.lanes), BATCH // 4, 1), 2 * BATCH)
    cut = batches(kinds, int(starts[len(nodes)]), ties, forest, writer.lanes, size)
    writer.write_each(description, write, cut, in_order=True)


def batches(
    kinds: Sequence[Writes], new_nodes: int, ties: Ties, forest: Forest, lanes: int, size: int
) -> list[Int64s]:
    """The writes' numbers, in batches of about `size` work, of which some may be empty.

    The first `new_nodes` writes create nodes, and then there are no ties. A batch uses no node
    that one of the `lanes - 1` before it creates, as those may still be under way.
    """
    each = [np.ones(len(k.sources), np.int64) if k.work is None else k.work for k in kinds]
    work = np.concatenate(each)
    if work.sum() <= size:
        return [np.arange(len(work))]
    sources = np.concatenate([kind.sources for kind in kinds], dtype=np.int32)
    targets = np.concatenate([kind.targets for kind in kinds], dtype=np.int32)
    places = forest.first_vertex[forest.holders(forest.depth)]
    rank = _ranks(np.append(places, np.int32(0)))  # the spare slot serves GONE
    later = np.maximum(rank[sources], rank[targets])
    if len(ties[0]):
        bundle, first = _bundles(len(work), *ties)
        batch = _filled(later[first], np.bincount(bundle, work).astype(np.int64), size)[bundle]
    else:
        batch = _filled(later, work, size)
        _postpone(batch, sources, targets, new_nodes, len(rank), lanes)
    order = np.empty(len(batch), np.int64)
    order[_ranks(batch)] = np.arange(len(batch))
    return np.split(order, np.cumsum(np.bincount(batch))[:-1])


def _bundles(count: int, tied: Int64s, tied_to: Int64s) -> tuple[Int64s, Int64s]:
    """Each write's bundle, and a write of each bundle."""
    ties = coo_array((np.ones(len(tied)), (tied, tied_to)), (count, count))
    bundles, bundle = connected_components(ties.tocsr(), directed=False)
    first = np.empty(bundles, np.int64)
    first[bundle[::-1]] = np.arange(count)[::-1]
    return bundle.astype(np.int64), first


def _ranks(keys: Int32s) -> Int32s:
    """Each key's place in a stable sort."""
    return _filled(keys, np.ones(len(keys), np.int64), 1)


def _filled(keys: Int32s, work: Int64s, size: int) -> Int32s:
    """Each item's batch, when batches are filled in the order of the keys."""
    totals = np.zeros(keys.max() + 1, np.int64)
    np.add.at(totals, keys, work)
    return _fill(keys, work, offsets_of(totals), size)


@kernel
def _fill(keys: Int32s, work: Int64s, before: Int64s, size: int) -> Int32s:
    batch = np.empty(len(keys), np.int32)
    for item in range(len(keys)):
        batch[item] = before[keys[item]] // size
        before[keys[item]] += work[item]
    return batch


@kernel
def _postpone(
    batch: Int32s, sources: Int32s, targets: Int32s, new_nodes: int, node_count: int, lanes: int
) -> None:
    """Put off by a turn the relationships at a node that another lane may still be creating."""
    created_in = np.full(node_count, -lanes, np.int32)
    for write in range(new_nodes):
        created_in[sources[write]] = batch[write]
    for write in range(new_nodes, len(batch)):
        one, other = created_in[sources[write]], created_in[targets[write]]
        if 0 < batch[write] - one < lanes or 0 < batch[write] - other < lanes:
            batch[write] += lanes
