"""Look-ups for some nodes of a hierarchy, at a cost that follows their number and not the graph's.

A node is a vertex or a contracted group, by its number in the forest.
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...core.compiled import Int32s, Int64s
from ...core.forest import Forest
from ...core.hierarchy import Hierarchy
from ...core.naming import group_ids

ABSENT = -1
_TEXT = pa.large_string()


def node_ids(found: Hierarchy, nodes: Int32s) -> pa.Array:
    """As in Neo4j, but always text: a vertex's own id, and for a group one such as L1:35."""
    graph, level, first = found.graph, found.forest.level[nodes], found.forest.first_vertex[nodes]
    of_groups = group_ids(graph.given_ids, level, first).cast(_TEXT)
    return pc.if_else(
        pa.array(level).cast(pa.bool_()), of_groups, graph.take_ids(first).cast(_TEXT)
    )


def node_names(found: Hierarchy, nodes: Int32s) -> pa.Array:
    """The label, or else the id, of each vertex, or of each group's first vertex."""
    graph, first = found.graph, found.forest.first_vertex[nodes]
    ids = graph.take_ids(first).cast(_TEXT)
    if graph.labels is None:
        return ids
    return pc.coalesce(graph.labels.take(pa.array(first)).cast(_TEXT), ids)


def vertices_under(forest: Forest, nodes: Int32s) -> tuple[Int32s, Int32s]:
    """The vertices beneath each node in turn, ascending, and that node's place in `nodes`."""
    parts = [nodes[nodes < forest.vertex_count]]
    owners = [np.flatnonzero(nodes < forest.vertex_count)]
    waiting = [(nodes[place], place) for place in np.flatnonzero(nodes >= forest.vertex_count)]
    while waiting:
        group, place = waiting.pop()
        members = forest.members_of(group)
        parts.append(members[members < forest.vertex_count])
        owners.append(np.full(len(parts[-1]), place))
        waiting += [(member, place) for member in members[members >= forest.vertex_count]]
    vertices, owner = np.concatenate(parts), np.concatenate(owners)
    order = np.lexsort((vertices, owner))
    return vertices[order].astype(np.int32), owner[order].astype(np.int32)


def places_in(vertices: Int32s, sought: Int32s) -> Int64s:
    """Where each of `sought` is among the distinct `vertices`, or `ABSENT`."""
    order = np.argsort(vertices)
    places = order.take(np.searchsorted(vertices, sought, sorter=order), mode="clip")
    return np.where(vertices[places] == sought, places, ABSENT)
