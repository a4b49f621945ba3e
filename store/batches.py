"""Cut the links that are to be written into transactions that Neo4j commits fast.

A commit pays for each node that it touches, and holds that node's lock to its end. So a node's
links go together, and the transactions that run side by side share as few nodes as can be.
"""

import numpy as np

from ..core.compiled import Int32s, Int64s, kernel

_DENSE = 200  # many transactions at once can add to a node that has this many relationships
_UNCLAIMED = -1


def batches(
    sources: Int32s,
    targets: Int32s,
    work: Int64s,
    ties: tuple[Int64s, Int64s],
    lanes: int,
    size: int,
) -> list[Int64s]:
    """The links in batches of about `size` work, one lane's after another's.

    Every lane has equally many, so some may be empty. Two links that are tied share a batch.
    """
    if work.sum() <= size:
        return [np.arange(len(work))]
    counts = np.bincount(np.concatenate((sources, targets)))
    bundle, first = _bundles(len(work), *ties)
    sources, targets = sources[first], targets[first]
    # The busier ends recur in a batch by themselves.
    quieter = np.where(counts[sources] < counts[targets], sources, targets)
    work = np.bincount(bundle, work).astype(np.int64)
    dealt = _deal(_ordered_by(quieter), (sources, targets), work, counts, lanes, size)
    turns = int(dealt.max()) // lanes + 1
    batch = (dealt % lanes * turns + dealt // lanes)[bundle]
    return np.split(_ordered_by(batch), np.cumsum(np.bincount(batch, None, lanes * turns))[:-1])


def _bundles(count: int, tied: Int64s, tied_to: Int64s) -> tuple[Int64s, Int64s]:
    """Each link's bundle, and a link of each bundle."""
    if len(tied) == 0:
        return (np.arange(count),) * 2
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    ties = coo_array((np.ones(len(tied)), (tied, tied_to)), (count, count))
    bundles, bundle = connected_components(ties.tocsr(), directed=False)
    first = np.empty(bundles, np.int64)
    first[bundle[::-1]] = np.arange(count)[::-1]
    return bundle.astype(np.int64), first


def _ordered_by(keys: Int32s) -> Int64s:
    """A stable `argsort`, several times faster."""
    packed = keys.astype(np.int64) << 32 | np.arange(len(keys))
    packed.sort()
    return np.asarray(packed & 0xFFFFFFFF)


@kernel
def _deal(
    order: Int64s, ends: tuple[Int32s, Int32s], work: Int64s, counts: Int64s, lanes: int, size: int
) -> Int32s:
    """Each link's batch, as turn * `lanes` + lane.

    A link joins the batch that has one of its ends. If two batches of the turn have one each, it
    waits for the next turn. Neither rule may leave the other lanes idle, so both have a limit.
    """
    dealt = np.empty(len(order), np.int32)
    claims = np.full((len(counts), 2), _UNCLAIMED, np.int32)  # for even turns, and for odd ones
    loads = np.zeros(lanes, np.int64)
    turn = load = waiting = 0
    for link in order:
        while load >= lanes * size:
            turn, load, loads[:] = turn + 1, waiting, 0
            loads[0], waiting = waiting, 0
        source, target = ends[0][link], ends[1][link]
        one = claims[source, turn % 2] - turn * lanes
        other = claims[target, turn % 2] - turn * lanes
        lane = max(one, other)
        if 0 <= min(one, other) < lane and waiting < size // 4:
            lane = lanes
            waiting += work[link]
        else:
            if lane < 0 or loads[lane] > size + size // 4:
                lane = np.argmin(loads)
            loads[lane] += work[link]
            load += work[link]
        dealt[link] = batch = turn * lanes + lane
        for end in source, target:
            if counts[end] < _DENSE:
                claims[end, batch // lanes % 2] = batch
    return dealt
