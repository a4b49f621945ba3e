"""Find, contract and analyse the isolated cliques of a graph, in Neo4j or in memory.

Each name loads on first use, so that `--help` and small jobs do not pay for every library.
"""

lazy from . import theory
lazy from .analysis.claims.verification import Verification, verify
lazy from .analysis.comparison.compare import Comparison, compare
lazy from .analysis.ranking.result import Ranking
lazy from .analysis.statistics.directions import bicliques
lazy from .analysis.study import Analysis
lazy from .analysis.survey import plot_survey
lazy from .cluster import on_spark
lazy from .core.cliques import Cliques
lazy from .core.definition import Definition
lazy from .core.errors import (
    InputError,
    IsocliqueError,
    LimitError,
    ServerError,
    SparkError,
    StoredGraphError,
)
lazy from .core.graph import Graph
lazy from .core.hierarchy import Hierarchy
lazy from .database import Database, connect
lazy from .exports import export, export_planted
lazy from .job import Run, run
lazy from .loader.convert import to_igraph, to_networkx, to_numpy, to_pandas, to_scipy
lazy from .loader.objects import GraphLike, as_graph
lazy from .loader.read import read
lazy from .loader.tables import clique_table, found_table, membership_table, vertex_table
lazy from .loader.write import write, write_table
lazy from .memory import analyze, expand, find_cliques, hierarchy
lazy from .models import barabasi_albert, copying, evolving, gnm, gnp, power_law, prime_vertices
lazy from .queries.changes import Changes
lazy from .queries.check.findings import Check
lazy from .ranking import rank
lazy from .selection import Selection
lazy from .server.local import LocalServer
lazy from .stored import StoredGraph
lazy from .subgraphs import to_py2neo
lazy from .surveys import survey

__all__ = [
    "Analysis",
    "Changes",
    "Check",
    "Cliques",
    "Comparison",
    "Database",
    "Definition",
    "Graph",
    "GraphLike",
    "Hierarchy",
    "InputError",
    "IsocliqueError",
    "LimitError",
    "LocalServer",
    "Ranking",
    "Run",
    "Selection",
    "ServerError",
    "SparkError",
    "StoredGraph",
    "StoredGraphError",
    "Verification",
    "analyze",
    "as_graph",
    "barabasi_albert",
    "bicliques",
    "clique_table",
    "compare",
    "connect",
    "copying",
    "evolving",
    "expand",
    "export",
    "export_planted",
    "find_cliques",
    "found_table",
    "gnm",
    "gnp",
    "hierarchy",
    "membership_table",
    "on_spark",
    "plot_survey",
    "power_law",
    "prime_vertices",
    "rank",
    "read",
    "run",
    "survey",
    "theory",
    "to_igraph",
    "to_networkx",
    "to_numpy",
    "to_pandas",
    "to_py2neo",
    "to_scipy",
    "verify",
    "vertex_table",
    "write",
    "write_table",
]
