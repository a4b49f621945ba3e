"""Count what the user made that a command would delete, and refuse unless it is forced."""

from dataclasses import dataclass, field

import numpy as np

from ..core import progress
from ..core.compiled import Int64s
from ..core.errors import StoredGraphError
from ..cypher import statement
from ..server.connection import Connection
from . import schema
from .difference import GONE, Difference, retitled
from .form import LevelZero
from .pull import column_of, integers, nodes_of, pull_pages
from .record import Record, State
from .snapshot import Snapshot, read_snapshot
from .wording import counted, listing

_WITH_WHOLE_LEVEL_ZERO = State.READY, State.CONTRACTING, State.RESTORING


@dataclass
class Work:
    """Things that the user made."""

    properties: int = 0
    labels: int = 0
    relationships: int = 0
    former_groups: int = 0
    edits: str = ""
    """To level 0, in words."""
    nodes: Int64s = field(default_factory=lambda: integers([]))
    """The internal ids of the nodes that bear any of it."""

    def refuse(self, doing: str, otherwise: str = "Move it first") -> None:
        """Stop `doing`, which would delete this work, if there is any."""
        if what := listing(
            counted(self.properties, "property", "properties"),
            counted(self.labels, "label"),
            counted(self.relationships, "relationship"),
            counted(self.former_groups, "former group"),
            self.edits,
        ):
            raise StoredGraphError(
                f"{doing} would delete work of yours: {what}. {otherwise}, or pass --force."
            )


def work_on(connection: Connection, record: Record, nodes: Int64s) -> Work:
    """What the user has put on these nodes of a graph, and on the relationships at them."""
    pages = pull_pages(
        connection,
        statement("store/find_annotations"),
        "nodes",
        nodes,
        vertex_keys=schema.VERTEX_KEYS + record.copied_keys,
        clique_keys=schema.CLIQUE_KEYS + record.copied_keys,
        clique_labels=schema.CLIQUE_LABELS + schema.LEVEL_LABELS,
        has_arcs=record.has_arcs,
        attached=record.attached,
    )
    # A relationship between two of the nodes is met from both its ends.
    met = dict(pair for at_node in column_of(pages, "relationships") for pair in at_node)
    return Work(
        properties=sum(column_of(pages, "properties")) + sum(filter(None, met.values())),
        labels=sum(column_of(pages, "labels")),
        relationships=sum(properties is None for properties in met.values()),
        nodes=integers(column_of(pages, "nodes")),
    )


def work_in_graph(connection: Connection, record: Record, new: LevelZero | None = None) -> Work:
    """All that goes if a graph is deleted, or if `new` takes its place."""
    with progress.task("Looking for work of yours"):
        work = work_on(connection, record, nodes_of(connection, record.name))
        work.former_groups = len(former_groups(connection, record.name))
        if record.state in _WITH_WHOLE_LEVEL_ZERO and record.loaded:
            try:
                snapshot = read_snapshot(connection, record)
                work.edits = _edits_by_hand(snapshot, new)
                cliques = np.arange(len(snapshot.ids), len(snapshot.nodes))
                work.properties += len(retitled(snapshot, cliques))
            except StoredGraphError:
                work.edits = "edits by hand that keep it from being read"
    return work


def work_in_the_way(difference: Difference, *, keep_former: bool = False) -> Work:
    """What moving to a form would delete. With `keep_former`, that is nothing at a clique."""
    snapshot, connection = difference.snapshot, difference.snapshot.connection
    going = difference.going
    if keep_former:
        going = going[going < len(snapshot.ids)]
    work = work_on(connection, snapshot.record, snapshot.nodes[going])
    work.properties += int(np.isin(going, difference.retitled).sum())
    work.properties += int((difference.holders.reweighed & difference.doomed_links).sum())
    if not difference.keeps_level_zero:
        work.properties += sum(updates.overwritten for updates in difference.updates)
        arcs, found = snapshot.arcs
        counted_already = np.isin(arcs.sources, going) | np.isin(arcs.targets, going)
        gone = found[(difference.wanted_arc == GONE) & ~counted_already]
        pages = pull_pages(connection, statement("store/count_arc_properties"), "arcs", gone)
        work.properties += sum(page["properties"] for page in pages)
        if snapshot.record.state in _WITH_WHOLE_LEVEL_ZERO:
            work.edits = _edits_by_hand(snapshot, difference.form.base)
    return work


def annotated_cliques(difference: Difference) -> Int64s:
    """Those of the cliques that go on which the user has put something."""
    snapshot = difference.snapshot
    cliques = difference.going[difference.going >= len(snapshot.ids)]
    bearers = work_on(snapshot.connection, snapshot.record, snapshot.nodes[cliques]).nodes
    is_annotated = np.isin(snapshot.nodes[cliques], bearers) | np.isin(cliques, difference.retitled)
    return cliques[is_annotated]


def former_groups(connection: Connection, graph: str) -> Int64s:
    return integers(connection.read(statement("store/read_former"), graph=graph)[0]["nodes"])


def _edits_by_hand(snapshot: Snapshot, new: LevelZero | None) -> str:
    """How level 0 differs from what its source gave, unless `new` has the same edits."""
    then, graph, now = snapshot.record.loaded, snapshot.base.graph, snapshot.base.fingerprint
    repeats, lost = graph.dropped_loops + graph.dropped_repeats, snapshot.lost_edges()
    if then is None or (
        not repeats and (then.agrees_with(now) or (new and new.fingerprint == now))
    ):
        return ""
    vertices, edges = now.vertices - then.vertices, now.edges + repeats + lost - then.edges
    changes = [
        counted(vertices, "added vertex", "added vertices") if vertices > 0 else "",
        counted(edges, "added edge") if edges > 0 else "",
        counted(-vertices, "deletion of a vertex", "deletions of vertices") if vertices < 0 else "",
        counted(-edges, "deletion of an edge", "deletions of edges") if edges < 0 else "",
    ]
    if any(changes):
        return listing(*changes)
    if lost and then.details in (None, now.details):
        return ""  # the checksums differ by the loss, which is damage rather than work
    return "edits by hand to its edges, weights, names or attributes"
