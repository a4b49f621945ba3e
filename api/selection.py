"""Part of the user's own Neo4j data, seen as a graph."""

from typing import Unpack

from isoclique.core.cliques import Cliques
from isoclique.core.graph import Graph
from isoclique.memory import Isolation, find_cliques
from isoclique.queries.selection.criteria import Criteria
from isoclique.queries.selection.own_graph import OwnGraph
from isoclique.server.connection import Connection
lazy from isoclique.queries.selection.marks import write_marks
lazy from isoclique.queries.selection.read import read_selection


class Selection:
    """Made by `Database.select`. It holds no data: every call reads the database afresh."""

    def __init__(self, connection: Connection, criteria: Criteria) -> None:
        self.connection = connection
        self.criteria = criteria

    def read(self) -> OwnGraph:
        """The graph as it is now, together with the way back from its vertices to your nodes.

        Example:
            >>> _ = db.rows("CREATE (:Person {name: 'Ann'})-[:KNOWS]->(:Person {name: 'Bob'})")
            >>> db.select("Person").read().graph
            <Graph of 2 vertices and 1 edges>
        """
        return read_selection(self.connection, self.criteria)

    def to_graph(self) -> Graph:
        """The graph as it is now, in memory.

        Example:
            >>> _ = db.rows("CREATE (:Shop {id: 1})-[:PAYS {amount: 9.5}]->(:Shop {id: 2})")
            >>> db.select("Shop", "PAYS", key="id", weight="amount").to_graph().weights.tolist()
            [9.5]
        """
        return self.read().graph

    def find_cliques(
        self,
        *,
        write: str | None = None,
        replace: bool = False,
        force: bool = False,
        **isolation: Unpack[Isolation],
    ) -> Cliques:
        """All isolated cliques. Their members are values of the key, or else element ids.

        Args:
            write: A property in which each member of a chosen clique gets the clique's id, such
                as "L1:ann". Without it, nothing is changed.
            replace: Whether to clear first what earlier writes set in that property, on any node.
            force: As `replace`, and also overwrite a member's value that no write set.
            **isolation: The fields of `Definition`, such as `c` and `min_size`.

        Example:
            >>> _ = db.rows("CREATE (:Person {id: 'ann'})-[:KNOWS]->(:Person {id: 'bob'})")
            >>> list(db.select("Person", key="id").find_cliques(write="ring"))
            [('ann', 'bob')]
            >>> db.rows("MATCH (p:Person {id: 'bob'}) RETURN p.ring AS ring")
            [{'ring': 'L1:ann'}]
        """
        own = self.read()
        cliques = find_cliques(own.graph, **isolation)
        if write is not None:
            write_marks(own, cliques, write, replace=replace, force=force)
        return cliques

    def __repr__(self) -> str:
        used = (f"{name}={value!r}" for name, value in vars(self.criteria).items() if value)
        return f"<Selection of {', '.join(used) or 'all your nodes'}>"
