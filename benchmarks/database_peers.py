"""The usual ways to load, pull and merge in Neo4j, on nodes with a label of their own."""

from concurrent.futures import ThreadPoolExecutor
from typing import Any

import networkit as nk
import numpy as np
import peers

from isoclique.server.connection import Connection

_BATCH = 10_000
_MERGES_PER_BATCH = 1_000


def index(connection: Connection, label: str) -> None:
    connection.write(f"CREATE INDEX {label} IF NOT EXISTS FOR (n:{label}) ON (n.id)")
    connection.write("CALL db.awaitIndexes()")


def clear(connection: Connection, label: str) -> None:
    connection.run(f"MATCH (n:{label}) CALL (n) {{ DETACH DELETE n }} IN TRANSACTIONS")


def load(connection: Connection, label: str, count: int, edges: list[tuple[int, int]]) -> None:
    """Batches of maps, ends matched through an index, on two threads."""
    index(connection, label)
    nodes = f"UNWIND $rows AS row CREATE (:{label} {{id: row.id}})"
    relationships = (
        f"UNWIND $rows AS row MATCH (a:{label} {{id: row.source}}) "
        f"MATCH (b:{label} {{id: row.target}}) CREATE (a)-[:EDGE]->(b)"
    )

    def send(text: str, items: Any, as_map: Any) -> None:
        def half(starts: np.ndarray) -> None:
            for start in starts:
                connection.write(text, rows=[as_map(i) for i in items[start : start + _BATCH]])

        with ThreadPoolExecutor(2) as pool:
            list(pool.map(half, np.array_split(np.arange(0, len(items), _BATCH), 2)))

    send(nodes, range(count), lambda vertex: {"id": vertex})
    send(relationships, edges, lambda edge: {"source": edge[0], "target": edge[1]})


def pull_rows(connection: Connection, label: str, count: int) -> nk.Graph:
    text = f"MATCH (a:{label})-[:EDGE]->(b) RETURN a.id, b.id"
    with connection.driver.session(database=connection.database, fetch_size=100_000) as session:
        ends = np.fromiter((end for record in session.run(text) for end in record), np.int64)
    return peers.to_networkit(count, ends[0::2], ends[1::2])


def scan(connection: Connection, label: str) -> list[int]:
    text = f"MATCH (a:{label})-[:EDGE]->(b) RETURN collect(id(a) * 4294967296 + id(b)) AS edges"
    return connection.read(text)[0]["edges"]


def merge(connection: Connection, label: str, levels: list[list[list[int]]]) -> None:
    """On one thread, because neighbouring merges delete each other's relationships."""
    text = (
        f"UNWIND $cliques AS ids CALL (ids) {{ UNWIND ids AS id MATCH (n:{label} {{id: id}}) "
        "RETURN collect(n) AS nodes } "
        "CALL apoc.refactor.mergeNodes(nodes, "
        "{properties: 'discard', mergeRels: true, produceSelfRel: false}) YIELD node "
        "RETURN count(*)"
    )
    for cliques in levels:
        for start in range(0, len(cliques), _MERGES_PER_BATCH):
            connection.write(text, cliques=cliques[start : start + _MERGES_PER_BATCH])


def size(connection: Connection, label: str) -> dict[str, int]:
    """Vertices and distinct edges: merging leaves opposite relationships apart."""
    text = (
        f"MATCH (a:{label}) RETURN count(a) AS vertices, "
        "sum(COUNT { MATCH (a)-[:EDGE]-(b) WHERE b <> a RETURN DISTINCT b }) / 2 AS edges"
    )
    return connection.read(text)[0]
