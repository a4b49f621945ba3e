"""A graph together with its contractions."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from .cliques import split
from .compiled import Int32s
from .definition import DEFAULT, Definition
from .forest import Forest
from .graph import Graph, require_whole
from .level_tables import Levels
from .levels import contract_levels
from .naming import group_ids
from .quotient import quotient
from .rows import Rows


@dataclass(frozen=True, eq=False, repr=False)
class Hierarchy(Levels):
    """A graph and its contractions. Level 0 is `graph`, and level `depth` the last one made."""

    graph: Graph

    def graph_at(self, level: int) -> Graph:
        """One level as a graph, with the summed weights and the shared attributes of level 0.

        A group bears the id and label of its first vertex.

        Args:
            level: From 0 to `depth`.

        Example:
            >>> two_triangles = [(1, 2), (1, 3), (2, 3), (3, 4), (4, 5), (4, 6), (5, 6)]
            >>> ic.hierarchy(two_triangles).graph_at(1)
            <Graph of 2 vertices and 1 edges>
        """
        self.require_level(level)
        return quotient(self.graph, self.forest, level) if level else self.graph

    def cliques(self) -> pd.DataFrame:
        """A row for each contracted group, indexed by the id that it has in Neo4j and the report.

        The columns are `level`, `size`, the original `vertices` beneath it, its `outgoing` edges,
        the `parent` group that holds it, and `members`: the ids of vertices and of lower groups.

        Example:
            >>> two_triangles = [(1, 2), (1, 3), (2, 3), (3, 4), (4, 5), (4, 6), (5, 6)]
            >>> ic.hierarchy(two_triangles).cliques()
                    level  size  vertices  outgoing parent       members
            clique
            L1:1        1     3         3         1   L2:1     (1, 2, 3)
            L1:4        1     3         3         1   L2:1     (4, 5, 6)
            L2:1        2     2         6         0    NaN  (L1:1, L1:4)
        """
        forest = self.forest
        groups = np.arange(forest.vertex_count, len(forest.parent), dtype=np.int32)
        offsets, members = forest.members
        is_vertex = members < forest.vertex_count
        member_ids = self._group_ids(members).to_numpy(object)
        member_ids[is_vertex] = self.graph.ids_of(members[is_vertex])
        columns = {
            "level": forest.level[groups],
            "size": forest.sizes[groups],
            "vertices": forest.vertices_beneath[groups],
            "outgoing": self.outgoing,
            "parent": self._group_ids(forest.parent[groups]),
            "members": split(member_ids.tolist(), offsets[forest.vertex_count :]),
        }
        return pd.DataFrame(columns, self._group_ids(groups).rename("clique"))

    def membership(self, level: int | None = None) -> pd.DataFrame:
        """A row for each vertex, indexed by its id, that says what holds it at one level.

        `clique` is that group's id in `cliques()`, and missing for a vertex that stands alone.
        `cluster` labels every vertex, for comparing with a clustering: it is the id of what the
        vertex has become in `graph_at(level)`.

        Args:
            level: From 0 to `depth`; by default, the last.

        Example:
            >>> two_triangles = [(1, 2), (1, 3), (2, 3), (3, 4), (4, 5), (4, 6), (5, 6)]
            >>> ic.hierarchy(two_triangles).membership(1).loc[5].to_dict()
            {'clique': 'L1:4', 'cluster': 4}
        """
        forest, ids_of = self.forest, self.graph.ids_of
        level = self.depth if level is None else level
        self.require_level(level)
        holders = forest.holders(level)[: forest.vertex_count]
        columns = {
            "clique": self._group_ids(holders),
            "cluster": ids_of(forest.first_vertex[holders]),
        }
        index = pd.Index(ids_of(np.arange(len(holders))), name="vertex", tupleize_cols=False)
        return pd.DataFrame(columns, index)

    def _group_ids(self, nodes: Int32s) -> pd.Index[Any]:
        """Missing for a vertex, and for `NO_PARENT`."""
        forest, count = self.forest, self.forest.vertex_count
        ids = group_ids(self.graph.given_ids, forest.level[count:], forest.first_vertex[count:])
        own = ids.take(pa.array(nodes - count, mask=nodes < count))
        index: pd.Index[Any] = pd.Index(own.to_pandas())
        return index


def hierarchy(
    graph: Graph,
    definition: Definition = DEFAULT,
    *,
    levels: int | None = None,
    recorded: Forest | None = None,
) -> Hierarchy:
    """Search a graph in memory, and contract it as `contract_levels` does."""
    require_whole(graph)
    degrees = np.subtract(graph.indptr[1:], graph.indptr[:-1], dtype=np.int32, casting="unsafe")
    rows = Rows(graph.indptr, degrees, graph.indices)
    made = contract_levels(rows, definition, levels=levels, recorded=recorded)
    return Hierarchy(**vars(made), graph=graph)
