"""A stored graph as arrays, read afresh by every command, so that edits made with Cypher count."""

import shlex
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..core.compiled import Int32s, Int64s
from ..core.forest import NO_PARENT, Forest
from ..core.graph import Graph
from ..core.ids import in_vertex_order
from ..core.limits import release_pages, require_room
from ..cypher import statement
from ..server.connection import Connection
from .attributes import TEXT, from_properties
from .catalogue import damaged
from .form import Edges, LevelZero
from .links import Links, read_links
from .pull import (
    UNKNOWN,
    column_of,
    integers,
    positions_in,
    pull_nodes,
    pull_pages,
    pull_properties,
    pull_relationships,
)
from .record import Record, State
from .schema import NAME_KEY
from .wording import counted, listing

_BYTES_PER_EDGE_TO_READ, _BYTES_PER_EDGE_TO_WRITE = 40, 130


@dataclass
class Snapshot:
    """Nodes are numbered as in `forest`, which is canonical. The rest is read when first needed."""

    connection: Connection
    record: Record
    for_writing: bool
    ids: pa.Array
    """In their stored type, which is text even if only digits are left."""
    nodes: Int64s
    """Each node's internal id, which is good only until someone deletes the node."""
    forest: Forest
    recorded_sizes: Int64s
    """Each clique's `size`."""
    memberships: Int64s
    """Each node's MEMBER_OF relationship, if it is for writing."""

    @cached_property
    def links(self) -> Links:
        release_pages(self.record.edges)
        links = read_links(self.connection, self.nodes, self.ids, with_holders=self.for_writing)
        release_pages(self.record.edges)
        return links

    @cached_property
    def arcs(self) -> tuple[Edges, Int64s]:
        """The arcs between its vertices, in order, and their internal ids if it is for writing."""
        vertices = self.nodes[: len(self.ids) * self.record.has_arcs]
        text = statement("store/read_arcs")
        pulled = pull_relationships(self.connection, text, vertices, with_ids=self.for_writing)
        arcs = Edges(pulled.near, positions_in(vertices)(pulled.far), pulled.weights)
        order = np.lexsort((pulled.weights, arcs.targets, arcs.sources))
        order = order[arcs.targets[order] != UNKNOWN]
        if np.isnan(pulled.weights).all():
            arcs = arcs._replace(weights=None)
        return arcs.take(order), pulled.relationships[order if self.for_writing else order[:0]]

    @cached_property
    def base(self) -> LevelZero:
        """Level 0 as it now is. `require_no_loss` tells whether that is all of it."""
        record, edges = self.record, self._readable_edges()
        copied = self._read_copied()
        try:
            attributes = from_properties(record.attributes, copied)
        except (pa.ArrowException, TypeError, ValueError) as error:
            fault = f"an attribute no longer fits its type ({error})"
            raise damaged(record, fault, "Undo the edit") from error
        arcs = self.arcs[0] if record.has_arcs else None
        graph = Graph.from_edges(
            self.ids if pa.types.is_integer(self.ids.type) else in_vertex_order(self.ids)[0],
            edges.sources,
            edges.targets,
            weights=edges.weights,
            attributes=attributes,
            labels=copied.get(NAME_KEY),
            arcs=arcs and (arcs.sources, arcs.targets),
            arc_weights=arcs and arcs.weights,
            source=record.source,
        )
        return LevelZero(graph, self.ids, edges, record.attributes, copied)

    def lost_edges(self) -> int:
        """How many original edges have gone with links that were deleted at cliques."""
        record, links = self.record, self.links
        if record.held is not None:  # an unfinished command has folded or unfolded some
            return max(record.held - len(links.edges.sources), 0)
        return max((record.folded or 0) - links.folded, 0)

    def require_no_loss(self) -> None:
        """Stop if a clique, or a link at one, was deleted by hand."""
        self._readable_edges()
        cliques = max((self.record.cliques or 0) - self.forest.clique_count, 0)
        if lost := listing(counted(cliques, "clique"), counted(self.lost_edges(), "original edge")):
            name = shlex.quote(self.record.name)
            raise damaged(
                self.record,
                f"a clique or a link at one was deleted by hand, and it has lost {lost}",
                f"Load its source again with --replace, "
                f"or accept the loss with `isoclique restore {name} --force`",
            )

    def whole_forest(self, level: int) -> Forest:
        """The cliques up to `level`, provided that none of them has been edited."""
        forest = self.forest if level >= self.forest.depth else self.forest.up_to(level)
        sizes, levels = forest.sizes[len(self.ids) :], forest.level[len(self.ids) :]
        changed = sizes != self.recorded_sizes[: len(sizes)]
        empty = np.flatnonzero(np.bincount(levels, minlength=1)[1:] == 0) + 1
        if broken := [*levels[changed][:1].tolist(), *empty[:1].tolist()]:
            name = shlex.quote(self.record.name)
            raise damaged(
                self.record,
                f"a clique of level {min(broken)} was deleted, or has lost or gained a member",
                f"Run `isoclique restore {name} --level {min(broken) - 1}` to go on without it",
            )
        return forest

    @property
    def has_whole_cliques(self) -> bool:
        return np.array_equal(self.forest.sizes[len(self.ids) :], self.recorded_sizes)

    def _readable_edges(self) -> Edges:
        if self.links.unclear:
            raise damaged(
                self.record,
                "a LINK at a clique does not list the original edges that it stands for in `ends`",
                "Delete it, and link two of the original vertices instead",
            )
        if self.links.dangling and self.has_whole_cliques:  # a deleted member's edges go with it
            fault = "a link's `ends` name an id that no vertex has"
            raise damaged(self.record, fault, "Undo the edit")
        return self.links.edges

    def _read_copied(self) -> dict[str, pa.Array]:
        keys = self.record.copied_keys
        kinds = {one.property: one.stored_type() for one in self.record.attributes}

        def column(key: str, values: list[Any]) -> pa.Array:
            if key == NAME_KEY:
                return pa.array([name if name is None else str(name) for name in values], TEXT)
            try:
                return pa.array(values).cast(kinds[key])
            except (pa.ArrowException, OverflowError) as error:
                fault = f"the values of the attribute `{key}` are not all of its type"
                raise damaged(self.record, fault, "Undo the edit") from error

        if not keys:
            return {}
        vertices = self.nodes[: len(self.ids)]
        pages = pull_properties(
            self.connection,
            vertices,
            keys,
            lambda _, lists: list(map(column, keys, lists, strict=True)),
        )
        return {key: pa.concat_arrays([page[i] for page in pages]) for i, key in enumerate(keys)}


def read_snapshot(connection: Connection, record: Record, *, for_writing: bool = False) -> Snapshot:
    cost = _BYTES_PER_EDGE_TO_WRITE if for_writing else _BYTES_PER_EDGE_TO_READ
    require_room(record.vertices, record.edges, f"Graph {record.name!r}, read back,", cost)
    ids, nodes, levels, sizes = _read_nodes(connection, record)
    release_pages(record.edges)
    forest, memberships = _read_forest(connection, record, nodes, levels, len(ids))
    if forest.clique_count:
        order = forest.canonical_order
        nodes, sizes = nodes[order], sizes[order[len(ids) :] - len(ids)]
        memberships, forest = memberships[order if for_writing else order[:0]], forest.canonical()
    return Snapshot(connection, record, for_writing, ids, nodes, forest, sizes, memberships)


def _read_nodes(connection: Connection, record: Record) -> tuple[pa.Array, Int64s, Int32s, Int64s]:
    """The vertices' ids, every node's internal id and level, and each clique's `size`."""
    text_nodes, texts = pull_nodes(connection, record.name, text=True)
    pages = pull_pages(connection, statement("store/read_cliques"), "nodes", text_nodes)
    cliques, levels, sizes = (integers(column_of(pages, c)) for c in ("nodes", "levels", "sizes"))
    is_vertex, by_level = ~np.isin(text_nodes, cliques), np.argsort(levels)
    vertices, ids = _read_vertices(
        connection, record, text_nodes[is_vertex], texts.filter(is_vertex)
    )
    level = np.concatenate((np.zeros(len(ids), np.int32), levels[by_level].astype(np.int32)))
    return ids, np.concatenate((vertices, cliques[by_level])), level, sizes[by_level]


def _read_vertices(
    connection: Connection, record: Record, text_nodes: Int64s, texts: pa.Array
) -> tuple[Int64s, pa.Array]:
    """Internal ids and ids in vertex order, given those of the vertices whose id is text."""
    nodes, given = pull_nodes(connection, record.name, text=False)
    is_mixed = len(texts) and len(given) and record.state is not State.REFRESHING
    if is_mixed or not pa.types.is_integer(given.type):
        fault = "its vertices' ids are neither all integers nor all text"
        raise damaged(record, fault, "Give the added vertices ids like the others'")
    if len(texts):
        nodes = np.concatenate((nodes, text_nodes))
        given = pa.concat_arrays([given.cast(TEXT), texts])
    if not len(texts) and (np.diff(given.to_numpy()) > 0).all():  # as the index gives them
        return nodes, given
    ids, vertex_of = in_vertex_order(given)
    repeated = pc.equal(ids[1:], ids[:-1]) if len(ids) else pa.array([False])
    if pc.any(repeated).as_py():
        twice = ids[pc.index(repeated, True).as_py()].as_py()
        raise damaged(record, f"two vertices have the id {twice!r}", "Merge or rename them")
    in_order = np.empty_like(nodes)
    in_order[vertex_of] = nodes
    return in_order, ids.cast(given.type)


def _read_forest(
    connection: Connection, record: Record, nodes: Int64s, level: Int32s, count: int
) -> tuple[Forest, Int64s]:
    parent = np.full(len(nodes), NO_PARENT, np.int32)
    memberships = np.empty(len(nodes), np.int64)
    if len(nodes) > count:
        pulled = pull_relationships(connection, statement("store/read_members"), nodes[count:])
        members, holders = positions_in(nodes)(pulled.far), pulled.near + np.int32(count)
        ours = members != UNKNOWN
        members, holders = members[ours], holders[ours]
        parent[members], memberships[members] = holders, pulled.relationships[ours]
        if np.count_nonzero(parent != NO_PARENT) < len(members):
            raise damaged(record, "a node has two MEMBER_OF relationships", "Delete the added one")
        if level[count] < 1 or (level[members] >= level[holders]).any():
            raise damaged(record, "a clique's `level` is not above its members'", "Undo the edit")
    return Forest(count, parent, level), memberships
