"""The largest connected component of sorted rows."""

import numpy as np
lazy from scipy.sparse import csr_array
lazy from scipy.sparse.csgraph import connected_components

from .compiled import Flags, Int32s, Int64s
from .errors import LimitError


def in_largest_component(indptr: Int64s, indices: Int32s) -> Flags:
    """Which vertices are in it. Of equally large ones it is that with the first vertex."""
    if len(indices) >= 2**31:
        raise LimitError(f"Components take under {2**30:,} edges. Leave out --largest-component.")
    ones, count = np.broadcast_to(1.0, len(indices)), len(indptr) - 1
    rows = csr_array((ones, indices, indptr.astype(np.int32)), (count, count))
    # In symmetric rows the strong components are the components, and need no transposed copy.
    labels = connected_components(rows, connection="strong")[1]
    return np.asarray(labels == labels[np.bincount(labels)[labels].argmax()] if count else labels)
