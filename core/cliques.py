"""The isolated groups of one graph."""

from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
lazy from matplotlib.axes import Axes

from .compiled import Flags, Int32s, Int64s, interruptibly
from .definition import DEFAULT, Definition
from .graph import Graph, require_whole
from .rows import Rows
from .search import Groups, search
from .selection import by_preference, disjoint


def rows_of(graph: Graph) -> Rows:
    require_whole(graph)
    return Rows(graph.indptr, graph.degrees, graph.indices)


def find_cliques(graph: Graph, definition: Definition = DEFAULT) -> Cliques:
    """All isolated cliques, overlapping ones included."""
    return Cliques(graph, definition, search(rows_of(graph), definition.kind))


def split(values: list[Any], offsets: Int64s) -> list[tuple[Any, ...]]:
    """A tuple for each group, from its members' values side by side."""
    return [tuple(values[start:stop]) for start, stop in pairwise(offsets.tolist())]


class Cliques:
    """A sequence of tuples of vertex ids, in the order in which contraction prefers them."""

    def __init__(self, graph: Graph, definition: Definition, found: Groups) -> None:
        self.graph = graph
        self.definition = definition
        self._found = found

    @cached_property
    def groups(self) -> Groups:
        """The cliques as arrays of vertex numbers."""
        return interruptibly(by_preference, self._found)

    @property
    def sizes(self) -> Int64s:
        return self.groups.sizes

    @property
    def outgoing(self) -> Int64s:
        return self.groups.outgoing

    @cached_property
    def chosen(self) -> Flags:
        """Which cliques a contraction would take."""
        return interruptibly(disjoint, self.groups, np.zeros(self.graph.vertex_count, np.uint8))

    def __len__(self) -> int:
        return len(self._found.outgoing)

    def __getitem__(self, index: int) -> tuple[Any, ...]:
        return tuple(self.graph.ids_of(self.vertices_of(index)).tolist())

    def vertices_of(self, index: int) -> Int32s:
        """One clique's members, as vertex numbers.

        Args:
            index: The clique's place in this sequence.

        Example:
            >>> ic.find_cliques([("a", "b"), ("a", "c"), ("b", "c")]).vertices_of(0).tolist()
            [0, 1, 2]
        """
        offsets, index = self.groups.offsets, range(len(self))[index]
        return self.groups.members[offsets[index] : offsets[index + 1]]

    def __iter__(self) -> Iterator[tuple[Any, ...]]:
        return iter(split(self.graph.ids_of(self.groups.members).tolist(), self.groups.offsets))

    def columns(self) -> dict[str, list[Any]]:
        """A row per clique: `size`, `outgoing`, `chosen`, `members`, and any labels as `names`.

        Example:
            >>> ic.find_cliques([(1, 2), (1, 3), (2, 3)]).columns()
            {'size': [3], 'outgoing': [0], 'chosen': [True], 'members': [(1, 2, 3)]}
        """
        columns = {
            "size": self.sizes.tolist(),
            "outgoing": self.outgoing.tolist(),
            "chosen": self.chosen.tolist(),
            "members": list(self),
        }
        if self.graph.labels is not None:
            columns["names"] = split(self.graph.names_of(self.groups.members), self.groups.offsets)
        return columns

    def to_pandas(self) -> pd.DataFrame:
        """The `columns` as a DataFrame.

        Example:
            >>> ic.find_cliques([(1, 2), (1, 3), (2, 3), (3, 4)]).to_pandas()
                    size  outgoing  chosen    members
            clique
            0          3         1    True  (1, 2, 3)
            1          2         2   False     (3, 4)
        """
        return pd.DataFrame(self.columns()).rename_axis("clique")

    def plot(self, ax: Axes | None = None) -> Axes:
        """The size distribution, on log-log axes.

        Args:
            ax: The matplotlib axes to draw on; by default, new ones.

        Example:
            >>> ic.find_cliques([(1, 2), (1, 3), (2, 3)]).plot().get_xlabel()
            'size'
        """
        counts = self.to_pandas()["size"].value_counts().sort_index()
        label = f"isolated {self.definition.noun}s"
        return counts.plot(ax=ax, style="o", loglog=len(self) > 0, ylabel=label)

    def __repr__(self) -> str:
        return f"<{len(self):,} isolated {self.definition}>"

    def _repr_html_(self) -> str:
        return self.to_pandas().to_html(max_rows=20)
