"""The writes for the nodes, memberships and plain edges that a form has and the graph lacks."""

from typing import Any

import numpy as np
import pyarrow as pa

from ..core.compiled import Int64s
from .batches import Writes
from .creation import Creation, nullable
from .difference import Difference, unmatched
from .form import Edges
from .schema import CLIQUE_KEYS, NAME_KEY


def new_nodes(difference: Difference) -> list[Writes]:
    form, coming = difference.form, difference.coming
    vertices, cliques = np.split(coming, [np.searchsorted(coming, form.forest.vertex_count)])

    def writes(kind: str, own: Int64s, rows: pa.Table, labels: pa.Array | None = None) -> Writes:
        # Our own properties go as a list each, which is faster than a map for each node.
        ours = [key for key in rows.column_names if key in (*CLIQUE_KEYS, NAME_KEY)]
        rows = rows.combine_chunks()  # once, rather than in every `take`
        nodes = own.astype(np.int32)

        def add(creation: Creation, places: Int64s) -> None:
            some = rows.take(places)
            values: dict[str, Any] = some.select(ours).to_pydict()
            attributes = some.drop_columns(ours)
            values["attributes"] = attributes.to_pylist() if attributes.num_columns else None
            values["label"] = None if labels is None else labels.take(places).to_pylist()
            creation.add_nodes(kind, nodes[places], values)

        return Writes(nodes, nodes, add)

    kinds = []
    if len(vertices):
        kinds.append(writes("vertices", vertices, form.base.vertex_properties().take(vertices)))
    if len(cliques):
        rows = form.clique_properties(cliques)
        kinds.append(writes("cliques", cliques, rows, form.level_labels(cliques)))
    return kinds


def new_memberships(difference: Difference) -> Writes:
    parent = difference.form.forest.parent
    members = np.flatnonzero(np.isin(parent, difference.coming)).astype(np.int32)
    return new_edges("members", Edges(members, parent[members]))


def new_arcs(difference: Difference) -> list[Writes]:
    if not (wanted := difference.form.base.arcs):
        return []
    return [new_edges("arcs", wanted.take(unmatched(difference.wanted_arc, len(wanted.sources))))]


def new_edges(kind: str, edges: Edges) -> Writes:
    def add(creation: Creation, places: Int64s) -> None:
        own = edges.take(places)
        creation.add_relationships(kind, own.sources, own.targets, weights=nullable(own.weights))

    return Writes(edges.sources, edges.targets, add)
