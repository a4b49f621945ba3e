"""A Neo4j database and the graphs in it."""

import os
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial
from typing import Any, Self

import pandas as pd

from isoclique.core.definition import Definition
from isoclique.core.hierarchy import Hierarchy
from isoclique.loader.objects import GraphLike, as_graph
from isoclique.queries.load import Load
from isoclique.queries.selection.criteria import Criteria, listed
from isoclique.queries.sources import to_store
from isoclique.selection import Selection
from isoclique.server import connection as server
from isoclique.server.connection import Connection
from isoclique.server.local import LocalServer
from isoclique.store import catalogue
from isoclique.stored import StoredGraph


def connect(
    target: Any = None,
    *,
    username: str | None = None,
    password: str | None = None,
    database: str | None = None,
) -> Database:
    """Open an address, a `neo4j.Driver`, a `py2neo.Graph` or a `LocalServer`.

    Args:
        target: What to open. By default NEO4J_URI, or else the local server, which starts when
            it is first needed.
        username: The Neo4j user. By default NEO4J_USERNAME, or else "neo4j".
        password: That user's password. By default NEO4J_PASSWORD.
        database: Which of the server's databases. By default NEO4J_DATABASE, or else its own.

    Example:
        >>> with ic.connect() as opened:
        ...     opened.rows("RETURN 1 + 1 AS sum")
        [{'sum': 2}]
    """
    if target is None and not os.environ.get("NEO4J_URI", "").strip():
        target = LocalServer()
    opener = partial(
        server.connect, target, username=username, password=password, database=database
    )
    if isinstance(target, LocalServer):
        return Database(opener, target)
    connection = opener()
    return Database(lambda: connection, None)


class Database:
    """A Neo4j database, made by `connect`. `db[name]` is a stored graph."""

    def __init__(self, opener: Callable[[], Connection], local: LocalServer | None) -> None:
        self._open = opener
        self._local = local
        if local is None:
            self.connection = opener()

    @cached_property
    def connection(self) -> Connection:
        """The open connection. Asking for it starts the local server."""
        return self._open()

    def load(
        self,
        graph: GraphLike | Selection,
        name: str,
        *,
        replace: bool = False,
        force: bool = False,
        attach: bool = False,
    ) -> StoredGraph:
        """Store a graph under a name, with its weights, attributes and any kept directions.

        Args:
            graph: A `Selection`, or whatever `as_graph` takes.
            name: What to call it.
            replace: Whether it may take the place of a stored graph of that name.
            force: Whether to go on even if that deletes something you added to the old graph.
            attach: Whether each vertex of a selection with a key gets a STANDS_FOR relationship
                to your node. Without a key it always does.

        Example:
            >>> db.load([(1, 2), (2, 3)], "path").to_graph()
            <Graph of 3 vertices and 2 edges>
        """
        self._load(graph, name, None, replace, force, attach)
        return StoredGraph(self.connection, name)

    def load_and_contract(
        self,
        graph: GraphLike | Selection,
        name: str,
        definition: Definition,
        *,
        replace: bool = False,
        force: bool = False,
        attach: bool = False,
    ) -> Hierarchy:
        """Store a graph already contracted, which takes fewer writes than `load` and `contract`.

        If `name` holds this very graph already, only its groups are brought in line.

        Args:
            graph: A `Selection`, or whatever `as_graph` takes.
            name: What to call it.
            definition: Which groups to contract.
            replace: Whether it may take the place of another stored graph of that name.
            force: Whether to go on even if that deletes something you added.
            attach: As for `load`.

        Example:
            >>> db.load_and_contract([(1, 2), (2, 3), (1, 3)], "triangle", ic.Definition()).depth
            1
        """
        planned = self._load(graph, name, definition, replace, force, attach).planned
        assert planned
        return planned

    def __getitem__(self, name: str) -> StoredGraph:
        if name not in self:
            raise catalogue.missing(name)
        return StoredGraph(self.connection, name)

    def __contains__(self, name: str) -> bool:
        return any(record["name"] in (name, name + catalogue.INCOMING) for record in self.records())

    def records(self) -> list[dict[str, Any]]:
        """Each stored graph's name, state, level, size at level 0, source and time of reading.

        Example:
            >>> _ = db.load([(1, 2)], "pair")
            >>> [(row["name"], row["state"], row["edges"]) for row in db.records()]
            [('pair', 'ready', 1)]
        """
        if self._local is not None and self._local.is_blank:
            return []
        return list(map(catalogue.listed, catalogue.stored_records(self.connection)))

    def graphs(self) -> pd.DataFrame:
        """As `records`, in a DataFrame.

        Example:
            >>> _ = db.load([(1, 2)], "pair")
            >>> db.graphs()["name"].tolist()
            ['pair']
        """

        return pd.DataFrame(self.records(), columns=catalogue.LISTED)

    def select(
        self,
        labels: str | Sequence[str] = (),
        types: str | Sequence[str] = (),
        *,
        via: str | Sequence[str] = (),
        max_degree: int | None = None,
        pairs: str | None = None,
        parameters: Mapping[str, Any] | None = None,
        key: str | None = None,
        weight: str | None = None,
        mutual: bool = False,
        directed: bool = False,
        largest_component: bool = False,
    ) -> Selection:
        """Choose part of your own data as a graph, to search, rank or store.

        Args:
            labels: Take your nodes with any of these labels. By default, all of them.
            types: Take the relationships of any of these types. By default, of all types.
            via: Instead of their relationships, link the nodes that share a neighbour with any
                of these labels, such as accounts on one device.
            max_degree: Leave out a neighbour of `via` that more of the nodes than this share.
            pairs: Instead of labels and types, a query that returns an edge's two ends, as nodes
                or as ids, and its weight in a third column if it has one.
            parameters: The values of that query's parameters.
            key: A unique property by which to name the nodes. By default, element ids do.
            weight: The relationships' property that holds a weight. By default, `weight`.
            mutual: Whether only a relationship each way makes an edge.
            directed: Whether to keep the directions too.
            largest_component: Whether to keep only the connected part with the most nodes.

        Example:
            >>> _ = db.rows("CREATE (:User {id: 1})-[:USES]->(:Device)<-[:USES]-(:User {id: 2})")
            >>> list(db.select("User", via="Device", key="id").find_cliques())
            [(1, 2)]
        """
        criteria = Criteria(
            listed(labels),
            listed(types),
            listed(via),
            max_degree,
            pairs,
            dict(parameters or {}),
            key,
            weight,
            mutual,
            directed,
            largest_component,
        )
        return Selection(self.connection, criteria)

    def rows(self, cypher: str, /, **parameters: Any) -> list[dict[str, Any]]:
        """Run any statement. Nodes come back as their properties.

        Args:
            cypher: The statement.
            **parameters: The values of its parameters.

        Example:
            >>> db.rows("RETURN $word AS word", word="hello")
            [{'word': 'hello'}]
        """
        return [record.data() for record in self.connection.run(cypher, parameters)[1]]

    def query(self, cypher: str, /, **parameters: Any) -> pd.DataFrame:
        """As `rows`, in a DataFrame.

        Args:
            cypher: The statement.
            **parameters: The values of its parameters.

        Example:
            >>> db.query("UNWIND range(1, $last) AS n RETURN n", last=3)["n"].tolist()
            [1, 2, 3]
        """

        columns, records = self.connection.run(cypher, parameters)
        return pd.DataFrame([record.data() for record in records], columns=columns)

    def close(self) -> None:
        """Close the connection. The local server stays up, and a driver of yours stays open.

        Example:
            >>> ic.connect().close()
        """
        if "connection" in vars(self):
            self.connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _load(
        self,
        graph: GraphLike | Selection,
        name: str,
        definition: Definition | None,
        replace: bool,
        force: bool,
        attach: bool,
    ) -> Load:
        """Refuses all that it can before a server is started."""
        catalogue.check_name(name)
        given = graph.read() if isinstance(graph, Selection) else as_graph(graph)
        load = Load(name, to_store(given, attach), definition, replace, force)
        load.run(self._local, lambda: self.connection)
        return load
