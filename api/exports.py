"""Write a level, or a table of its vertices or of the cliques, to a file."""

from dataclasses import fields
from os import PathLike
from typing import Any, Literal, get_args

from isoclique.core import hierarchy as core_hierarchy
from isoclique.core import progress
from isoclique.core.definition import Definition
from isoclique.core.errors import InputError
from isoclique.core.graph import Graph
from isoclique.core.hierarchy import Hierarchy
from isoclique.core.quotient import Quotient
from isoclique.loader.files import FilePath, require_distinct, require_not_source
from isoclique.loader.formats.catalogue import FORMATS
from isoclique.loader.listing import Listing
from isoclique.loader.objects import GraphLike, as_graph
from isoclique.loader.read import read
from isoclique.loader.tables import clique_table, membership_table
from isoclique.loader.write import (
    GRAPH_FORMATS,
    TABLE_FORMATS,
    format_for,
    write_listing,
    write_table,
    write_vertex_table,
)
from isoclique.stored import StoredGraph

Table = Literal["vertices", "cliques", "membership"]
_FOREST_TABLES = {"cliques": clique_table, "membership": membership_table}


def export(
    hierarchy: Hierarchy | StoredGraph | GraphLike,
    path: FilePath,
    *,
    level: int | None = None,
    table: Table | None = None,
    format: str | None = None,
    directed: bool | None = None,
    force: bool = False,
    **options: Any,
) -> None:
    """Write one level of a graph's contraction, or a table about it. This needs no server.

    A contracted level carries each edge's `weight` and number of original `edges`, and each
    vertex's `level`, `size`, `vertices` and attributes.

    Args:
        hierarchy: A `Hierarchy` or a `StoredGraph`; or a file or any other graph, which is
            contracted first.
        path: The file to write, as for `write`.
        level: The level, where 0 is the input. By default the last, or the current one.
        table: In place of the graph, the level's "vertices", or the "cliques" or "membership" up
            to it.
        format: The graph's format, whatever the suffix.
        directed: Whether level 0 is written with its directions, as in `write`.
        force: Whether a file that the graph is read from may be replaced.
        **options: For a graph that is yet to be contracted, the fields of `Definition`, and the
            options of `read` with `input_format` for its `format`.

    Example:
        >>> edges = [(1, 2), (2, 3), (1, 3), (4, 5), (5, 6), (4, 6), (1, 4), (2, 5)]
        >>> ic.export(edges, "level.csv", level=1, min_size=3)
        >>> print(open("level.csv").read())
        source,target,weight,edges
        1,4,2,2
    """
    require_destination(path, table, format)
    require_distinct([path], [hierarchy, options.get("nodes")], force=force)
    if not isinstance(hierarchy, Hierarchy | StoredGraph):
        hierarchy = _contracted(hierarchy, level, bool(directed), options)
    elif options:
        raise InputError(
            f"The graph is stored or contracted already, so it takes no {', '.join(options)}. "
            "Leave that out, or contract it anew."
        )
    elif isinstance(hierarchy, StoredGraph):
        hierarchy = hierarchy.hierarchy()
    graph, forest = hierarchy.graph, hierarchy.forest
    require_not_source(path, graph, force=force)
    level = hierarchy.depth if level is None else level
    hierarchy.require_level(level)
    if table in _FOREST_TABLES:
        write_table(_FOREST_TABLES[table](graph, forest.up_to(level)), path)
        return
    if level and graph.arcs is not None and (directed or graph.source.get("directed")):
        progress.note(f"Level {level} is contracted, and so undirected. Level 0 has directions.")
        directed = None
    listing = Listing(Quotient(graph, forest, level) if level else graph, directed)
    if table == "vertices":
        write_vertex_table(listing, path)
    else:
        write_listing(listing, path, format)


def export_planted(
    graph: Graph,
    path: FilePath,
    *,
    table: Literal["cliques", "membership"] = "membership",
    force: bool = False,
) -> None:
    """Write the cliques that `expand` planted, as ground truth for community detection.

    Args:
        graph: What `expand` gave.
        path: A CSV, TSV or Parquet file.
        table: "membership" has a row for each vertex, and "cliques" one for each member.
        force: Whether the file that was expanded may be replaced.

    Example:
        >>> graph = ic.expand(ic.barabasi_albert(50, 3, seed=1), 0.5, seed=1)
        >>> ic.export_planted(graph, "planted.csv")
        >>> open("planted.csv").readline().split(",")[:2]
        ['"vertex"', '"level_1"']
    """
    if graph.planted is None:
        raise InputError("Only an expanded graph has planted cliques. Expand it first, with --mu.")
    if table not in _FOREST_TABLES:
        raise InputError(f"There is no table {table!r}. Choose {' or '.join(_FOREST_TABLES)}.")
    require_not_source(path, graph, force=force)
    write_table(_FOREST_TABLES[table](graph, graph.planted), path)


def require_destination(
    path: FilePath, table: str | None = None, format: str | None = None
) -> None:
    """Refuse, before any work, what `export` could not write at the end of it."""
    if table not in (None, *get_args(Table)):
        raise InputError(f"There is no table {table!r}. Choose {', '.join(get_args(Table))}.")
    if table and format:
        raise InputError("A table's format follows the file's suffix. Leave out --format.")
    if format in FORMATS.keys() - GRAPH_FORMATS:
        raise InputError(
            f"The {format} format is read, but not written. If it is the input's, give "
            f"--input-format {format}. Else choose one of {', '.join(GRAPH_FORMATS)}."
        )
    format_for(path, format, TABLE_FORMATS if table else GRAPH_FORMATS)


def _contracted(
    given: GraphLike, levels: int | None, directed: bool, options: dict[str, Any]
) -> Hierarchy:
    isolation = {f.name: options.pop(f.name) for f in fields(Definition) if f.name in options}
    definition = Definition(**isolation)
    if directed and not isinstance(given, Graph):
        options["directed"] = True
    if isinstance(given, str | PathLike):
        graph = read(given, format=options.pop("input_format", None), **options)
    else:
        graph = as_graph(given, **options)
    return core_hierarchy.hierarchy(graph, definition, levels=levels)
