"""Between NumPy and Arrow, without copying and without importing pandas."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from .compiled import offsets_of


def arrow(values: NDArray[Any]) -> pa.Array:
    """Numbers as an Arrow array. `pa.array` would import pandas, which takes longer than a run."""
    values = np.ascontiguousarray(values)
    buffers = [None, pa.py_buffer(values)]
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), buffers)


def numbers(values: pa.Array) -> NDArray[Any]:
    """An Arrow array of numbers without nulls as a read-only NumPy view; see `arrow`."""
    if len(values) == 0:
        return np.empty(0, values.type.to_pandas_dtype())
    return np.from_dlpack(values)


def texts(values: Sequence[bytes | None]) -> pa.Array:
    """UTF-8 as an Arrow array of text, unchecked; see `arrow`."""
    filled = [value or b"" for value in values]
    offsets = offsets_of(np.fromiter(map(len, filled), np.int64, len(filled)))
    valid = None
    if None in values:
        valid = pa.py_buffer(np.packbits([v is not None for v in values], bitorder="little"))
    buffers = [valid, pa.py_buffer(offsets), pa.py_buffer(b"".join(filled))]
    return pa.Array.from_buffers(pa.large_string(), len(filled), buffers)
