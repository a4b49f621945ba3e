"""Where a command gets its graph, and how it says what it got."""

from dataclasses import dataclass
from typing import Annotated, Any

from typer import Argument, BadParameter, Option

import isoclique as ic

from ..core.source import read_as
from .output import closing_notes, print_result, printable
from .selecting import Selecting
lazy from ..spark.edges import SparkEdges

File = Annotated[
    str | None, Argument(metavar="[FILE]", help="A graph file or folder; - for standard input.")
]

Spark = Annotated[
    str | None,
    Option(metavar="MASTER", help="Work in Spark, such as local[*], on Parquet or CSV files."),
]

_FOR_SPARK = {"columns", "header", "delimiter", "weight", "mutual"}
_FOR_FILES = ("format", "columns", "header", "delimiter", "encoding", "nodes", "two_mode")
_SELECTORS = "--label, --type, --via or --pairs"


@dataclass
class Source(Selecting):
    """How to read a file, or which of the user's own Neo4j data to take instead."""

    format: Annotated[
        str | None, Option(help="Such as adjlist, sif or matrix, if the file does not show it.")
    ] = None
    columns: Annotated[
        str | None, Option(metavar="SOURCE,TARGET", help="Column names, or positions from 1.")
    ] = None
    header: Annotated[
        bool | None, Option("--header/--no-header", help="Whether the first row names the columns.")
    ] = None
    delimiter: Annotated[str | None, Option(help="What separates the columns.")] = None
    encoding: Annotated[str | None, Option(help="The file's encoding.  [default: UTF-8]")] = None
    weight: Annotated[
        str | None,
        Option(metavar="COLUMN", help="The column, attribute or property with the edges' weights."),
    ] = None
    nodes: Annotated[
        str | None, Option(metavar="FILE", help="A table of the vertices and their attributes.")
    ] = None
    two_mode: Annotated[
        bool, Option("--two-mode", help="The columns number different things: users and films.")
    ] = False
    mutual: Annotated[bool, Option("--mutual", help="Only two opposite arcs make an edge.")] = False
    directed: Annotated[bool, Option("--directed", help="Keep the arcs' directions too.")] = False
    largest_component: Annotated[
        bool, Option("--largest-component", help="Keep only the largest connected component.")
    ] = False

    def open(self, file: str | None) -> ic.Graph | ic.Selection:
        """The file's `Graph`, or the `Selection`."""
        if self.is_selection:
            self._refuse("is for a file", *_FOR_FILES)
            if file is not None:
                raise BadParameter(f"give a file, or {_SELECTORS}, but not both")
            return self.select(**self.given())
        if file is None:
            raise BadParameter(f"give a file, or choose Neo4j data with {_SELECTORS}")
        return self.read(file)

    def graph(self, file: str | None) -> ic.Graph:
        """The same, with a selection read into memory."""
        opened = self.open(file)
        return opened if isinstance(opened, ic.Graph) else opened.to_graph()

    def read(self, file: str) -> ic.Graph:
        """The file's graph. Standard error says which format and columns were read."""
        self._refuse(f"needs {_SELECTORS}", *Selecting.__dataclass_fields__)
        graph = ic.read(file, **self.given())
        closing_notes.append(f"Read {file} as {read_as(graph.source)}.")
        return graph

    def on_spark(self, path: str | None, master: str) -> SparkEdges:
        self._refuse("does not work with --spark", *sorted(vars(self).keys() - _FOR_SPARK))
        if path is None or path == "-":
            raise BadParameter("--spark needs the path of Parquet or CSV files")
        edges = ic.on_spark(path, master=master, **self.given())
        closing_notes.append(f"Read {path} as {read_as(edges.source)}.")
        return edges

    def given(self) -> dict[str, Any]:
        """The keywords of `ic.read` that were typed."""
        names = (name for name in vars(self) if name not in Selecting.__dataclass_fields__)
        return {name: getattr(self, name) for name in names if self._is_given(name)}

    def require_unused(self) -> None:
        self._refuse("is for a file or your own Neo4j data", *vars(self))

    def _is_given(self, name: str) -> bool:
        return bool(getattr(self, name) != getattr(Source, name))

    def _refuse(self, why: str, *names: str) -> None:
        for name in filter(self._is_given, names):
            raise BadParameter(f"--{name.replace('_', '-')} {why}")


def graph_line(subject: str, graph: ic.Graph) -> str:
    line = f"{subject}: {graph.vertex_count:,} vertices, {graph.edge_count:,} edges"
    if graph.dropped_loops or graph.dropped_repeats or graph.dropped_one_way:
        line += f"; dropped {graph.dropped_loops:,} loops and {graph.dropped_repeats:,} repeats"
    if graph.dropped_one_way:
        line += f", and {graph.dropped_one_way:,} arcs without an opposite"
    return printable(line)


def show_graph(subject: str, graph: ic.Graph, as_json: bool, **more: Any) -> None:
    result = {**more, **graph.summary(), "source": graph.source}
    print_result(as_json, result, graph_line(subject, graph))
