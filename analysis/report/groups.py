"""The groups that a person would look at first: who is in them, and what ties them to the rest."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...core.compiled import Floats, Int32s, offsets_of
from ...core.forest import NO_PARENT, Forest
from ...core.hierarchy import Hierarchy, hierarchy
from ..statistics.ties import GroupEdges, group_edges, outside_ties, weights_between
from .nodes import node_ids, node_names, places_in, vertices_under

LARGEST, OUTERMOST = 10, 5
MOST_LISTED = 2_000  # of one group's members, of the vertices beneath them, and of its ties


class Node(NamedTuple):
    """A vertex or a group. A group bears the name of its first vertex."""

    id: str
    name: str
    level: int
    vertices: int


class Member(NamedTuple):
    node: Node
    beneath: list[Node]
    """For a member that is a group, the first of the vertices beneath it."""


class Tie(NamedTuple):
    """The original edges between a group and one vertex outside it."""

    vertex: Node
    edges: int
    weight: float


class Group(NamedTuple):
    """`members` and `ties` are cut short only where `size` and `neighbours` are greater."""

    number: int
    node: Node
    size: int
    outgoing: int
    """The edges that left it when it was found. Each stands for one or more `leaving_edges`."""
    within: Node | None
    members: list[Member]
    missing_links: int
    ties: list[Tie]
    outside: Int32s
    """The numbers of all the vertices that it is tied to, the strongest tie first."""
    leaving_edges: int
    weight_inside: float | None
    weight_leaving: float | None

    @property
    def neighbours(self) -> int:
        return len(self.outside)


class Notable:
    """A few short lists of a hierarchy's groups. One that is in several is examined once."""

    def __init__(self, found: Hierarchy) -> None:
        self.is_preview = found.depth == 0 and not found.is_complete
        """Whether nothing is contracted yet, so that these are the groups that would be."""
        if self.is_preview:
            found = hierarchy(found.graph, found.definition, levels=1)
        self.hierarchy = found
        self.lists = _lists(found)
        numbers = dict.fromkeys(number for listed in self.lists.values() for number in listed)
        self.groups = {number: _examine(found, number) for number in numbers}

    def records(self) -> list[dict[str, Any]]:
        """A record of JSON values for each group."""
        return [
            _record(group) | {"lists": [key for key, own in self.lists.items() if number in own]}
            for number, group in self.groups.items()
        ]


def nodes_of(found: Hierarchy, numbers: Int32s) -> list[Node]:
    ids, names = node_ids(found, numbers).to_pylist(), node_names(found, numbers).to_pylist()
    levels, vertices = found.forest.level[numbers], found.forest.vertices_beneath[numbers]
    return list(map(Node, ids, names, levels.tolist(), vertices.tolist(), strict=True))


def _lists(found: Hierarchy) -> dict[str, list[int]]:
    forest = found.forest
    groups = slice(forest.vertex_count, None)
    every = np.arange(forest.vertex_count, len(forest.parent), dtype=np.int32)
    lists = {"largest": _highest(every, LARGEST, forest.sizes[groups], -found.outgoing)}
    if found.depth > 1:
        outermost = every[forest.parent[groups] == NO_PARENT]
        levels, vertices = forest.level[outermost], forest.vertices_beneath[outermost]
        lists["most vertices"] = _highest(outermost, OUTERMOST, vertices, levels)
        nests = levels > 1
        lists["deepest"] = _highest(outermost[nests], OUTERMOST, levels[nests], vertices[nests])
    return lists


def _highest(nodes: Int32s, count: int, first: NDArray[Any], second: NDArray[Any]) -> list[int]:
    """By `first`, then by `second`, sorting no more than those that `first` leaves a chance."""
    least = np.partition(first, -count)[-count] if len(nodes) > count else 0
    able = np.flatnonzero(first >= least)
    return list(nodes[able[np.lexsort((-second[able], -first[able]))[:count]]].tolist())


def _examine(found: Hierarchy, number: int) -> Group:
    graph, forest = found.graph, found.forest
    members = forest.members_of(number)
    vertices, owners = vertices_under(forest, members)
    edges = group_edges(graph, np.array([0, len(vertices)]), vertices)
    weights = weights_between(graph, edges.member, edges.neighbour)
    ties = outside_ties(edges, weights)
    outside = nodes_of(found, ties.vertices[:MOST_LISTED])
    node, *within = nodes_of(found, _with_parent(forest, number))
    return Group(
        number,
        node,
        size=len(members),
        outgoing=int(found.outgoing[number - forest.vertex_count]),
        within=next(iter(within), None),
        members=_members(found, members, vertices),
        missing_links=0
        if found.definition.kind.is_tree
        else _missing_links(edges, vertices, owners),
        ties=list(map(Tie, outside, ties.links.tolist(), ties.weights.tolist(), strict=True)),
        outside=ties.vertices,
        leaving_edges=int(ties.links.sum()),
        weight_inside=_total(weights, edges.inside & (edges.member < edges.neighbour)),
        weight_leaving=_total(weights, ~edges.inside),
    )


def _with_parent(forest: Forest, number: int) -> Int32s:
    pair = np.array([number, forest.parent[number]], np.int32)
    return pair[:1] if pair[1] == NO_PARENT else pair


def _members(found: Hierarchy, members: Int32s, vertices: Int32s) -> list[Member]:
    """`vertices` are those beneath the members, member by member."""
    nodes, beneath = (nodes_of(found, numbers[:MOST_LISTED]) for numbers in (members, vertices))
    starts = offsets_of(np.array([node.vertices for node in nodes]))
    return [
        Member(node, beneath[start : start + node.vertices] if node.level else [])
        for node, start in zip(nodes, starts.tolist(), strict=False)
    ]


def _missing_links(edges: GroupEdges, vertices: Int32s, owners: Int32s) -> int:
    one, other = (
        owners[places_in(vertices, ends[edges.inside])] for ends in (edges.member, edges.neighbour)
    )
    size = int(owners[-1]) + 1
    return size * (size - 1) // 2 - len(np.unique((one * np.int64(size) + other)[one < other]))


def _total(weights: Floats | None, chosen: NDArray[np.bool_]) -> float | None:
    return None if weights is None else float(weights[chosen].sum())


def _record(group: Group) -> dict[str, Any]:
    members = [member.node for member in group.members]
    names = [m.name if m.level == 0 else f"{m.name} (+{m.vertices - 1:,})" for m in members]
    record = {
        "id": group.node.id,
        "level": group.node.level,
        "size": group.size,
        "vertices": group.node.vertices,
        "outgoing": group.outgoing,
        "missing_links": group.missing_links,
        "members": _marked(names, group.size, "members.csv"),
        "neighbours": group.neighbours,
        "ties": _marked([tie.vertex.name for tie in group.ties], group.neighbours, "ties.csv"),
        "weight_inside": group.weight_inside,
        "weight_leaving": group.weight_leaving,
    }
    return {key: value for key, value in record.items() if value is not None}


def _marked(names: list[str], total: int, file: str) -> list[str]:
    rest = total - len(names)
    return [*names, f"... and {rest:,} more, in {file}"] if rest else names
