"""Arrays of numbers, in memory or as NumPy and SciPy save them. Nothing is unpickled."""

import io
from collections.abc import Mapping
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
lazy from scipy import sparse

from ...core.errors import InputError
from .arcs import Arcs, no_arcs
from .content import Content, shown, unless_damaged
from .matrix import SMALLEST, WIDE, from_dense, from_sparse
from .options import Options
from .tabular.columnar import arcs_of
from .tabular.ends import ends_of
from .tabular.table import arrow_table

_USUAL_NAMES = ("a", "adj", "adjacency", "network", "graph", "edges", "edge_index", "edgelist")


def from_array(
    array: NDArray[Any], name: str, options: Options, is_file: bool, first_id: int = 0
) -> Arcs:
    """A matrix, a row per edge, a column per edge, or records."""
    if array.size == 0:
        return no_arcs()
    if array.dtype.names is None and array.ndim != 2:
        raise InputError(f"{name} has the shape {array.shape}. Give a matrix, or a row per edge.")
    if (
        array.dtype.kind in "biufc"
        and options.columns is None
        and ((arcs := _as_matrix(array, name, options, first_id)) is not None)
    ):
        return arcs
    if (
        array.dtype.names is None
        and options.columns is None
        and len(array) == 2
        and array.shape[1] > 3
    ):
        array = array.T  # PyTorch Geometric's edge_index
    names = array.dtype.names or [""] * array.shape[1]
    columns = [array[field].ravel() for field in names] if array.dtype.names else list(array.T)
    return _from_columns(dict(enumerate(columns)), list(names), name, options, is_file)


def _as_matrix(array: NDArray[Any], name: str, options: Options, first_id: int) -> Arcs | None:
    height, width = array.shape
    is_binary = array.dtype.kind == "b" or 0 <= abs(array[:1000]).max() <= 1
    if options.format != "matrix" and (
        min(height, width) < SMALLEST or not (is_binary or height == width or width >= WIDE)
    ):
        return None
    matrix = from_dense(name, array, first_id=first_id)
    is_meant = options.format == "matrix" or (
        width >= WIDE and (matrix.is_square or options.two_mode)
    )
    if is_meant or matrix.is_evident():
        return matrix.arcs(options.two_mode)
    return None


def _from_columns(
    columns: Mapping[Any, NDArray[Any]],
    headings: list[str],
    name: str,
    options: Options,
    is_file: bool,
) -> Arcs:
    try:
        native = [
            column.astype(column.dtype.newbyteorder("="), copy=False) for column in columns.values()
        ]
        table = arrow_table(pa.table(native, headings), name, is_file)
    except pa.ArrowException, UnicodeError:
        raise InputError(f"{name} holds values that are no ids. Give integers or text.") from None
    return arcs_of(table, ends_of(table, options), options)


def read_npy(content: Content, options: Options) -> Arcs:
    with unless_damaged(content.name, "read as a NumPy array"):
        array = np.load(io.BytesIO(content.data), allow_pickle=False)
    return from_array(array, content.name, options, is_file=True)


def read_npz(content: Content, options: Options) -> Arcs:
    with unless_damaged(content.name, "read as NumPy arrays"):
        arrays = np.load(io.BytesIO(content.data), allow_pickle=False)
        if {"format", "shape", "data"} <= {*arrays}:
            found: dict[str, Any] = {"": sparse.load_npz(io.BytesIO(content.data))}
        elif "adj_indptr" in arrays:  # as benchmarks of graph neural networks have it
            parts = tuple(arrays[f"adj_{part}"] for part in ("data", "indices", "indptr"))
            found = {"": sparse.csr_array(parts, tuple(arrays["adj_shape"]))}
        else:
            found = dict(arrays)
    if len(found) > 1 and all(array.ndim == 1 for array in found.values()):
        return _from_columns(found, list(found), content.name, options, is_file=True)
    return from_variables(found, content, options, 0)


def from_variables(
    variables: Mapping[str, Any], content: Content, options: Options, first_id: int
) -> Arcs:
    """The one array that could be a graph."""
    found = {
        n: v for n, v in variables.items() if getattr(v, "ndim", 0) == 2 and v.dtype.kind != "O"
    }
    usual = [name for name in found if name.casefold() in _USUAL_NAMES]
    square = [name for name, value in found.items() if value.shape[0] == value.shape[1]]
    if len(names := usual or square or list(found)) != 1:
        some = "".join(f", {shown(name)}" for name in names[:3])
        raise InputError(
            f"{content.name} holds {len(names)} matrices{some}. Save the graph's alone."
        )
    if isinstance(array := found[names[0]], np.ndarray):
        arcs = from_array(array, content.name, options, True, first_id)
    else:
        with unless_damaged(content.name, "read as a sparse matrix"):
            if hasattr(array, "check_format"):  # SciPy's own loops trust the indices
                array.check_format(full_check=True)
            matrix = from_sparse(content.name, array, first_id=first_id)
        arcs = matrix.arcs(options.two_mode or not matrix.is_square)
    return arcs.saying({"member": names[0]} if len(found) > 1 else {})
