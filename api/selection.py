"""Part of the user's own Neo4j data, seen as a graph."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Unpack

from isoclique.core.cliques import Cliques
from isoclique.core.graph import Graph
from isoclique.memory import Isolation, find_cliques

if TYPE_CHECKING:
    from isoclique.database import Database
    from isoclique.queries.own_data import OwnGraph


@dataclass(frozen=True)
class Selection:
    """Made by `Database.select`. Every call reads the data afresh."""

    database: "Database"
    labels: Sequence[str]
    types: Sequence[str]
    pairs: str | None
    key: str | None
    mutual: bool

    def read(self) -> "OwnGraph":
        from isoclique.queries.own_data import read_own_graph

        return read_own_graph(
            self.database.connection, self.labels, self.types, self.pairs, self.key, self.mutual
        )

    def to_graph(self) -> Graph:
        return self.read().graph

    def find_cliques(
        self, *, write: str | None = None, replace: bool = False, **isolation: Unpack[Isolation]
    ) -> Cliques:
        """Members are values of the key, or element ids. Only `write` changes anything.

        `write` names a property that gets, on each member of a chosen clique, the clique's number.
        If nodes have it already, `replace` must be set, and it is then removed from the others.
        """
        own = self.read()
        cliques = find_cliques(own.graph, **isolation)
        if write is not None:
            own.write(cliques, write, overwrite=replace)
        return cliques
