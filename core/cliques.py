"""The isolated cliques, or stars, of one graph."""

from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

from .compiled import Flags, Int32s, Int64s
from .definition import DEFAULT, Definition
from .graph import Graph
from .search import Groups, Rows, search_cliques
from .selection import by_preference, disjoint, take
from .stars import search_stars

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes


def search(rows: Rows, definition: Definition, pivots: Int32s | None = None) -> Groups:
    return (search_stars if definition.stars else search_cliques)(rows, definition, pivots)


def rows_of(graph: Graph) -> Rows:
    return Rows(graph.indptr, graph.degrees, graph.indices)


def find_cliques(graph: Graph, definition: Definition = DEFAULT) -> "Cliques":
    """All isolated cliques, overlapping ones included."""
    return Cliques(graph, definition, search(rows_of(graph), definition))


class Cliques:
    """A sequence of tuples of vertex ids, in the order in which contraction prefers them."""

    def __init__(self, graph: Graph, definition: Definition, found: Groups) -> None:
        self.graph = graph
        self.definition = definition
        self._found = found

    @cached_property
    def groups(self) -> Groups:
        """The cliques as arrays of vertex numbers."""
        return take(self._found, by_preference(self._found))

    @property
    def sizes(self) -> Int64s:
        return self.groups.sizes

    @property
    def outgoing(self) -> Int64s:
        return self.groups.outgoing

    @cached_property
    def chosen(self) -> Flags:
        """Which cliques a contraction would take."""
        return disjoint(self.groups, np.zeros(self.graph.vertex_count, np.int32))

    def __len__(self) -> int:
        return len(self._found.outgoing)

    def __getitem__(self, index: int) -> tuple[Any, ...]:
        return tuple(self.graph.ids_of(self.vertices_of(index)).tolist())

    def vertices_of(self, index: int) -> Int32s:
        """One clique's members, as vertex numbers."""
        offsets, index = self.groups.offsets, range(len(self))[index]
        return self.groups.members[offsets[index] : offsets[index + 1]]

    def __iter__(self) -> Iterator[tuple[Any, ...]]:
        ids = tuple(self.graph.ids_of(self.groups.members).tolist())
        return (ids[start:stop] for start, stop in pairwise(self.groups.offsets.tolist()))

    def columns(self) -> dict[str, list[Any]]:
        """A row per clique: `size`, `outgoing`, `chosen`, `members`, and any labels as `names`."""
        columns = {
            "size": self.sizes.tolist(),
            "outgoing": self.outgoing.tolist(),
            "chosen": self.chosen.tolist(),
            "members": list(self),
        }
        if self.graph.labels is not None:
            names = tuple(self.graph.names_of(self.groups.members))
            columns["names"] = [names[a:b] for a, b in pairwise(self.groups.offsets.tolist())]
        return columns

    def to_pandas(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(self.columns()).rename_axis("clique")

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """The size distribution, on log-log axes."""
        counts = self.to_pandas()["size"].value_counts().sort_index()
        label = f"isolated {self.definition.noun}s"
        return counts.plot(ax=ax, style="o", loglog=len(self) > 0, ylabel=label)

    def __repr__(self) -> str:
        return f"<{len(self):,} isolated {self.definition}>"

    def _repr_html_(self) -> str:
        return self.to_pandas().to_html(max_rows=20)
