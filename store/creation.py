"""Create the vertices, cliques and memberships that a form has and the stored graph lacks."""

from typing import Any

import numpy as np
import pyarrow as pa
from neo4j import ManagedTransaction

from ..core.compiled import Int64s
from ..cypher import statement
from .batches import Writes
from .difference import Difference
from .pull import integers
from .relationships import create_plain
from .schema import CLIQUE_KEYS, MEMBER_OF, NAME_KEY


def new_nodes(difference: Difference, nodes: Int64s) -> list[Writes]:
    """Each puts its internal id into `nodes`, which has a place for every node of the form."""
    form, coming, graph = difference.form, difference.coming, difference.snapshot.record.name
    vertices, cliques = np.split(coming, [np.searchsorted(coming, form.forest.vertex_count)])

    def writes(what: str, own: Int64s, rows: pa.Table, labels: pa.Array | None = None) -> Writes:
        # Our own properties go as a list each, which is faster than a map for each node.
        ours = [key for key in rows.column_names if key in (*CLIQUE_KEYS, NAME_KEY)]
        rows = rows.combine_chunks()  # once, rather than in every `take`

        def create(transaction: ManagedTransaction, places: Int64s) -> None:
            some = rows.take(places)
            values: dict[str, Any] = {NAME_KEY: None} | some.select(ours).to_pydict()
            attributes = some.drop_columns(ours)
            values["attributes"] = attributes.to_pylist() if attributes.num_columns else None
            values["label"] = None if labels is None else labels.take(places).to_pylist()
            created = transaction.run(statement(f"store/create_{what}"), values, graph=graph)
            nodes[own[places]] = integers(created.value()[0])

        ends = own.astype(np.int32)
        return Writes(ends, ends, create)

    kinds = []
    if len(vertices):
        kinds.append(writes("vertices", vertices, form.base.vertex_properties().take(vertices)))
    if len(cliques):
        rows = form.clique_properties(cliques)
        kinds.append(writes("cliques", cliques, rows, form.level_labels(cliques)))
    return kinds


def new_memberships(difference: Difference, nodes: Int64s) -> Writes:
    parent, graph = difference.form.forest.parent, difference.snapshot.record.name
    members = np.flatnonzero(np.isin(parent, difference.coming)).astype(np.int32)

    def create(transaction: ManagedTransaction, places: Int64s) -> None:
        own = members[places]
        create_plain(transaction, graph, MEMBER_OF, nodes[own], nodes[parent[own]], None)

    return Writes(members, parent[members], create)
