"""The one operation that takes a stored graph from any state to a wanted form.

It writes only what differs. Whatever it is cut short at, no node has two cliques and the cliques
that stay are untouched, so the next command goes on from there without any clearing up.
"""

from functools import partial

import numpy as np
from neo4j import ManagedTransaction

from ..core.compiled import Int64s
from ..core.forest import NO_PARENT
from ..cypher import statement
from .additions import new_arcs, new_memberships, new_nodes
from .batches import write_together
from .difference import GONE, Difference, Updates, matched_rows, unmatched
from .form import Edges
from .pull import UNKNOWN, integers, positions_in, pull_relationships
from .relationships import unrelate
from .rewire import rewiring, unshelve
from .schema import ARC, LEVEL_LABELS, MEMBER_OF, STANDS_FOR
from .writer import Writer, run_checked


def move(writer: Writer, difference: Difference, retiring: Int64s | None = None) -> None:
    """Of the cliques that go, those in `retiring` are kept as former groups."""
    snapshot, name = difference.snapshot, difference.snapshot.record.name
    _release_members(writer, difference)
    for updates in difference.updates:
        _update(writer, name, updates)
    nodes = _build(writer, difference)
    if not difference.keeps_level_zero:
        _delete_arcs(writer, difference)
        _move_origins(writer, difference, nodes)
    going = difference.going
    if retiring is not None:
        kept, going = snapshot.nodes[retiring], np.setdiff1d(going, retiring)
        values = {"graph": name, "labels": LEVEL_LABELS}
        writer.change_nodes("Keeping former groups", "retire_cliques", kept, **values)
    writer.change_nodes("Deleting nodes", "delete_nodes", snapshot.nodes[going], graph=name)
    if len(snapshot.nodes):
        unshelve(writer, name)


def _release_members(writer: Writer, difference: Difference) -> None:
    snapshot, parent = difference.snapshot, difference.snapshot.forest.parent
    members = np.flatnonzero((parent != NO_PARENT) & (difference.wanted_node[parent] == GONE))
    ends = snapshot.nodes[members], snapshot.nodes[parent[members]]
    unrelate(writer, MEMBER_OF, snapshot.memberships[members], *ends)


def _update(writer: Writer, graph: str, updates: Updates) -> None:
    def update(transaction: ManagedTransaction, cut: slice) -> None:
        nodes, rows = updates.nodes[cut].tolist(), updates.properties[cut].to_pylist()
        text = statement("store/update_nodes")
        run_checked(transaction, text, len(nodes), graph=graph, nodes=nodes, properties=rows)

    writer.write_batches("Updating nodes", update, len(updates.nodes))


def _build(writer: Writer, difference: Difference) -> Int64s:
    """Write the nodes and their relationships. Returns the internal id of each node of the form."""
    forest, stays = difference.form.forest, difference.wanted_node != GONE
    nodes = np.full(len(forest.parent), UNKNOWN, np.int64)
    nodes[difference.wanted_node[stays]] = difference.snapshot.nodes[stays]
    write = partial(write_together, writer, difference.snapshot.record.name, forest, nodes)
    coming, members = new_nodes(difference), new_memberships(difference)
    links, ties = rewiring(difference)
    if difference.keeps_level_zero:  # the choice of groups is recorded before any link moves
        write("Storing cliques", coming, [members])
        write("Moving links", [], links, ties)
    else:  # a new level 0 comes from its source again if the command stops
        write("Storing the graph", coming, [members, *links, *new_arcs(difference)])
    return nodes


def _delete_arcs(writer: Writer, difference: Difference) -> None:
    snapshot = difference.snapshot
    (stored, found), gone = snapshot.arcs, difference.wanted_arc == GONE
    ends = snapshot.nodes[stored.sources[gone]], snapshot.nodes[stored.targets[gone]]
    unrelate(writer, ARC, found[gone], *ends)


def _move_origins(writer: Writer, difference: Difference, nodes: Int64s) -> None:
    """Give each vertex one relationship to the user's node that it stands for, or none."""
    snapshot, origins = difference.snapshot, difference.form.base.origins
    vertices = snapshot.nodes[: len(snapshot.ids) * snapshot.record.attached]
    pulled = pull_relationships(writer.connection, statement("store/read_origins"), vertices)
    theirs = origins.nodes if origins else integers([])
    stored = Edges(difference.wanted_node[pulled.near], positions_in(theirs)(pulled.far))
    each = np.arange(len(theirs), dtype=np.int32)
    matches = matched_rows(stored, Edges(each, each))
    gone, new = matches == GONE, unmatched(matches, len(theirs))
    ends = vertices[pulled.near[gone]], pulled.far[gone]
    unrelate(writer, STANDS_FOR, pulled.relationships[gone], *ends)

    def create(transaction: ManagedTransaction, cut: slice) -> None:
        assert origins
        run_checked(
            transaction,
            statement("store/create_origins"),
            len(new[cut]),
            graph=snapshot.record.name,
            vertices=nodes[new[cut]].tolist(),
            nodes=theirs[new[cut]].tolist(),
            keys=origins.keys[new[cut]].tolist(),
            key=origins.key,
        )

    writer.write_batches("Linking to your nodes", create, len(new))
