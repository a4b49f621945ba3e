"""The job's steps on a graph that is not stored: in memory, or in Spark."""

from typing import Literal, TypedDict, Unpack

from isoclique.cluster import AnyGraph, in_spark
from isoclique.core import cliques as core_cliques
from isoclique.core import hierarchy as core_hierarchy
from isoclique.core.cliques import Cliques
from isoclique.core.definition import Definition
from isoclique.core.graph import Graph
from isoclique.core.hierarchy import Hierarchy
from isoclique.loader.objects import GraphLike, as_graph
lazy from isoclique import models
lazy from isoclique.analysis.statistics.evidence import Evidence
lazy from isoclique.analysis.study import Analysis
lazy from isoclique.spark import job


class Isolation(TypedDict, total=False):
    """The fields of `Definition`, as keyword arguments."""

    c: float
    strict: bool
    min_size: int
    stars: bool
    missing: int
    ignore_hubs: bool


def find_cliques(graph: AnyGraph, **isolation: Unpack[Isolation]) -> Cliques:
    """All isolated cliques, overlapping ones included. Linear in the graph's size at c <= 1.

    Args:
        graph: Whatever `as_graph` takes, or edges in Spark, whose result has `to_spark()`.
        **isolation: The fields of `Definition`, such as `c`, `min_size` and `missing`.

    Example:
        >>> two_triangles = [(1, 2), (1, 3), (2, 3), (3, 4), (4, 5), (4, 6), (5, 6)]
        >>> list(ic.find_cliques(two_triangles))
        [(1, 2, 3), (4, 5, 6)]
        >>> ic.find_cliques([(1, 2), (2, 3), (3, 4), (4, 1)], missing=1)[0]
        (1, 2, 3, 4)
    """
    definition = Definition(**isolation)
    if edges := in_spark(graph):
        return job.find_cliques(edges, definition)
    return core_cliques.find_cliques(as_graph(graph), definition)


def hierarchy(
    graph: AnyGraph, levels: int | None = None, **isolation: Unpack[Isolation]
) -> Hierarchy:
    """Make each isolated clique one vertex, and repeat. The graph is left as it is.

    Args:
        graph: Whatever `as_graph` takes, or edges in Spark.
        levels: How many times to contract; by default, until no isolated clique is left.
        **isolation: The fields of `Definition`, such as `c`, `min_size` and `missing`.

    Example:
        >>> two_triangles = [(1, 2), (1, 3), (2, 3), (3, 4), (4, 5), (4, 6), (5, 6)]
        >>> ic.hierarchy(two_triangles).levels.vertices.tolist()
        [6, 2, 1]
    """
    definition = Definition(**isolation)
    if edges := in_spark(graph):
        return job.hierarchy(edges, definition, levels)
    return core_hierarchy.hierarchy(as_graph(graph), definition, levels=levels)


def analyze(
    graph: AnyGraph | Hierarchy,
    *,
    name: str = "graph",
    seed: int = 1,
    rewirings: int | None = None,
    cutoff: int | None = None,
) -> Analysis:
    """Fit a hierarchy's distributions, compare them with theory and chance, and draw conclusions.

    Args:
        graph: A `Hierarchy`, or a graph to contract under the default definition.
        name: What the report calls the graph.
        seed: For the random graphs. The fits do not depend on it.
        rewirings: How many random graphs to compare with; by default, as the size allows.
        cutoff: The least clique size that is fitted. By default 3, where the theory starts.

    Example:
        >>> graph = ic.expand(ic.barabasi_albert(200, seed=1), mu=0.5, seed=1)
        >>> ic.analyze(graph, rewirings=0).hierarchy.forest == graph.planted
        True
    """
    levels = graph if isinstance(graph, Hierarchy) else hierarchy(graph)
    return Analysis(name, Evidence(levels, seed, rewirings, cutoff))


def expand(
    graph: GraphLike,
    mu: float,
    *,
    a: float = 1.0,
    attach: Literal["one-each", "random"] = "one-each",
    max_depth: int | None = None,
    reduce: bool = False,
    seed: int | None = None,
) -> Graph:
    """Replace each vertex of degree k by a k-clique with chance mu / k^a, again and again.

    The result's `planted` holds the cliques that were made.

    Args:
        graph: Whatever `as_graph` takes.
        mu: With a = 1, how many new members a vertex leaves on average.
        a: How fast the chance falls with the degree.
        attach: "one-each" gives each member one of the vertex's edges, and "random" gives each
            edge to a uniform member.
        max_depth: How deep cliques may nest. It is required if the expansion might never end.
        reduce: First contract the input until it has no isolated clique.
        seed: Fixes the result; by default one is drawn, and recorded in `source`.

    Example:
        >>> triangle = [(1, 2), (1, 3), (2, 3)]
        >>> ic.expand(triangle, mu=2, max_depth=1)
        <Graph of 6 vertices and 6 edges>
    """

    return models.expand(
        as_graph(graph), mu, a=a, attach=attach, max_depth=max_depth, reduce=reduce, seed=seed
    )
