"""A graph as the objects of NumPy, pandas, SciPy, NetworkX and igraph, with its ids and data."""

from collections.abc import Collection, Iterator
from importlib import import_module
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray
lazy from scipy.sparse import csr_array

from ..core import progress
from ..core.errors import InputError
from ..core.graph import Graph
from ..core.quotient import Edges
from .listing import Listing, edge_values

_KEEPERS = "SciPy, NetworkX and igraph keep them."


def to_numpy(graph: Graph, *, directed: bool | None = None) -> NDArray[Any]:
    """An array with a row of two ids for each edge. A warning counts any vertices left out.

    Args:
        graph: The graph, or a level of a hierarchy.
        directed: Whether to give the kept arcs in place of the edges, as in `write`.

    Example:
        >>> ic.to_numpy(ic.as_graph([(30, 10), (10, 20)])).tolist()
        [[10, 20], [10, 30]]
    """
    listing = Listing(graph, directed)
    edges = _all_edges(listing)
    if warning := listing.lone_warning("An array of edges", _KEEPERS):
        progress.warn(warning)
    return _all_ids(graph).take(np.column_stack(edges[:2]))


def to_pandas(graph: Graph, *, directed: bool | None = None) -> pd.DataFrame:
    """A row for each edge: `source`, `target`, and any `weight` and number of original `edges`.

    `vertex_table` has the vertices' data. A warning counts any vertices left out.

    Args:
        graph: The graph, or a level of a hierarchy.
        directed: Whether to give the kept arcs in place of the edges, as in `write`.

    Example:
        >>> ic.to_pandas(ic.Graph.from_edges(2, [0, 1], [1, 0], weights=[2, 3]))
           source  target  weight
        0       0       1     5.0
    """

    listing = Listing(graph, directed)
    edges, ids = _all_edges(listing), _all_ids(graph)
    if warning := listing.lone_warning("A table of edges", _KEEPERS):
        progress.warn(warning)
    values = {name: column.to_pandas() for name, column in edge_values(edges).items()}
    return pd.DataFrame({"source": ids[edges.sources], "target": ids[edges.targets], **values})


def to_scipy(
    graph: Graph,
    *,
    values: Literal["weight", "edges"] | None = "weight",
    directed: bool | None = None,
) -> csr_array[Any]:
    """The adjacency matrix. Row i is the vertex `graph.ids[i]`, and row i of `vertex_table`.

    Args:
        graph: The graph, or a level of a hierarchy.
        values: What an entry holds: the edge's "weight", the number of original "edges" beneath
            it, or for None a 1. An edge without a weight weighs 1.
        directed: Whether to give the kept arcs, with repeats added up, as in `write`. Otherwise
            the matrix is symmetric.

    Example:
        >>> ic.to_scipy(ic.Graph.from_edges(2, [0], [1], weights=[2.5])).toarray().tolist()
        [[0.0, 2.5], [2.5, 0.0]]
    """
    if values not in ("weight", "edges", None):
        raise InputError(f'There are no values {values!r}. Choose "weight", "edges" or None.')
    listing = Listing(graph, directed)
    shape = graph.vertex_count, graph.vertex_count
    if not (listing.directed or listing.has_weights or listing.has_counts):
        small = len(graph.indices) < 2**31  # SciPy's graph routines want 32-bit indices
        indptr: Any = graph.indptr.astype(np.int32 if small else np.int64)
        return csr_array((np.ones(indptr[-1], np.int64), graph.indices.copy(), indptr), shape)
    rows, columns, weights, counts = _all_edges(listing)
    data: NDArray[Any] = np.ones(len(rows), np.int64) if counts is None or not values else counts
    if values == "weight" and weights is not None:
        data = np.nan_to_num(weights, nan=1)
    if not listing.directed:  # the lower half first, which leaves the rows sorted
        rows, columns, data = np.append(columns, rows), np.append(rows, columns), np.tile(data, 2)
    matrix = csr_array((data, (rows, columns)), shape)
    return matrix if values else matrix.sign()


def to_networkx(graph: Graph, *, directed: bool | None = None) -> Any:
    """A NetworkX graph whose nodes are the ids, with the data of `vertex_table` and `to_pandas`.

    Args:
        graph: The graph, or a level of a hierarchy.
        directed: Whether to give the kept arcs, as in `write`: a `DiGraph`, or where some arcs
            repeat a `MultiDiGraph`.

    Example:
        >>> level = ic.hierarchy([(1, 2), (2, 3), (1, 3)]).graph_at(1)
        >>> ic.to_networkx(level).nodes[1]
        {'level': 1, 'size': 3, 'vertices': 3}
    """
    networkx, listing = _optional("networkx"), Listing(graph, directed)
    edges, ids = _all_edges(listing), _all_ids(graph).tolist()
    network = networkx.Graph()
    if listing.directed:
        pairs = edges.sources.astype(np.int64) << 32 | edges.targets
        repeats = len(np.unique(pairs)) < len(pairs)
        network = networkx.MultiDiGraph() if repeats else networkx.DiGraph()
    network.add_nodes_from(zip(ids, _records(_vertex_lists(listing), len(ids)), strict=True))
    ends = (map(ids.__getitem__, end.tolist()) for end in edges[:2])
    data = _records(_edge_lists(edges), len(edges.sources))
    network.add_edges_from(zip(*ends, data, strict=True))
    return network


def to_igraph(graph: Graph, *, directed: bool | None = None) -> Any:
    """An `igraph.Graph` with the ids as `name`, and the data of `vertex_table` and `to_pandas`.

    Args:
        graph: The graph, or a level of a hierarchy.
        directed: Whether to give the kept arcs in place of the edges, as in `write`.

    Example:
        >>> network = ic.to_igraph(ic.Graph.from_edges(2, [0], [1], weights=[2.5]))
        >>> network.vs["name"], network.es["weight"]
        ([0, 1], [2.5])
    """
    igraph, listing = _optional("igraph"), Listing(graph, directed)
    edges = _all_edges(listing)
    return igraph.Graph(
        graph.vertex_count,
        np.column_stack(edges[:2]),
        directed=listing.directed,
        vertex_attrs={"name": _all_ids(graph).tolist(), **_vertex_lists(listing, ["name"])},
        edge_attrs=_edge_lists(edges),
    )


def _all_edges(listing: Listing) -> Edges:
    return Edges.joined(listing.edges())


def _all_ids(graph: Graph) -> NDArray[Any]:
    return graph.ids_of(np.arange(graph.vertex_count))


def _vertex_lists(listing: Listing, reserved: Collection[str] = ()) -> dict[str, list[Any]]:
    lists: dict[str, list[Any]] = {}
    for _, table in listing.vertex_tables(reserved):
        for name, values in table.to_pydict().items():
            lists.setdefault(name, []).extend(values)
    return lists


def _edge_lists(edges: Edges) -> dict[str, list[Any]]:
    return {name: column.to_pylist() for name, column in edge_values(edges).items()}


def _records(lists: dict[str, list[Any]], count: int) -> Iterator[dict[str, Any]]:
    """A dict for each row, without its missing values."""
    for row in range(count):
        yield {name: values[row] for name, values in lists.items() if values[row] is not None}


def _optional(package: str) -> Any:
    try:
        return import_module(package)
    except ImportError:
        raise InputError(f"{package} is not installed. Run `pip install {package}`.") from None
