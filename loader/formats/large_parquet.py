"""Large Parquet files and folders of parts, read from disk straight into rows.

This serves integer ids with nothing else to keep. Whatever it cannot serve, a faulty file
included, it leaves to the reader in parquet.py, which has the messages for it.
"""

import hashlib
import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import pyarrow as pa
from numpy.typing import NDArray
from pyarrow import parquet

from ...core import progress
from ...core.errors import InputError
from ...core.graph import Graph
from ...core.source import GraphSource
from ...core.streaming import graph_from_batches
from ..files import checksum
from .content import path_text
from .options import Options
from .packing import members_of
from .tabular.columnar import UNDIRECTED, weight_column
from .tabular.ends import ends_of
from .tabular.table import FIRST_ROWS, Table, text_rows

FEWEST_ROWS = 2**22
_ROWS_PER_BATCH = 2**19
_SERVED_OPTIONS = {"format", "columns", "mutual", "largest_component"}


def read_large_parquet(path: str | os.PathLike[str], options: Options) -> Graph | None:
    """The graph, with the keys of its `source` that only the file can tell; or None."""
    if options.given().keys() - _SERVED_OPTIONS or options.format not in (None, "parquet"):
        return None
    try:
        return _streamed(Path(path).expanduser(), path_text(path), options)
    except InputError, pa.ArrowException, OSError, UnicodeError, StopIteration:
        return None


def _streamed(path: Path, name: str, options: Options) -> Graph | None:
    parts, nodes = members_of(path, name) if path.is_dir() else ([path], [])
    if nodes or not all(part.is_file() for part in parts):
        return None
    footers = [parquet.read_metadata(part) for part in parts]
    rows = [footer.num_rows for footer in footers]
    schema = footers[0].schema.to_arrow_schema()
    is_alike = all(footer.schema.equals(footers[0].schema) for footer in footers)
    if sum(rows) < FEWEST_ROWS or not is_alike or len({*schema.names}) < len(schema):
        return None
    sample = _sample(parts[rows.index(max(rows))], name, schema)
    ends = ends_of(sample, options)
    are_integers = all(pa.types.is_integer(schema.field(end).type) for end in ends)
    if not are_integers or weight_column(sample, ends, options) is not None:
        return None
    if options.mutual and _says_directions(schema):
        return None
    with progress.task(f"Placing the edges of {name}", 2 * sum(rows)) as advance:
        batches = partial(_batches, parts, [schema.names[end] for end in ends], advance)
        graph = graph_from_batches(batches, sum(rows), mutual=options.mutual, name=name)
    if graph is None or not graph.vertex_count:
        return None
    source: GraphSource = {"format": "parquet", "columns": [sample.title(end) for end in ends]}
    read_from = tuple(part.resolve() for part in parts)
    return replace(graph, source=source | _origin(path, parts), read_from=read_from)


def _says_directions(schema: pa.Schema) -> bool:
    """By our own metadata, or perhaps by Gephi's column."""
    is_ours = UNDIRECTED.items() <= (schema.metadata or {}).items()
    return is_ours or "type" in map(str.casefold, schema.names)


def _sample(part: Path, name: str, schema: pa.Schema) -> Table:
    """The first rows, by which to tell the ends."""

    def load(places: Sequence[int]) -> list[pa.ChunkedArray]:
        if not all(pa.types.is_primitive(schema.field(place).type) for place in places):
            raise InputError("Text of unknown length would have to be compared.")
        wanted = [schema.names[place] for place in places]
        return list(pa.table(next(_read(part, _ROWS_PER_BATCH, wanted))).select(wanted).columns)

    first_rows = text_rows(pa.table(next(_read(part, FIRST_ROWS))))
    return Table(name, schema.names, first_rows, load)


def _batches(
    parts: list[Path], ends: list[str], advance: progress.Advance
) -> Iterator[tuple[NDArray[Any], NDArray[Any]]]:
    for part in parts:
        for batch in _read(part, _ROWS_PER_BATCH, ends):
            sources, targets = (batch[end].cast(pa.int64()).to_numpy() for end in ends)
            yield sources, targets  # a null has raised ArrowInvalid
            advance(len(batch))


def _read(part: Path, rows: int, columns: list[str] | None = None) -> Iterator[pa.RecordBatch]:
    with parquet.ParquetFile(part, buffer_size=2**20, pre_buffer=False) as file:
        yield from file.iter_batches(rows, columns=columns)


def _origin(path: Path, parts: list[Path]) -> GraphSource:
    """What `packing.load` would record."""
    if not path.is_dir():
        return {"sha256": checksum(path)}
    digests = b"".join(bytes.fromhex(checksum(part)) for part in parts)
    origin: GraphSource = {"sha256": hashlib.sha256(digests).hexdigest()}
    if len(parts) > 1:
        return origin | {"parts": len(parts)}
    return origin | {"member": path_text(parts[0].relative_to(path).as_posix())}
