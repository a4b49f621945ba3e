"""From a weight for each listed arc to a weight for each edge."""

import numpy as np
from numpy.typing import ArrayLike

from .compiled import Floats, Int32s, Int64s
from .csr import NO_EDGE, edge_numbers
from .errors import InputError
from .limits import require_room

_BYTES_PER_ARC = 48  # while the weights are summed


def checked_weights(weights: ArrayLike, arc_count: int) -> Floats | None:
    """One number per arc, with NaN for none; or None if no arc has a weight."""
    try:
        checked = np.asarray(weights, np.float64)
    except TypeError, ValueError:
        raise InputError("A weight is not a number. Give numbers, with NaN for none.") from None
    if checked.shape != (arc_count,):
        raise InputError(f"There are {arc_count:,} arcs. Give one weight for each.")
    if np.isinf(checked).any():
        raise InputError("A weight is infinite, so sums would mean nothing. Give finite weights.")
    return None if np.isnan(checked).all() else checked


def edge_weights(
    indptr: Int64s, indices: Int32s, sources: Int32s, targets: Int32s, weights: Floats
) -> Floats:
    """Each edge's sum of the weights on its arcs, or 1 where none of them has one."""
    edge_count = len(indices) // 2
    require_room(0, len(sources), "The weighted graph", _BYTES_PER_ARC)
    edges = edge_numbers(indptr, indices, sources, targets)
    counted = (edges != NO_EDGE) & ~np.isnan(weights)
    edges, weights = edges[counted], weights[counted]
    terms = np.bincount(edges, minlength=edge_count)
    # A sum of three or more depends on their order, which must not be the order of a file's rows.
    several = np.flatnonzero((terms > 2)[edges])
    by_value = several[np.argsort(weights[several])]
    edges[several], weights[several] = edges[by_value], weights[by_value]
    return np.where(terms > 0, np.bincount(edges, weights, minlength=edge_count), 1.0)
