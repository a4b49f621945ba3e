"""The whole job: get a graph, store it, contract it, analyse it, write the report."""

import hashlib
import json
import re
from contextlib import ExitStack
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Unpack

import pandas as pd

from isoclique.analysis.report.files import require_room
from isoclique.cluster import AnyGraph, in_spark
from isoclique.core.definition import Definition
from isoclique.core.graph import Graph
from isoclique.core.hierarchy import Hierarchy
from isoclique.core.source import GraphSource
from isoclique.database import Database, connect
from isoclique.loader.objects import as_graph
from isoclique.memory import Isolation, analyze, hierarchy
from isoclique.models import barabasi_albert, expand
from isoclique.selection import Selection
from isoclique.server.home import Home
lazy from isoclique.analysis.study import Analysis

_SUFFIXES = r"(\.\w{1,8})?(\.(gz|bz2|xz|zip))?$"

type OptionalAnalysis = Analysis | None  # a dataclass evaluates its fields' types, but no alias


@dataclass(frozen=True)
class Run:
    """What `run` did. The last three are None for a step that it left out."""

    name: str
    hierarchy: Hierarchy
    analysis: OptionalAnalysis
    report: Path | None
    browser_url: str | None

    @property
    def levels(self) -> pd.DataFrame:
        """A row for each level."""
        return self.hierarchy.levels

    def _repr_html_(self) -> str:
        return (self.analysis or self.hierarchy)._repr_html_()


def run(
    graph: AnyGraph | Selection | None = None,
    *,
    name: str | None = None,
    out: str | PathLike[str] | None = None,
    in_memory: bool = False,
    replace: bool = False,
    force: bool = False,
    attach: bool = False,
    report: bool = True,
    rewirings: int | None = None,
    seed: int = 1,
    cutoff: int | None = None,
    database: Database | None = None,
    command: str | None = None,
    **isolation: Unpack[Isolation],
) -> Run:
    """Store a graph in Neo4j, contract all its levels, analyse them and write the report.

    Args:
        graph: Whatever `as_graph` takes, a `Selection`, or edges in Spark, which are not stored.
            By default, a graph of the clique-expansion model.
        name: The stored graph's name; by default, the file's.
        out: A folder for the report with its figures and tables. By default the page alone goes
            to the local server's home.
        in_memory: Whether to store nothing. The answer is the same.
        replace: Whether to replace another stored graph of that name.
        force: Whether to go on even if that destroys something that you added to the stored
            graph, or a file of yours in `out`.
        attach: Whether the vertices of a selection with a key get a relationship to your nodes.
        report: Whether to go on after the contraction.
        rewirings: How many random graphs to compare with; by default, as the size allows.
        seed: For those random graphs.
        cutoff: The least clique size that is fitted; by default 3.
        database: Where to store the graph; by default a selection's own, or `connect()`.
        command: What the report quotes as the way to get it again.
        **isolation: The fields of `Definition`, such as `c`, `min_size` and `missing`.

    Example:
        >>> two_triangles = [(1, 2), (1, 3), (2, 3), (3, 4), (4, 5), (4, 6), (5, 6)]
        >>> done = ic.run(two_triangles, in_memory=True, out="report")
        >>> done.levels.vertices.tolist(), done.report.name
        ([6, 2, 1], 'report.html')
    """
    definition = Definition(**isolation)
    if out is not None and report:  # fails now rather than after the work
        require_room(out, force=force)
        Path(out).expanduser().mkdir(parents=True, exist_ok=True)
    if graph is None:
        graph, name = expand(barabasi_albert(20_000, 3, seed=1), 0.5, seed=1), name or "model"
    url = None
    if edges := in_spark(graph):
        name, levels = name or _default_name(edges.source), hierarchy(edges, **isolation)
    elif in_memory:
        graph = graph.to_graph() if isinstance(graph, Selection) else as_graph(graph)
        name, levels = name or _default_name(graph.source), hierarchy(graph, **isolation)
    else:
        graph = graph if isinstance(graph, Selection) else as_graph(graph)
        name = name or _default_name(graph.source if isinstance(graph, Graph) else {})
        with ExitStack() as closing:
            database = database or _database_for(graph, closing)
            levels = database.load_and_contract(
                graph, name, definition, replace=replace, force=force, attach=attach
            )
            url = database[name].browser_url()
    if not report:
        return Run(name, levels, None, None, url)
    analysis = analyze(levels, name=name, seed=seed, rewirings=rewirings, cutoff=cutoff)
    return Run(name, levels, analysis, write_report(analysis, out, command, force), url)


def write_report(
    analysis: Analysis, out: str | PathLike[str] | None, command: str | None, force: bool
) -> Path:
    """With its figures and tables into `out`; otherwise the page alone, in the local home."""
    if out is not None:
        return analysis.write_report(out, command=command, force=force)
    # Named after its content too, so that no report takes the place of another graph's.
    content = json.dumps([analysis.hierarchy.graph.source, analysis.to_dict()], default=str)
    digest = hashlib.sha256(content.encode()).hexdigest()[:8]
    plain = re.sub(r"[^a-z0-9_-]", "-", analysis.name.lower())[:100]
    folder = Home(None).path / "reports"
    folder.mkdir(0o700, parents=True, exist_ok=True)
    return analysis.write_page(folder / f"{plain}-{digest}.html", command=command, force=force)


def _database_for(graph: Graph | Selection, closing: ExitStack) -> Database:
    if isinstance(graph, Selection):
        return Database(lambda: graph.connection, None)
    return closing.enter_context(connect())


def _default_name(source: GraphSource) -> str:
    file = source.get("file", "-").removeprefix("out.")  # KONECT puts the name last
    stem = "" if file == "-" else re.sub(_SUFFIXES, "", file, count=1)[:100].strip()
    return stem or source.get("model", "graph")
