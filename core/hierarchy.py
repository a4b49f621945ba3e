"""Search and contract, level after level, and keep what each level looked like."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .arrays import arrow
from .cliques import rows_of, search
from .compiled import Int32s, Int64s
from .contraction import ShrinkingGraph
from .definition import DEFAULT, Definition
from .errors import InputError
from .forest import NO_PARENT, Forest
from .graph import Graph
from .search import Groups
from .selection import disjoint, take

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

_NO_DEGREES = np.empty(0, np.int32)


class _Level(NamedTuple):
    degrees_gone: Int32s  # since the level below
    degrees_come: Int32s
    found_sizes: Int64s
    chosen_sizes: Int64s


@dataclass(frozen=True, eq=False, repr=False)
class Hierarchy:
    """A graph and its contractions. Level 0 is `graph`, and level `depth` the last one made."""

    graph: Graph
    definition: Definition
    forest: Forest
    """The contracted cliques, numbered by level and then by first vertex."""
    outgoing: Int64s
    """The edges that left each clique, indexed by node number less `forest.vertex_count`."""
    _levels: list[_Level]

    @property
    def depth(self) -> int:
        return len(self._levels) - 1

    @property
    def is_complete(self) -> bool:
        """Whether the last level is the prime network."""
        return len(self._levels[-1].found_sizes) == 0

    def records(self) -> list[dict[str, int]]:
        """A record per level. An incomplete hierarchy's last one says what would come next."""
        records = []
        vertices = degree_sum = 0
        for number, level in enumerate(self._levels):
            vertices += len(level.degrees_come) - len(level.degrees_gone)
            degree_sum += int(level.degrees_come.sum() - level.degrees_gone.sum())
            records.append(
                {
                    "level": number,
                    "vertices": vertices,
                    "edges": degree_sum // 2,
                    "cliques": len(level.found_sizes),
                    "contracted": len(level.chosen_sizes),
                    "largest": int(level.chosen_sizes.max(initial=0)),
                }
            )
        return records

    @cached_property
    def levels(self) -> "pd.DataFrame":
        return _frame(self.records())

    @cached_property
    def degree_distribution(self) -> "pd.DataFrame":
        """Columns `level`, `degree`, `count`; no row for a count of 0."""
        return _frame(self.degree_columns())

    @cached_property
    def size_distribution(self) -> "pd.DataFrame":
        """Columns `level`, `size`, `cliques` (all that were found) and `contracted`."""
        return _frame(self.size_columns())

    def degree_columns(self) -> dict[str, Int64s]:
        come = [level.degrees_come for level in self._levels]
        gone = [level.degrees_gone for level in self._levels]
        degrees, (more, fewer) = _tally(come, gone)
        counts = np.cumsum(more - fewer, axis=0)
        level, place = np.nonzero(counts)
        return {"level": level, "degree": degrees[place], "count": counts[level, place]}

    def size_columns(self) -> dict[str, Int64s]:
        sizes, (found, chosen) = _tally(
            [level.found_sizes for level in self._levels],
            [level.chosen_sizes for level in self._levels],
        )
        level, place = np.nonzero(found + chosen)
        return {
            "level": level,
            "size": sizes[place],
            "cliques": found[level, place],
            "contracted": chosen[level, place],
        }

    def require_level(self, level: int) -> None:
        if not 0 <= level <= self.depth:
            raise InputError(f"There is no level {level}. Choose one from 0 to {self.depth}.")

    def membership(self, level: int) -> Int32s:
        """For each vertex of level 0, the first vertex of what holds it at `level`."""
        self.require_level(level)
        return self.forest.membership(level)

    def graph_at(self, level: int) -> Graph:
        """One level as a graph. A clique bears the id and label of its first vertex."""
        return quotient(self.graph, self.membership(level), level) if level else self.graph

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Every level's size distribution, overlaid on log-log axes."""
        sizes = self.size_distribution.pivot(index="size", columns="level", values="cliques")
        if sizes.empty:
            raise InputError(f"The graph has no isolated {self.definition.noun} to plot.")
        label = f"isolated {self.definition.noun}s"
        return sizes.plot(ax=ax, style="o", loglog=True, ylabel=label, legend=self.depth <= 20)

    def __repr__(self) -> str:
        return f"<Hierarchy of {self.forest.clique_count:,} cliques over {self.depth} levels>"

    def _repr_html_(self) -> str:
        return self.levels.to_html(index=False, max_rows=40)


def hierarchy(
    graph: Graph,
    definition: Definition = DEFAULT,
    *,
    levels: int | None = None,
    recorded: Forest | None = None,
) -> Hierarchy:
    """Contract `levels` times, or until no isolated clique is left.

    A `recorded` forest is replayed first, as it is, and `levels` counts on from its top.
    """
    if levels is not None and levels < 0:
        raise InputError(f"The number of levels is {levels}. Give 0 or more.")
    count = graph.vertex_count
    replay = _recorded_groups(recorded) if recorded else iter(())
    last = None if levels is None else levels + (recorded.depth if recorded else 0)
    claims = np.zeros(count, np.int32)
    made: list[_Level] = []
    contracted: list[Groups] = []
    outgoing = [np.empty(0, np.int64)]
    shrinking = None
    gone, come = _NO_DEGREES, graph.degrees
    found = search(rows_of(graph), definition)
    while True:
        given = next(replay, None)
        chosen = given or _greedy_choice(found, claims)
        made.append(_Level(gone, come, found.sizes, chosen.sizes))
        if len(chosen.outgoing) == 0 or len(made) - 1 == last:
            break
        contracted.append(chosen)
        shrinking = shrinking or ShrinkingGraph(graph)
        gone, come, changed, leaving = shrinking.contract(chosen)
        outgoing.append(leaving)
        if given:  # only a greedy choice is sure to touch every clique that it passes over
            changed = np.concatenate((changed, found.members))
        pivots = shrinking.pivots_around(changed, definition)
        found = search(shrinking.rows, definition, pivots)
    del shrinking  # as large as the graph, and the forest would come on top
    return Hierarchy(graph, definition, _nested(count, contracted), np.concatenate(outgoing), made)


def quotient(graph: Graph, first_vertex: Int32s, level: int) -> Graph:
    """The graph in which each vertex is merged into `first_vertex` of it."""
    stays = first_vertex == np.arange(graph.vertex_count)
    kept = np.flatnonzero(stays)
    number = (np.cumsum(stays, dtype=np.int32) - np.int32(1))[first_vertex]
    sources, targets = graph.edges()
    merged = Graph.from_edges(
        graph.ids.take(arrow(kept)),
        number[sources],
        number[targets],
        labels=None if graph.labels is None else graph.labels.take(arrow(kept)),
        objects=None if graph.objects is None else graph.objects[kept],
        source={"contraction_of": graph.source, "level": level},
    )
    return replace(merged, dropped_loops=0, dropped_repeats=0)


def _greedy_choice(found: Groups, claims: Int32s) -> Groups:
    chosen = np.flatnonzero(disjoint(found, claims))
    return take(found, chosen[np.argsort(found.members[found.offsets[chosen]])])


def _nested(count: int, contracted: list[Groups]) -> Forest:
    """Each level's groups name their members by first vertex."""
    born = [count] + [len(groups.outgoing) for groups in contracted]
    parent = np.full(sum(born), NO_PARENT, np.int32)
    node_at = np.arange(count, dtype=np.int32)
    for groups, nodes in zip(contracted, pairwise(accumulate(born)), strict=True):
        new = np.arange(*nodes, dtype=np.int32)
        parent[node_at[groups.members]] = np.repeat(new, groups.sizes)
        node_at[groups.members[groups.offsets[:-1]]] = new
    return Forest(count, parent, np.repeat(np.arange(len(born), dtype=np.int32), born))


def _recorded_groups(forest: Forest) -> Iterator[Groups]:
    """Each level's cliques, with their outgoing edges left for the contraction to count."""
    forest = forest.canonical()
    offsets, nodes = forest.members
    members = forest.first_vertex[nodes]
    bounds = np.searchsorted(forest.level, np.arange(1, forest.depth + 2))
    for first, last in pairwise(bounds):
        own = offsets[first : last + 1]
        yield Groups(own - own[0], members[own[0] : own[-1]], np.zeros(last - first, np.int64))


def _tally(*series: list[NDArray[Any]]) -> tuple[Int64s, list[Int64s]]:
    """The distinct values, and for each series a table of their counts with a row per level."""
    joined = [np.concatenate(levels) for levels in series]
    values = np.flatnonzero(np.bincount(np.concatenate(joined)))
    place_of = np.zeros(values.max(initial=0) + 1, np.int64)
    place_of[values] = np.arange(len(values))
    tables = []
    for levels, flat in zip(series, joined, strict=True):
        row = np.repeat(np.arange(len(levels)) * len(values), [len(level) for level in levels])
        counts = np.bincount(row + place_of[flat], minlength=len(levels) * len(values))
        tables.append(counts.reshape(len(levels), len(values)))
    return values, tables


def _frame(data: Any) -> "pd.DataFrame":
    import pandas as pd

    return pd.DataFrame(data)
