"""Read a graph's links, and the original edges that they hold, a page at a time."""

from collections.abc import Callable
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..core.compiled import Flags, Floats, Int32s, Int64s, blocks, offsets_of
from ..cypher import statement
from ..server.connection import Connection, Row
from .form import Edges, summed_weights
from .pull import UNKNOWN, VALUES_PER_PAGE, integers, positions_in, pull_pairs

_HAS_PROPERTIES = 2**43  # added to the far node by read_links.cypher


class Holders(NamedTuple):
    """What only a writer needs to know of the links: a value for each, but for `of_edge`."""

    sources: Int32s
    targets: Int32s
    relationships: Int64s
    flawed: Flags
    """Its `ends` cannot be read, or name a vertex that is gone."""
    reweighed: Flags
    """Its `weight` is not the sum of those beneath it."""
    of_edge: Int64s
    """The link that holds each original edge: the edge itself, or a folded one."""


class Links(NamedTuple):
    edges: Edges
    """The original edges between vertices that exist."""
    folded: int
    """How many original edges the folded links list."""
    dangling: int
    """How many of those name a vertex that is gone."""
    unclear: int
    """How many folded links list none that can be read."""
    holders: Holders | None


def read_links(
    connection: Connection, nodes: Int64s, ids: pa.Array, *, with_holders: bool
) -> Links:
    """`nodes` are internal ids: first those of the vertices, which have `ids`."""
    node_of, vertex_of = positions_in(nodes), _vertex_finder(ids)
    id_type = int if pa.types.is_integer(ids.type) else str

    def convert(sources: Int32s, far: Int64s, row: Row) -> Links:
        targets, described = node_of(far % _HAS_PROPERTIES), far >= _HAS_PROPERTIES
        place = np.where(described, np.cumsum(described) - 1, -1)  # in the row's other lists
        said = np.array([*row["weight"], None], np.float64)[place]
        ours = targets != UNKNOWN  # a LINK to any other node is the user's
        at_clique = np.maximum(sources, targets) >= len(ids)
        plain, folded = np.flatnonzero(ours & ~at_clique), np.flatnonzero(ours & at_clique)
        sizes, ends, weights = _listed_edges(row, place[folded].tolist(), id_type)
        pairs = vertex_of(ends).reshape(-1, 2)
        alive = pairs.min(axis=1) != UNKNOWN
        edges = Edges(
            np.concatenate((sources[plain], pairs[alive, 0])),
            np.concatenate((targets[plain], pairs[alive, 1])),
            _unless_all_nan(np.concatenate((said[plain], weights[alive]))),
        )
        holders = None
        if with_holders:
            link = np.repeat(folded, sizes)
            flawed, reweighed = np.zeros(len(far), np.bool_), np.zeros(len(far), np.bool_)
            flawed[link[~alive]] = flawed[folded[sizes == 0]] = True
            clear = sizes > 0
            sums = summed_weights(weights, offsets_of(sizes[clear]))
            due = np.where(np.isnan(sums), sizes[clear], sums)
            reweighed[folded[clear]] = ~np.isclose(said[folded[clear]], due, rtol=1e-9, atol=0)
            found = np.array(row["relationships"][: len(far)], np.int64)
            of_edge = (np.cumsum(ours) - 1)[np.concatenate((plain, link[alive]))]
            each = sources, targets, found, flawed, reweighed
            holders = Holders._make((*(values[ours] for values in each), of_edge))
        return Links(edges, len(pairs), int((~alive).sum()), int((sizes == 0).sum()), holders)

    text = statement("store/read_links")
    return _joined(pull_pairs(connection, text, nodes, convert, with_ids=with_holders))


def _listed_edges(row: Row, places: list[int], id_type: type) -> tuple[Int64s, list[Any], Floats]:
    """Of some folded links: how many edges each lists, and all their ends and weights."""
    every_list = [*row["ends"], None]
    lists = [
        ends if type(ends) is list and ends and type(ends[0]) is id_type and len(ends) % 2 == 0
        else ()
        for ends in map(every_list.__getitem__, places)
    ]  # fmt: skip
    sizes = np.fromiter(map(len, lists), np.int64, len(lists)) // 2
    weights = np.full(sizes.sum(), np.nan)
    if any(row["weights"]):
        every_list = [*row["weights"], None]
        own = zip(map(every_list.__getitem__, places), sizes.tolist(), strict=True)
        filled = (given if given and len(given) == size else [np.nan] * size for given, size in own)
        weights = np.fromiter(chain.from_iterable(filled), np.float64, len(weights))
    return sizes, list(chain.from_iterable(lists)), weights


def _vertex_finder(ids: pa.Array) -> Callable[[list[Any]], Int32s]:
    """A function from ids to vertex numbers, or `UNKNOWN`.

    Arrow would build its table anew for every page, and a dict would take ten times the memory.
    """
    if pa.types.is_integer(ids.type):
        by_number = positions_in(ids.to_numpy())
        return lambda wanted: by_number(integers(wanted))

    def hashes(texts: list[str]) -> Int64s:
        return np.fromiter(map(hash, texts), np.int64, len(texts))

    cuts = blocks(len(ids), VALUES_PER_PAGE)
    by_hash = positions_in(np.concatenate([hashes(ids[slice(*cut)].to_pylist()) for cut in cuts]))

    def find(wanted: list[str]) -> Int32s:
        found = by_hash(hashes(wanted))
        named = ids.take(pa.array(found, mask=found == UNKNOWN))
        same = pc.equal(named, pa.array(wanted, ids.type)).fill_null(False)
        return np.where(same, found, np.int32(UNKNOWN))

    return find


def _unless_all_nan(weights: Floats) -> Floats | None:
    return None if np.isnan(weights).all() else weights


def _joined(pages: list[Links]) -> Links:
    parts, folded, dangling, unclear, holders = zip(*pages, strict=True)
    is_weighted = any(part.weights is not None for part in parts)
    edges = Edges(
        np.concatenate([part.sources for part in parts]),
        np.concatenate([part.targets for part in parts]),
        np.concatenate([part.weights_or_nan() for part in parts]) if is_weighted else None,
    )
    joined = None
    if holders[0] is not None:
        for part, start in zip(holders, offsets_of(np.array([len(h.sources) for h in holders]))):  # noqa: B905
            part.of_edge[:] += start
        joined = Holders._make(map(np.concatenate, zip(*holders, strict=True)))
    return Links(edges, sum(folded), sum(dangling), sum(unclear), joined)
