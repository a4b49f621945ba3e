"""Read nodes and relationships as long lists, in pages of bounded size. Rows are what is slow."""

from collections.abc import Callable
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from ..core.compiled import Floats, Int32s, Int64s, blocks, in_threads
from ..cypher import statement
from ..server.connection import Connection, Row

NODES_PER_PAGE = 2**14
VALUES_PER_PAGE = 2**16
UNKNOWN = -1
_FAR_BITS = 44


class Pulled(NamedTuple):
    near: Int32s
    """A position in the list of nodes that was asked about."""
    far: Int64s
    """An internal id."""
    relationships: Int64s
    """Internal ids, if the statement returns them."""
    weights: Floats
    """If the statement returns them."""


def integers(values: list[int]) -> Int64s:
    return np.fromiter(values, np.int64, len(values))


def pull_nodes(connection: Connection, graph: str, *, text: bool) -> tuple[Int64s, pa.Array]:
    """The internal ids and the `id`s of a graph's nodes whose `id` is text, or else a number."""
    nodes: list[Int64s] = []
    ids: list[Any] = []
    start: Any = "" if text else -(2**63)
    while start is not None:
        values = {"graph": graph, "from": start, "limit": VALUES_PER_PAGE}
        (page,) = connection.read(statement("store/read_vertices"), **values)
        is_last = len(page["ids"]) < VALUES_PER_PAGE or page["ids"][-1] == start
        start = None if is_last else page["ids"][-1]
        whole = None if is_last else page["ids"].index(start)  # the next page has all of this id
        nodes.append(integers(page["nodes"][:whole]))
        own = page["ids"][:whole]
        ids.append(pa.array(own, pa.large_string()) if text else np.array(own or integers([])))
    # A fraction, from an edit by hand, makes floats of all the numbers, for callers to name.
    return np.concatenate(nodes), pa.concat_arrays(ids) if text else pa.array(np.concatenate(ids))


def nodes_of(connection: Connection, graph: str) -> Int64s:
    """The internal ids of all of a graph's nodes, in ascending order."""
    pulled = [pull_nodes(connection, graph, text=text)[0] for text in (False, True)]
    return np.sort(np.concatenate(pulled))


def pull_pages(
    connection: Connection, text: str, parameter: str, values: Int64s, **others: Any
) -> list[Row]:
    """The rows of a statement that is run on each page of `values`."""

    def page(cut: tuple[int, int]) -> list[Row]:
        return connection.read(text, **{parameter: values[slice(*cut)].tolist()}, **others)

    cuts = blocks(len(values), NODES_PER_PAGE) if len(values) else []
    return [row for rows in in_threads(page, cuts) for row in rows]


def column_of(pages: list[Row], name: str) -> list[Any]:
    """The lists that the pages have under one name, joined."""
    return list(chain.from_iterable(page[name] for page in pages))


def pull_properties[Part](
    connection: Connection,
    nodes: Int64s,
    keys: list[str],
    convert: Callable[[slice, list[list[Any]]], Part],
) -> list[Part]:
    """`convert` of each page's place in `nodes` and its values, which are a list for each key."""

    def page(cut: tuple[int, int]) -> Part:
        own, text = nodes[slice(*cut)].tolist(), statement("store/read_properties")
        return convert(slice(*cut), connection.read(text, nodes=own, keys=keys)[0]["columns"])

    return in_threads(page, blocks(len(nodes), NODES_PER_PAGE))


def pull_relationships(connection: Connection, text: str, nodes: Int64s, **others: Any) -> Pulled:
    """With a statement shaped like `read_arcs`."""

    def convert(near: Int32s, far: Int64s, row: Row) -> Pulled:
        found = integers(row.get("relationships", []))[: len(far)]
        return Pulled(near, far, found, np.array(row.get("weights", []), np.float64)[: len(far)])

    parts = pull_pairs(connection, text, nodes, convert, **others)
    return Pulled(*(np.concatenate(column) for column in zip(*parts, strict=True)))


def pull_pairs[Part](
    connection: Connection,
    text: str,
    nodes: Int64s,
    convert: Callable[[Int32s, Int64s, Row], Part],
    **others: Any,
) -> list[Part]:
    """`convert` of each page of `pairs`, unpacked, and of its row, whose lists may run on."""

    def page(cut: tuple[int, int]) -> list[Part]:
        start, stop = cut
        parts: list[Part] = []
        while start < stop or not parts:
            (row,) = read(start, stop, VALUES_PER_PAGE)
            pairs = integers(row.pop("pairs"))
            finished = stop - start
            if len(pairs) == VALUES_PER_PAGE:  # cut short inside its last node
                finished = int(pairs[-1] >> _FAR_BITS)
                if finished == 0:  # a hub that fills a page alone gets one of its own
                    (row,) = read(start, start + 1, 2**31)
                    pairs, finished = integers(row.pop("pairs")), 1
                pairs = pairs[pairs >> _FAR_BITS < finished]
            near = (pairs >> _FAR_BITS).astype(np.int32) + np.int32(start)
            parts.append(convert(near, pairs & (2**_FAR_BITS - 1), row))
            start += finished
        return parts

    def read(start: int, stop: int, limit: int) -> list[Row]:
        return connection.read(text, nodes=nodes[start:stop].tolist(), limit=limit, **others)

    return list(chain.from_iterable(in_threads(page, blocks(len(nodes), NODES_PER_PAGE))))


def positions_in(nodes: Int64s) -> Callable[[Int64s], Int32s]:
    """A function from internal ids to their positions in `nodes`, or `UNKNOWN`."""
    low, high = (int(nodes.min()), int(nodes.max())) if len(nodes) else (0, 0)
    if high - low < 16 * len(nodes) + 2**20:
        table = np.full(high - low + 3, UNKNOWN, np.int32)  # a spare slot at each end
        table[nodes - (low - 1)] = np.arange(len(nodes), dtype=np.int32)
        return lambda wanted: table.take(wanted - (low - 1), mode="clip")
    order = np.argsort(nodes).astype(np.int32)
    ascending = nodes[order]

    def search(wanted: Int64s) -> Int32s:
        places = np.searchsorted(ascending, wanted).clip(max=len(nodes) - 1)
        return np.where(ascending[places] == wanted, order[places], np.int32(UNKNOWN))

    return search
