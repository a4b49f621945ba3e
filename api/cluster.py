"""Edges that stay in Spark. Nothing here imports Spark until it is asked for."""

import os
import sys
from collections.abc import Sequence

lazy from pyspark.sql import DataFrame

from isoclique.loader.formats.options import Options
from isoclique.loader.objects import GraphLike
from isoclique.spark.session import explained, session_for
lazy from isoclique.spark.edges import SparkEdges, edges_at, edges_in

type AnyGraph = GraphLike | DataFrame | SparkEdges


# Quoted, or asking for its signature would fail where Spark is not installed.
def on_spark(
    edges: "DataFrame | str | os.PathLike[str]",  # noqa: UP037
    *,
    master: str | None = None,
    columns: Sequence[str | int] | None = None,
    weight: str | int | None = None,
    header: bool | None = None,
    delimiter: str | None = None,
    mutual: bool = False,
) -> "SparkEdges":  # noqa: UP037
    """A graph for `find_cliques`, `hierarchy`, `rank` and `run` to work on in Spark.

    Those take a Spark DataFrame as it is, so this is needed only for a path or an option.

    Args:
        edges: A Spark DataFrame, or the path of Parquet or CSV files that Spark can read.
        master: Where to start Spark for a path, if no session is running.
        columns: The source and the target, by name or by position from 1.
        weight: The column of weights; by default, one named weight.
        header: Whether a CSV file's first row names the columns.
        delimiter: What separates a CSV file's columns.
        mutual: Whether only a pair of opposite arcs makes an edge.

    Example:
        >>> ic.write(ic.as_graph([(1, 2), (1, 3), (2, 3)]), "edges.parquet")
        >>> list(ic.find_cliques(ic.on_spark("edges.parquet", master="local[2]")))
        [(1, 2, 3)]
    """
    options = Options(
        columns=columns, weight=weight, header=header, delimiter=delimiter, mutual=mutual
    )
    is_path = isinstance(edges, str | os.PathLike)
    session = session_for(master) if is_path else None

    with explained():
        return edges_at(session, os.fspath(edges), options) if is_path else edges_in(edges, options)


def in_spark(graph: object) -> SparkEdges | None:
    """The graph's edges if they are in Spark. Whoever holds such an object has imported Spark."""
    if "pyspark.sql" not in sys.modules:
        return None
    if isinstance(graph, DataFrame):
        return on_spark(graph)
    return graph if isinstance(graph, SparkEdges) else None
