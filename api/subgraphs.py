"""Hand a graph, or one clique of it, to code that uses py2neo."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np

from isoclique.core.errors import InputError
from isoclique.core.graph import Graph

if TYPE_CHECKING:
    import py2neo


def to_py2neo(graph: Graph, members: Iterable[Any] | None = None) -> "py2neo.Subgraph":
    """The graph, or its part on the ids `members`, as unbound Vertex nodes and LINKs."""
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
        nodes[vertex] = Node("Vertex", id=ids[vertex], name=None if graph.labels is None else name)
    links = [
        Relationship(node, "LINK", nodes[other])
        for vertex, node in nodes.items()
        for other in graph.indices[graph.indptr[vertex] : graph.indptr[vertex + 1]].tolist()
        if other > vertex and other in nodes
    ]
    return Subgraph(nodes.values(), links)
