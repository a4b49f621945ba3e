"""The edges at groups of vertices: those inside each group, and those that tie it to the rest."""

from typing import NamedTuple

import numpy as np

from ...core.compiled import Flags, Floats, Int32s, Int64s, offsets_of, run_places
from ...core.csr import edge_numbers
from ...core.graph import Graph


class GroupEdges(NamedTuple):
    """Every edge at a member, once from each member that it ends at, group by group."""

    group_count: int
    group: Int64s
    member: Int32s
    neighbour: Int32s
    inside: Flags
    """Whether the neighbour is a member too."""


class Ties(NamedTuple):
    """Group i's outside neighbours are `vertices[offsets[i]:offsets[i + 1]]`.

    The one with most links to the group comes first, then the heavier, then vertex order decides.
    """

    offsets: Int64s
    vertices: Int32s
    links: Int64s
    weights: Floats


def edges_from(graph: Graph, vertices: Int32s) -> tuple[Int32s, Int32s]:
    """Both ends of each edge at these vertices, with their own end first."""
    degrees = graph.degrees[vertices]
    places = run_places(graph.indptr[vertices], degrees)
    return np.repeat(vertices, degrees), graph.indices[places]


def weights_between(graph: Graph, ones: Int32s, others: Int32s) -> Floats | None:
    """The weight of the edge between each pair of vertices; None if the graph has no weights."""
    if graph.weights is None:
        return None
    return graph.weights[edge_numbers(graph.indptr, graph.indices, ones, others)]


def group_edges(graph: Graph, offsets: Int64s, members: Int32s) -> GroupEdges:
    """Group i is the vertices `members[offsets[i]:offsets[i + 1]]`. Groups may overlap."""
    sizes = np.diff(offsets)
    owners = np.repeat(np.arange(len(sizes)), sizes)
    group = np.repeat(owners, graph.degrees[members])
    member, neighbour = edges_from(graph, members)
    held, asked = np.sort(owners << 32 | members), group << 32 | neighbour
    inside = held.take(np.searchsorted(held, asked), mode="clip") == asked
    return GroupEdges(len(sizes), group, member, neighbour, inside)


def outside_ties(edges: GroupEdges, weights: Floats | None = None) -> Ties:
    """Each group's outgoing edges, summed by the vertex that they lead to.

    `weights` has a value for each of `edges`. Without it, every edge weighs 1.
    """
    leaving = ~edges.inside
    codes = edges.group[leaving] << 32 | edges.neighbour[leaving]
    ties, tie_of, links = np.unique(codes, return_inverse=True, return_counts=True)
    sums = links if weights is None else np.bincount(tie_of, weights[leaving])
    group = ties >> 32
    order = np.lexsort((-sums, -links, group))
    return Ties(
        offsets_of(np.bincount(group, minlength=edges.group_count)),
        (ties[order] & 0xFFFFFFFF).astype(np.int32),
        links[order],
        sums[order].astype(np.float64),
    )
