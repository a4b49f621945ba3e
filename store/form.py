"""The stored form that a graph should have under a forest.

An original edge stays between its own vertices if neither is in a clique, or if one clique holds
both. Otherwise it is folded into the one link between the nodes that now stand for its ends. The
form depends on the graph and the forest alone, never on the commands that led there.
"""

import json
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
import pyarrow as pa

from ..core.compiled import Floats, Int32s, Int64s
from ..core.forest import Forest
from ..core.graph import Graph
from ..core.hierarchy import Hierarchy
from ..core.naming import group_ids
from ..core.quotient import shared_attributes
from .attributes import Attribute, as_properties
from .fingerprint import Fingerprint
from .schema import LEVEL_LABELS, NAME_KEY

UNFOLDED = -1


class Edges(NamedTuple):
    """Between vertex numbers, as they are or will be stored: with a direction, and any repeats."""

    sources: Int32s
    targets: Int32s
    weights: Floats | None = None
    """NaN for an edge that has none."""

    def take(self, edges: Any) -> Edges:
        weights = None if self.weights is None else self.weights[edges]
        return Edges(self.sources[edges], self.targets[edges], weights)

    def weights_or_nan(self) -> Floats:
        return np.full(len(self.sources), np.nan) if self.weights is None else self.weights


class Origins(NamedTuple):
    """The user's node that each vertex stands for, and what proves that it is still that node."""

    nodes: Int64s
    keys: Any
    key: str | None
    """The property that holds `keys`; None if they are element ids."""


@dataclass(frozen=True)
class LevelZero:
    """A graph as it is stored."""

    graph: Graph
    ids: pa.Array
    """In their stored type, which is text even if only digits are left."""
    edges: Edges
    attributes: list[Attribute]
    copied: dict[str, pa.Array]
    """The vertices' names and attributes, by property."""
    origins: Origins | None = None

    @classmethod
    def of(cls, graph: Graph, origins: Origins | None = None) -> Self:
        attributes, columns = as_properties(graph.attributes)
        names = {} if graph.labels is None else {NAME_KEY: graph.labels}
        edges = Edges(*graph.edges(), graph.weights)
        return cls(graph, graph.ids, edges, attributes, names | columns, origins)

    @cached_property
    def fingerprint(self) -> Fingerprint:
        return Fingerprint.of(self.graph, self.copied)

    @property
    def arcs(self) -> Edges | None:
        return self.graph.arcs and Edges(*self.graph.arcs, self.graph.arc_weights)

    def vertex_properties(self) -> pa.Table:
        return pa.table({"id": self.ids, **self.copied})

    def measures(self) -> dict[str, Any]:
        """The fields of a record that `check` holds level 0 against."""
        return {key: getattr(self.fingerprint, key) for key in ("vertices", "edges", "checksum")}

    def provenance(self) -> dict[str, Any]:
        """The fields of a record that say what has just been read from the source."""
        selection = self.graph.source.get("selection", {})
        return self.measures() | {
            "source": json.loads(json.dumps(self.graph.source)),
            "read_at": datetime.now(UTC).isoformat(timespec="seconds"),
            "loaded": self.fingerprint,
            "named": NAME_KEY in self.copied,
            "has_arcs": self.graph.arcs is not None,
            "attributes": self.attributes,
            "attached": self.origins is not None,
            "key": selection.get("key"),
            "labels": selection.get("labels") or None,
        }


@dataclass(frozen=True)
class Form:
    base: LevelZero
    forest: Forest
    outgoing: Int64s | None = None
    """The edges that left each clique. Not needed where all cliques are stored already."""

    @classmethod
    def of(cls, base: LevelZero, planned: Hierarchy | None) -> Self:
        if planned is None:
            return cls(base, Forest.flat(base.graph.vertex_count), np.empty(0, np.int64))
        return cls(base, planned.forest, planned.outgoing)

    @cached_property
    def holding_links(self) -> Int64s:
        """For each edge, the `pair_code` of the link that it is folded into, or `UNFOLDED`."""
        forest, edges = self.forest, self.base.edges
        holder = forest.holders(forest.depth)
        above_source, above_target = holder[edges.sources], holder[edges.targets]
        moved = np.maximum(above_source, above_target) >= forest.vertex_count
        moved &= above_source != above_target
        codes = np.full(len(moved), UNFOLDED, np.int64)
        codes[moved] = pair_code(above_source[moved], above_target[moved])
        return codes

    def clique_ids(self, cliques: Any) -> pa.Array:
        """Of the cliques with these node numbers."""
        forest = self.forest
        ids = self.base.graph.given_ids
        return group_ids(ids, forest.level[cliques], forest.first_vertex[cliques])

    def clique_properties(self, cliques: Any) -> pa.Table:
        assert self.outgoing is not None
        forest = self.forest
        counts = {
            "level": forest.level[cliques],
            "size": forest.sizes[cliques],
            "vertices": forest.vertices_beneath[cliques],
            "outgoing": self.outgoing[cliques - forest.vertex_count],
        }
        return pa.table({"id": self.clique_ids(cliques), **counts, **self.copied_to(cliques)})

    def copied_to(self, cliques: Any) -> dict[str, pa.Array]:
        """A clique bears its first vertex's name, and the attributes that its vertices share."""
        copied = dict(self.base.copied)
        names = copied.pop(NAME_KEY, None)
        shared = shared_attributes(pa.table(copied), self.forest, cliques)
        columns = {key: shared[key].combine_chunks() for key in copied}
        if names is not None:
            columns[NAME_KEY] = names.take(self.forest.first_vertex[cliques])
        return columns

    def level_labels(self, cliques: Any) -> pa.Array:
        levels = np.minimum(self.forest.level[cliques], len(LEVEL_LABELS))
        return pa.array(LEVEL_LABELS).take(levels - 1)

    def totals(self) -> dict[str, Any]:
        """The fields of a record by which a deleted clique or link is noticed."""
        folded = int(np.count_nonzero(self.holding_links != UNFOLDED))
        return {"level": self.forest.depth, "cliques": self.forest.clique_count, "folded": folded}


class FoldedLinks(NamedTuple):
    """Link i joins two nodes and stands for the edges `edges[offsets[i]:offsets[i + 1]]`."""

    sources: Int64s
    targets: Int64s
    offsets: Int64s
    edges: Int64s


def pair_code(one: Int32s, other: Int32s) -> Int64s:
    """One number for an unordered pair of nodes."""
    return np.asarray(np.minimum(one, other).astype(np.int64) << 32 | np.maximum(one, other))


def fold(form: Form, edges: Int64s) -> FoldedLinks:
    """Gather these folded edges by their link, which points from its lower node to its higher."""
    own, codes = form.base.edges.take(edges), form.holding_links[edges]
    weights = [] if own.weights is None else [own.weights]
    order = np.lexsort((*weights, own.sources.astype(np.int64) << 32 | own.targets, codes))
    starts = np.flatnonzero(np.diff(codes[order], prepend=UNFOLDED))
    links = codes[order[starts]]
    return FoldedLinks(links >> 32, links & 0xFFFFFFFF, np.append(starts, len(edges)), edges[order])


def ends_of(ids: pa.Array, edges: Edges) -> pa.Array:
    """The edges' vertex ids in one flat list: source, target, source, target..."""
    return ids.take(np.column_stack((edges.sources, edges.targets)).ravel())


def summed_weights(weights: Floats, offsets: Int64s) -> Floats:
    """Each folded link's `weight`, in which an edge without one counts 1. NaN if none has one."""
    missing = np.isnan(weights)
    sums = np.add.reduceat(np.where(missing, 1.0, weights), offsets[:-1])
    return np.where(np.logical_and.reduceat(missing, offsets[:-1]), np.nan, sums)
