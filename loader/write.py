"""Write graphs and tables. A file appears whole or not at all."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import IO

import pandas as pd
import pyarrow as pa

from ..core import progress
from ..core.errors import InputError
from ..core.graph import Graph
from .files import FilePath, require_folder, require_not_source
from .formats.catalogue import FORMATS, format_named
from .formats.output import output, unpacked_name
from .formats.to_markup import write_gexf, write_graphml
from .formats.to_rows import write_edge_list, write_edges, write_tables, write_vertices
from .listing import Listing

TABLE_FORMATS = ["csv", "tsv", "parquet"]
_EDGES_ONLY: dict[str, Callable[[Listing, IO[bytes]], None]] = {
    "edgelist": write_edge_list,
    **{format: partial(write_edges, format=format) for format in TABLE_FORMATS},
}
_WRITERS = _EDGES_ONLY | {"graphml": write_graphml, "gexf": write_gexf}
GRAPH_FORMATS = list(_WRITERS)
# A file with such a suffix would not hold what its name promises.
_PROMISING = {
    *FORMATS,
    *(suffix.lstrip(".") for format in FORMATS.values() for suffix in format.suffixes),
    *("net", "paj", "xml", "xls", "dot", "gv", "gdf", "arrow", "feather", "pkl", "zst", "tar"),
}


def write(
    graph: Graph,
    path: FilePath,
    *,
    format: str | None = None,
    directed: bool | None = None,
    force: bool = False,
) -> None:
    """Write a graph with its weights, and in GraphML and GEXF with its vertices' data too.

    The other formats hold only edges, and a warning counts any vertices that they leave out.

    Args:
        graph: The graph, or a level of a hierarchy.
        path: The file, or "-" for standard output. Its suffix chooses the format, and a further
            .gz, .bz2, .xz or .zip packs it.
        format: "edgelist", "csv", "tsv", "parquet", "graphml" or "gexf", whatever the suffix.
        directed: Whether to write the kept arcs in place of the edges. By default they are
            written if the graph was read with `directed=True`.
        force: Whether the file that the graph was read from may be replaced.

    Example:
        >>> ic.write(ic.Graph.from_edges(3, [0, 1], [1, 2], weights=[0.5, 2]), "path.csv")
        >>> print(open("path.csv").read())
        source,target,weight
        0,1,0.5
        1,2,2
    """
    require_not_source(path, graph, force=force)
    write_listing(Listing(graph, directed), path, format)


def write_listing(listing: Listing, path: FilePath, format: str | None) -> None:
    format = format_for(path, format, GRAPH_FORMATS)
    with progress.task(f"Writing {unpacked_name(path)}"), output(path) as stream:
        _WRITERS[format](listing, stream)
    if format not in _EDGES_ONLY:
        return
    remedy = "GraphML, GEXF and the table of vertices (export --table vertices)"
    if warning := listing.lone_warning(f"The {format} format", f"{remedy} keep them."):
        progress.warn(warning)
    elif listing.has_vertex_data:
        progress.note(f"The {format} format holds only edges. {remedy} hold the vertices' data.")


def write_vertex_table(listing: Listing, path: FilePath) -> None:
    format = format_for(path, None, TABLE_FORMATS)
    with output(path) as stream:
        write_vertices(listing, stream, format)


def write_table(
    table: pd.DataFrame | pa.Table | Iterable[pa.Table],
    path: FilePath,
    *,
    format: str | None = None,
) -> None:
    """Write any table. In CSV and TSV, text that a spreadsheet would run gets an apostrophe first.

    Args:
        table: A DataFrame, an Arrow table, or one or more Arrow tables with the same columns.
        path: The file, or "-" for standard output. Its suffix chooses the format and any packing.
        format: "csv", "tsv" or "parquet", whatever the suffix.

    Example:
        >>> import pandas as pd
        >>> ic.write_table(pd.DataFrame({"name": ["=1+1"], "size": [3]}), "table.csv")
        >>> print(open("table.csv").read())
        "name","size"
        "'=1+1",3
    """
    format = format_for(path, format, TABLE_FORMATS)
    if isinstance(table, pd.DataFrame):
        table = _from_pandas(table)
    with output(path) as stream:
        write_tables([table] if isinstance(table, pa.Table) else table, stream, format)


def format_for(path: FilePath, format: str | None, known: list[str]) -> str:
    """The format that `path` would get, so that a long job can be refused before it starts."""
    require_folder(path)
    if format is not None:
        return format_named(format, known)
    suffix = unpacked_name(path).suffix.lower().lstrip(".")
    if suffix in _PROMISING and suffix not in known:
        raise InputError(f"Cannot write a .{suffix} file. Choose one of {', '.join(known)}.")
    return suffix if suffix in known else known[0]


def _from_pandas(frame: pd.DataFrame) -> pa.Table:
    if any(name is not None for name in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    columns = []
    for _, column in frame.items():
        try:
            columns.append(pa.array(column, from_pandas=True))
        except pa.ArrowException, OverflowError, UnicodeError:  # mixed ids, or a file's name
            columns.append(pa.array(column.map(_printed, na_action="ignore"), from_pandas=True))
    return pa.Table.from_arrays(columns, [str(name) for name in frame.columns])


def _printed(value: object) -> str:
    return str(value).encode(errors="backslashreplace").decode()
