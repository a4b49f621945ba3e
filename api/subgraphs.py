"""Hand a graph, or one clique of it, to code that uses py2neo."""

from collections.abc import Iterable
from typing import Any

import numpy as np
lazy import py2neo

from isoclique.core.errors import InputError
from isoclique.core.graph import Graph
from isoclique.store.schema import LINK, VERTEX_LABELS


# Quoted, or asking for its signature would fail where py2neo is not installed.
def to_py2neo(graph: Graph, members: Iterable[Any] | None = None) -> "py2neo.Subgraph":  # noqa: UP037
    """A graph as unbound `Vertex` nodes and `LINK` relationships. It needs the py2neo extra.

    Args:
        graph: The graph, or a level of a hierarchy.
        members: The ids of the vertices to keep, such as one clique. By default all are kept.

    Example:
        >>> part = ic.to_py2neo(ic.as_graph([(1, 2), (2, 3), (1, 3), (3, 4)]), [1, 2, 3])
        >>> len(part.nodes), len(part.relationships)
        (3, 3)
    """
    try:
        from py2neo import Node, Relationship, Subgraph
    except ImportError as error:
        raise InputError("py2neo is not installed. Install isoclique's py2neo extra.") from error

    ids = graph.ids_of(np.arange(graph.vertex_count)).tolist()
    wanted = set(ids if members is None else members)
    vertices = [vertex for vertex, own in enumerate(ids) if own in wanted]
    if len(vertices) < len(wanted):
        raise InputError("Some of these ids are not in the graph. Pass a clique that it holds.")
    nodes = {}
    for vertex, name in zip(vertices, graph.names_of(vertices), strict=True):
        nodes[vertex] = Node(
            *VERTEX_LABELS, id=ids[vertex], name=None if graph.labels is None else name
        )
    links = [
        Relationship(node, LINK, nodes[other])
        for vertex, node in nodes.items()
        for other in graph.indices[graph.indptr[vertex] : graph.indptr[vertex + 1]].tolist()
        if other > vertex and other in nodes
    ]
    return Subgraph(nodes.values(), links)
