"""What is stored, set against the form that is wanted: which nodes and links can stay."""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..core.compiled import Flags, Int32s, Int64s, in_threads, kernel
from ..core.csr import NO_EDGE, edge_numbers
from ..core.errors import StoredGraphError
from ..core.forest import NO_PARENT
from .attributes import TEXT
from .form import UNFOLDED, Edges, Form, pair_code
from .links import Holders
from .pull import pull_properties
from .record import State
from .schema import FORMER_MEMBERS_KEY
from .snapshot import Snapshot

GONE = -1
_UNSEEN = -2


class Updates(NamedTuple):
    """Stored nodes, and the properties that they should have."""

    nodes: Int64s
    properties: pa.Table
    overwritten: int
    """How many values of the user's lie under keys that the source has begun to use."""


@dataclass(frozen=True)
class Difference:
    snapshot: Snapshot
    form: Form
    keeps_level_zero: bool
    """Whether the form's level 0 is the snapshot's own, so that only the groups differ."""

    @cached_property
    def wanted_node(self) -> Int32s:
        """For each stored node, its number in the form, or `GONE`.

        A clique stays if the form has one of its level with the same members, which all stay.
        """
        stored, wanted = self.snapshot.forest, self.form.forest
        matched = np.full(len(stored.parent), _UNSEEN, np.int32)
        matched[: stored.vertex_count] = self._wanted_vertices()
        shapes = stored.parent, stored.level, stored.sizes, wanted.parent, wanted.level
        _match_cliques(matched, stored.vertex_count, *shapes, wanted.sizes)
        return matched

    @cached_property
    def going(self) -> Int64s:
        """The stored nodes that the form lacks."""
        return np.flatnonzero(self.wanted_node == GONE)

    @cached_property
    def coming(self) -> Int64s:
        """The form's nodes that are not stored."""
        return unmatched(self.wanted_node, len(self.form.forest.parent))

    @property
    def holders(self) -> Holders:
        assert self.snapshot.links.holders
        return self.snapshot.links.holders

    @cached_property
    def wanted_edge(self) -> Int64s:
        """For each stored original edge, its place in the form, or `GONE`."""
        stored, wanted = self.snapshot.links.edges, self.form.base.edges
        if self.keeps_level_zero:
            return np.arange(len(stored.sources))
        graph, places = self.form.base.graph, np.full(len(stored.sources), GONE, np.int64)
        sources, targets = self.wanted_node[stored.sources], self.wanted_node[stored.targets]
        own = np.flatnonzero((sources != GONE) & (sources < targets))
        found = edge_numbers(graph.indptr, graph.indices, sources[own], targets[own])
        own, found = own[found != NO_EDGE], found[found != NO_EDGE]
        if stored.weights is not None or wanted.weights is not None:
            then, now = stored.weights_or_nan()[own], wanted.weights_or_nan()[found]
            same = (then == now) | (np.isnan(then) & np.isnan(now))
            own, found = own[same], found[same]
        taker = np.empty(len(wanted.sources), np.int64)
        taker[found] = own  # of an edge's repeats, one stays
        places[taker[found]] = found
        return places

    @cached_property
    def doomed_links(self) -> Flags:
        """The stored links that are not, edge for edge, links of the form."""
        links, edge, due = self.holders, self.wanted_edge, self.form.holding_links
        sources, targets = self.wanted_node[links.sources], self.wanted_node[links.targets]
        folded = np.flatnonzero(np.maximum(links.sources, links.targets) >= len(self.snapshot.ids))
        present = np.full(len(sources), UNFOLDED, np.int64)
        present[folded] = pair_code(sources[folded], targets[folded])
        doomed = links.flawed | (np.minimum(sources, targets) == GONE)
        if not self.keeps_level_zero:
            doomed |= links.reweighed
        if self.snapshot.ids.type != self.form.base.ids.type:
            doomed[folded] = True  # their `ends` are of the other type
        misplaced = edge == GONE
        misplaced[~misplaced] = present[links.of_edge[~misplaced]] != due[edge[~misplaced]]
        doomed[links.of_edge[misplaced]] = True
        if len(folded):  # such a link is also made anew when it gains an edge
            gaining = due[unmatched(edge[~doomed[links.of_edge]], len(due))]
            gains = pc.is_in(present[folded], pa.array(gaining[gaining != UNFOLDED]))
            doomed[folded] |= gains.to_numpy(zero_copy_only=False)
        return np.asarray(doomed)

    @cached_property
    def wanted_arc(self) -> Int64s:
        """For each stored arc, its place among the form's, or `GONE`."""
        stored, wanted = self.snapshot.arcs[0], self.form.base.arcs
        ends = self.wanted_node[stored.sources], self.wanted_node[stored.targets]
        renumbered = Edges(*ends, stored.weights)
        return matched_rows(renumbered, wanted or renumbered.take(slice(0)))

    @cached_property
    def retitled(self) -> Int64s:
        """The stored cliques whose copy of a name or an attribute the user has changed."""
        snapshot = self.snapshot
        cliques = np.arange(len(snapshot.ids), len(snapshot.nodes))
        if self.keeps_level_zero:
            cliques = self.going[self.going >= len(snapshot.ids)]
        return retitled(snapshot, cliques)

    @cached_property
    def updates(self) -> list[Updates]:
        """Of the nodes that stay, those whose properties the source has changed."""
        if self.keeps_level_zero:
            return []
        snapshot, form = self.snapshot, self.form
        staying = np.flatnonzero(self.wanted_node != GONE)
        vertices = staying[staying < len(snapshot.ids)]
        cliques = np.setdiff1d(staying[len(vertices) :], self.retitled, assume_unique=True)
        of_vertices = form.base.vertex_properties().take(self.wanted_node[vertices])
        of_cliques = form.clique_properties(self.wanted_node[cliques])
        if snapshot.record.state is State.REFRESHING:
            of_cliques = of_cliques.append_column(FORMER_MEMBERS_KEY, pa.nulls(len(cliques)))
        elif snapshot.ids.type == form.base.ids.type:
            of_vertices = of_vertices.drop_columns("id")
        return [self._updates(vertices, of_vertices), self._updates(cliques, of_cliques)]

    def work_out(self) -> None:
        """Compare the links while the server is asked for the properties."""
        _ = self.holders, self.wanted_node  # both need these
        in_threads(partial(getattr, self), ["doomed_links", "updates"])

    def _updates(self, stored: Int64s, wanted: pa.Table) -> Updates:
        ours = self.snapshot.record.copied_keys
        columns = dict.fromkeys(ours, pa.nulls(len(stored)))
        wanted = pa.table(columns | {key: wanted[key] for key in wanted.column_names})
        differs, clashes = _compare(self.snapshot, stored, wanted)
        theirs = [key in self.form.base.copied and key not in ours for key in wanted.column_names]
        overwritten = int(clashes[np.array(theirs, np.bool_)].sum())
        rows = np.flatnonzero(differs.any(axis=0))
        return Updates(self.snapshot.nodes[stored[rows]], wanted.take(rows), overwritten)

    def _wanted_vertices(self) -> Any:
        stored, wanted = self.snapshot.ids, self.form.base.ids
        if self.keeps_level_zero or stored.equals(wanted[: len(stored)]):
            return np.arange(len(stored))
        if stored.type != wanted.type:
            stored, wanted = stored.cast(TEXT), wanted.cast(TEXT)
        return pc.index_in(stored, wanted).fill_null(GONE).to_numpy()


def retitled(snapshot: Snapshot, cliques: Int64s) -> Int64s:
    """Those of some stored cliques whose name or attributes are not what their vertices give."""
    is_whole = snapshot.record.state is State.READY and snapshot.has_whole_cliques
    if not (len(cliques) and snapshot.record.copied_keys and is_whole):
        return cliques[:0]
    try:
        due = pa.table(Form(snapshot.base, snapshot.forest).copied_to(cliques))
    except StoredGraphError:  # only a forced refresh gets here without having read level 0
        return cliques[:0]
    return cliques[_compare(snapshot, cliques, due)[0].any(axis=0)]


def unmatched(matches: Any, count: int) -> Int64s:
    """The numbers below `count` that are not among `matches`, in which `GONE` may stand."""
    free = np.ones(count + 1, np.bool_)  # the spare slot serves GONE
    free[matches] = False
    return np.flatnonzero(free[:count])


def matched_rows(stored: Edges, wanted: Edges) -> Int64s:
    """For each stored row, an equal wanted one, or `GONE`. None is given twice."""
    count = len(stored.sources)
    if count == 0:
        return np.empty(0, np.int64)
    both = [(*e[:2], np.nan_to_num(e.weights_or_nan(), nan=np.inf)) for e in (stored, wanted)]
    columns = [np.concatenate(pair) for pair in zip(*both, strict=True)]
    order = np.lexsort(columns)  # stable, so each run of equal rows has the stored ones first
    begins = np.any([c[order[1:]] != c[order[:-1]] for c in columns], axis=0)
    run = np.cumsum(np.append(0, begins))
    own = np.flatnonzero(order < count)
    partner = own + np.bincount(run[own])[run[own]]
    found = np.append(run, GONE)[partner.clip(max=len(run))] == run[own]
    matches = np.full(count, GONE, np.int64)
    matches[order[own[found]]] = order[partner[found]] - count
    return matches


def _compare(snapshot: Snapshot, stored: Int64s, wanted: pa.Table) -> tuple[Flags, Flags]:
    """A row per column of `wanted`: whether each node's value differs, and is not merely absent."""

    def compare(cut: slice, lists: list[list[Any]]) -> tuple[Flags, Flags]:
        due = (column[cut].to_pylist() for column in wanted.columns)
        differs, is_set = np.zeros((2, len(lists), len(stored[cut])), np.bool_)
        for column, (own, values) in enumerate(zip(lists, due, strict=True)):
            if own != values or list(map(type, own)) != list(map(type, values)):
                differs[column] = list(map(_differ, own, values, strict=True))
                is_set[column] = [value is not None for value in own]
        return differs, differs & is_set

    if not (wanted.num_columns and len(stored)):
        return (np.zeros((wanted.num_columns, len(stored)), np.bool_),) * 2
    nodes = snapshot.nodes[stored]
    pages = pull_properties(snapshot.connection, nodes, wanted.column_names, compare)
    return np.hstack([page[0] for page in pages]), np.hstack([page[1] for page in pages])


def _differ(one: Any, other: Any) -> bool:
    """1 is not 1.0, and NaN is NaN."""
    return type(one) is not type(other) or (one != other and (one == one or other == other))


@kernel
def _match_cliques(
    matched: Int32s,
    vertex_count: int,
    parent: Int32s,
    level: Int32s,
    sizes: Int64s,
    wanted_parent: Int32s,
    wanted_level: Int32s,
    wanted_sizes: Int64s,
) -> None:
    """Members come before their clique, and each proposes the clique that the form gives it."""
    for node in range(len(parent)):
        match = matched[node]
        if node >= vertex_count and (
            match < 0 or wanted_level[match] != level[node] or wanted_sizes[match] != sizes[node]
        ):
            matched[node] = match = GONE
        clique = parent[node]
        if clique != NO_PARENT:
            proposed = GONE if match == GONE else wanted_parent[match]
            agreed = matched[clique] == _UNSEEN or matched[clique] == proposed
            matched[clique] = proposed if agreed else GONE
