"""Read a graph from a file."""

import gzip
import hashlib
import os
from collections.abc import Sequence
from pathlib import Path

import pyarrow as pa

from ..core.errors import InputError
from ..core.graph import Graph
from ..core.ids import number_vertices


def read(
    path: str | os.PathLike[str],
    *,
    format: str | None = None,
    columns: Sequence[str | int] | None = None,
    header: bool | None = None,
    encoding: str | None = None,
    delimiter: str | None = None,
    mutual: bool = False,
) -> Graph:
    """Read a plain or gzipped edge list."""
    file = Path(path)
    if format not in (None, "edgelist") or columns is not None or header:
        raise InputError("Only edge lists without a header are read. Leave out the options.")
    try:
        stored = file.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {file}: {error.strerror}. Check the path.") from None
    text = (gzip.decompress(stored) if file.suffix == ".gz" else stored).decode(
        encoding or "utf-8-sig"
    )
    rows = [line.split(delimiter) for line in text.splitlines() if line and line[0] not in "#%"]
    ids, ends = number_vertices(*(pa.array([row[side] for row in rows]) for side in (0, 1)))
    source = {"file": file.name, "sha256": hashlib.sha256(stored).hexdigest(), "format": "edgelist"}
    return Graph.from_edges(ids, *ends, mutual=mutual, source=source)
