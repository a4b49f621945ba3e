"""Select by labels and types: the relationships between nodes, or the neighbours they share."""

import numpy as np
import pyarrow as pa

from ...core import progress
from ...core.compiled import Int32s, Int64s, run_places
from ...core.errors import InputError, LimitError
from ...core.limits import require_room
from ...cypher import any_of, statement
from ...server.connection import Connection
from ...store.pull import UNKNOWN, integers, positions_in, pull_relationships
from .arcs import Arcs, Ends, usable_weights
from .criteria import Criteria
from .hiding import our_graphs

DEFAULT_WEIGHT = "weight"
_NAMES_SHOWN = 20
_BYTES_PER_PAIR = 48
_NODES_PER_SCAN = 2**20  # each page scans the labels anew, so there should be few


def require_known_names(connection: Connection, criteria: Criteria) -> None:
    """A misspelt label or type would otherwise read as a graph without groups."""
    (in_use,) = connection.read(statement("selection/tokens"))
    for kind, chosen in ("labels", criteria.labels + criteria.via), ("types", criteria.types):
        if unknown := [name for name in chosen if name not in in_use[kind]]:
            known = ", ".join(map(repr, sorted(in_use[kind])[:_NAMES_SHOWN])) or "none"
            raise InputError(
                f"{unknown[0]!r} is not among the database's {kind}: {known}. Check its spelling."
            )


def read_labelled(connection: Connection, criteria: Criteria) -> Arcs:
    """The nodes with any of the labels, and the relationships of any of the types between them."""
    nodes = _nodes_with(connection, criteria.labels)
    weight = criteria.weight or DEFAULT_WEIGHT
    (in_use,) = connection.read(statement("selection/tokens"))
    is_weighted = criteria.weight is not None or weight in in_use["properties"]
    text = statement(f"selection/{'weighted_relationships' if is_weighted else 'relationships'}")
    pulled = pull_relationships(
        connection, text, nodes, types=criteria.types or None, weight=weight
    )
    targets = positions_in(nodes)(pulled.far)
    inside = targets != UNKNOWN
    weights = None
    if is_weighted:
        asked_for = criteria.weight is not None
        weights = usable_weights(pulled.weights[inside], weight, asked_for=asked_for)
    return Arcs(Ends(pa.array(nodes)), True, pulled.near[inside], targets[inside], weights)


def read_sharing(connection: Connection, criteria: Criteria) -> Arcs:
    """The nodes with any of the labels, linked where they share a neighbour with one of `via`."""
    nodes, shared = _nodes_with(connection, criteria.labels), _nodes_with(connection, criteria.via)
    if not criteria.labels:
        nodes = np.setdiff1d(nodes, shared, assume_unique=True)
    text = statement("selection/neighbours")
    pulled = pull_relationships(connection, text, shared, types=criteria.types or None)
    users = positions_in(nodes)(pulled.far)
    chosen = (users != UNKNOWN) & (pulled.far != shared[pulled.near])
    uses = np.unique(pulled.near[chosen].astype(np.int64) << 32 | users[chosen])
    users, degrees = (uses & 0xFFFFFFFF).astype(np.int32), np.bincount(uses >> 32)
    if criteria.max_degree and (popular := degrees > criteria.max_degree).any():
        progress.note(
            f"Left out {popular.sum():,} of the neighbours, "
            f"each shared by more than {criteria.max_degree:,} nodes."
        )
        users, degrees = users[np.repeat(~popular, degrees)], degrees[~popular]
    _require_room_for_pairs(len(nodes), degrees)
    return Arcs(Ends(pa.array(nodes)), True, *_pairs_within(users, degrees))


def _nodes_with(connection: Connection, labels: list[str]) -> Int64s:
    """The internal ids, ascending, of the user's nodes with any of the labels, or of all."""
    text = f"MATCH (node{any_of(labels)}) WHERE NOT\n{statement('selection/is_ours')}"
    text += statement("selection/nodes")
    ours = our_graphs(connection)
    pages: list[Int64s] = []
    while not pages or len(pages[-1]) == _NODES_PER_SCAN:
        after = int(pages[-1][-1]) if pages else -1
        (row,) = connection.read(text, after=after, limit=_NODES_PER_SCAN, **ours)
        pages.append(integers(row["nodes"]))
    return np.concatenate(pages)


def _require_room_for_pairs(vertex_count: int, degrees: Int64s) -> None:
    pair_count = (degrees * (degrees - 1.0)).sum() / 2
    try:
        require_room(vertex_count, pair_count, bytes_per_edge=_BYTES_PER_PAIR)
    except LimitError:
        raise LimitError(
            f"The shared neighbours make {pair_count:,.0f} pairs, too many for this machine: one "
            f"has {degrees.max():,} nodes. Leave out the popular ones, as with --max-degree 50."
        ) from None


def _pairs_within(items: Int32s, sizes: Int64s) -> tuple[Int32s, Int32s]:
    """Every two items of each run, where the runs of `items` have these sizes."""
    places = np.arange(len(items))
    later = np.repeat(np.cumsum(sizes), sizes) - places - 1
    partners = run_places(places + 1, later)
    return np.repeat(items, later), items[partners]
