"""Write a level, or a table of the cliques, to a file."""

from os import PathLike

from isoclique.core.errors import InputError
from isoclique.core.forest import Forest
from isoclique.core.graph import Graph
from isoclique.core.hierarchy import Hierarchy
from isoclique.loader.tables import clique_table, membership_table
from isoclique.loader.write import write, write_table

_TABLES = {"cliques": clique_table, "membership": membership_table}


def export(
    hierarchy: Hierarchy,
    path: str | PathLike[str],
    *,
    level: int | None = None,
    table: str | None = None,
    format: str | None = None,
) -> None:
    """Write a level (by default the last), or the "cliques" or "membership" `table` up to it."""
    level = hierarchy.depth if level is None else level
    hierarchy.require_level(level)
    if table is None:
        write(hierarchy.graph_at(level), path, format=format)
    elif format:
        raise InputError("A table's format follows the file's suffix. Leave out --format.")
    else:
        _write_forest(hierarchy.graph, hierarchy.forest.up_to(level), path, table)


def export_planted(graph: Graph, path: str | PathLike[str], *, table: str = "membership") -> None:
    """Write the trees that `expand` planted, as ground truth for community detection."""
    if graph.planted is None:
        raise InputError("Only an expanded graph has planted cliques. Expand it first, with --mu.")
    _write_forest(graph, graph.planted, path, table)


def _write_forest(graph: Graph, forest: Forest, path: str | PathLike[str], table: str) -> None:
    if table not in _TABLES:
        raise InputError(f"There is no table {table!r}. Choose {' or '.join(_TABLES)}.")
    write_table(_TABLES[table](graph, forest), path)
