"""Graphs from the objects of pandas, NumPy, SciPy, NetworkX and igraph, with ids kept."""

import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray
lazy import igraph
lazy import networkx
lazy from scipy.sparse import sparray, spmatrix

from ..core.compiled import interruptibly
from ..core.errors import InputError
from ..core.graph import Graph, require_whole
from .assemble import arcs_in, graph_of
from .formats.arcs import Arcs
from .formats.catalogue import require_taken
from .formats.matrix import from_sparse
from .formats.networks import from_igraph, from_networkx
from .formats.numeric import from_array
from .formats.options import Column, NodeTable, Options
from .formats.pairs import from_neighbours, from_pairs, is_collection
from .formats.tabular.columns import Strength, has_pair, named_pairs
from .formats.tabular.frames import from_frame, is_frame, is_instance
from .read import read_with

type GraphLike = (
    Graph
    | str
    | os.PathLike[str]
    | pd.DataFrame
    | pa.Table
    | NDArray[Any]
    | sparray[Any]
    | spmatrix[Any]
    | networkx.Graph
    | igraph.Graph
    | Mapping[Any, Iterable[Any]]
    | Iterable[Iterable[Any]]
)
"""Whatever `as_graph` takes: a graph, a path, a table of edges, a matrix or pairs of ids."""

_MOST_COLUMNS = 100


def as_graph(
    data: GraphLike,
    *,
    columns: Sequence[Column] | None = None,
    weight: Column | None = None,
    nodes: NodeTable | None = None,
    two_mode: bool = False,
    mutual: bool = False,
    directed: bool = False,
    largest_component: bool = False,
) -> Graph:
    """A graph from a Python object, with its ids, weights and vertex attributes.

    Args:
        data: A table of edges (a DataFrame, an Arrow table, a NumPy array or a dict of columns),
            a dense or sparse adjacency matrix, a NetworkX or igraph graph, a dict of neighbours,
            an iterable of pairs, a graph, or the path of a file.
        columns: A table's source and target, by heading or by position from 1.
        weight: The column or edge attribute with the weights, unless it is named `weight`.
        nodes: A table of vertices, as a DataFrame or a file. It gives their labels and
            attributes, and adds those without edges.
        two_mode: Whether a table's two columns, or a matrix's rows and columns, number different
            things, such as users and films. The ids become `left:1` and `right:1`.
        mutual: Whether only a pair of opposite arcs makes an edge.
        directed: Whether to keep the directions too, as `graph.arcs`.
        largest_component: Whether to keep only the largest connected component.

    Example:
        >>> ic.as_graph([("ann", "bo"), ("bo", "cy")])
        <Graph of 3 vertices and 2 edges>
        >>> ic.as_graph({"source": [1, 2], "target": [2, 3], "weight": [0.5, 4]}).weights.tolist()
        [0.5, 4.0]
    """
    options = Options(
        columns=columns,
        weight=weight,
        nodes=nodes,
        two_mode=two_mode,
        mutual=mutual,
        directed=directed,
        largest_component=largest_component,
    )
    if isinstance(data, str | os.PathLike):
        return read_with(data, options)
    graph = _from_graph(data, options) if isinstance(data, Graph) else _from_object(data, options)
    return graph.largest_component() if largest_component else graph


def _from_graph(graph: Graph, options: Options) -> Graph:
    require_whole(graph)
    require_taken(options, (), "This is a graph already")
    if options.nodes is None and not (options.mutual and graph.arcs):
        return graph
    kept = replace(options, directed=options.directed or (bool(graph.arcs) and not options.mutual))
    return graph_of(arcs_in(graph), "The graph", kept, graph.source, graph.read_from)


def _from_object(data: Any, options: Options) -> Graph:
    kind = type(data).__name__
    # Tables are read by long library calls. Other objects may belong to the caller's thread.
    is_table = is_frame(data) or isinstance(data, np.ndarray)
    convert = partial(_arcs_of, data, f"The {kind}", options)
    arcs = interruptibly(convert) if is_table else convert()
    graph = interruptibly(graph_of, arcs, f"The {kind}", options, {"object": kind})
    if options.mutual or np.all(arcs.undirected) or not graph.dropped_repeats:
        return graph
    again = replace(options, mutual=True)
    return replace(graph, as_mutual=partial(graph_of, arcs, f"The {kind}", again, {"object": kind}))


def _arcs_of(data: Any, name: str, options: Options) -> Arcs:
    if isinstance(data, np.ndarray) and data.dtype != object:
        return from_array(np.asarray(data), name, options, is_file=False)
    if any(is_instance(data, "scipy.sparse", kind) for kind in ("sparray", "spmatrix")):
        require_taken(options, ("two_mode",), f"{name} is a matrix")
        return from_sparse(name, data).arcs(options.two_mode)
    for library, convert in (("networkx", from_networkx), ("igraph", from_igraph)):
        if is_instance(data, library, "Graph"):
            require_taken(options, ("weight",), f"{name} is a graph")
            return convert(data, name, options)
    if not is_frame(data):
        data = _tabled(data, name, options)
    if is_frame(data):
        return from_frame(data, name, options)
    return (from_neighbours if isinstance(data, Mapping) else from_pairs)(data, name, options)


def _tabled(data: Any, name: str, options: Options) -> Any:
    """A table for whatever has columns to choose from, and else the pairs or neighbours."""
    if hasattr(data, "__arrow_c_stream__") and hasattr(data, "columns"):  # Polars and others
        return pa.table(data)
    if not is_collection(data):
        raise InputError(f"{name} is no graph. Give a path, a table of edges or a list of pairs.")
    is_asked_for = options.columns is not None or options.two_mode
    try:
        if isinstance(data, Mapping):
            if options.columns or _is_of_columns(data):
                return pd.DataFrame(data)
            if not options.two_mode:
                return data
            data = ((vertex, other) for vertex, others in data.items() for other in others)
        rows = iter(data)
        first = list(islice(rows, 1))
        rows = chain(first, rows)
        return pd.DataFrame(list(rows)) if is_asked_for or any(map(_is_record, first)) else rows
    except (ValueError, TypeError) as error:
        raise InputError(f"{name} is no table: {error}. Give columns of one length.") from None


def _is_of_columns(data: Mapping[Any, Any]) -> bool:
    """`{"source": [...], "target": [...]}`, unless those two are vertices among the lists."""
    names = list(islice(data, _MOST_COLUMNS + 1))
    if len(names) > _MOST_COLUMNS or not all(isinstance(name, str) for name in names):
        return False
    columns = [values for values in data.values() if isinstance(values, Collection)]
    if len(columns) < len(names) or any(isinstance(c, str | set | frozenset) for c in columns):
        return False
    cells = (cell for column in columns for cell in islice(column, 1000) if isinstance(cell, str))
    if not set(names).isdisjoint(cells):
        return False
    is_even = len({len(column) for column in columns}) == 1
    return has_pair(names, Strength.USUAL) or (
        is_even and any(p.qualifier for p in named_pairs(names))
    )


def _is_record(row: Any) -> bool:
    """A dict, a named tuple, or a triple whose third field may be an end as well as its second."""
    is_triple = (
        isinstance(row, tuple | list | np.ndarray) and len(row) == 3 and isinstance(row[2], str)
    )
    return isinstance(row, Mapping) or (hasattr(row, "_fields") and len(row) > 2) or is_triple
