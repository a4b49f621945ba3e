"""Write graphs and tables. A file appears whole or not at all."""

import gzip
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import pyarrow as pa
import pyarrow.compute as pc

from ..core.errors import InputError
from ..core.graph import Graph

if TYPE_CHECKING:
    import pandas as pd


@contextmanager
def whole_file(path: str | os.PathLike[str]) -> Iterator[Path]:
    """A temporary path with the same suffixes, which replaces `path` if the block succeeds."""
    final = Path(os.path.realpath(path))
    draft = final.with_name(f".{secrets.token_hex(4)}.{final.name[-60:]}")
    try:
        yield draft
        draft.replace(final)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Choose another path.") from None
    finally:
        draft.unlink(missing_ok=True)


def write(graph: Graph, path: str | os.PathLike[str], *, format: str | None = None) -> None:
    """Write a plain or gzipped edge list."""
    if format not in (None, "edgelist"):
        raise InputError("Only edge lists are written. Leave out --format.")
    ends = (graph.ids_of(end).tolist() for end in graph.edges())
    text = "".join(f"{a}\t{b}\n" for a, b in zip(*ends, strict=True)).encode()
    with whole_file(path) as draft:
        draft.write_bytes(gzip.compress(text) if draft.suffix == ".gz" else text)


def write_table(table: "pd.DataFrame | pa.Table", path: str | os.PathLike[str]) -> None:
    """Write CSV in which no cell runs as a formula in a spreadsheet."""
    from pyarrow import csv

    if not isinstance(table, pa.Table):
        table = pa.Table.from_pandas(table, preserve_index=False)
    columns = [
        pc.replace_substring_regex(column, r"^(['\s]*[-=+@])", r"'\1")
        if column.type in (pa.string(), pa.large_string())
        else column
        for column in table.columns
    ]
    with whole_file(path) as draft:
        csv.write_csv(pa.table(columns, names=table.column_names), draft)
