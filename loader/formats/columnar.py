"""Typed columns of ids: a Parquet file's, a DataFrame's or an array's."""

import pyarrow as pa
import pyarrow.compute as pc

from ...core.errors import InputError
from ...core.ids import number_vertices
from ...core.limits import require_room
from .arcs import Arcs, Options, require_utf8
from .columns import choose
from .content import Content, require_bytes, shown

UNDIRECTED = {b"isoclique": b"undirected"}
_DICTIONARY_BYTES = 2**24
_EXACT_FLOATS = {16: 2**11, 32: 2**24, 64: 2**53}


def read_parquet(content: Content, options: Options) -> Arcs:
    from pyarrow import parquet

    try:
        stored = pa.BufferReader(pa.py_buffer(content.data))
        file = parquet.ParquetFile(stored)
        names, metadata = file.schema_arrow.names, file.metadata
        wanted = [names[place] for place in choose(names, options.columns, content.name)]
        require_room(0, metadata.num_rows, content.name)
        groups = [metadata.row_group(group) for group in range(metadata.num_row_groups)]
        parts = [group.column(place) for group in groups for place in range(group.num_columns)]
        size = sum(part.total_uncompressed_size for part in parts if part.path_in_schema in wanted)
        require_bytes(size, content.name)
        if size < _DICTIONARY_BYTES + 8 * metadata.num_rows:  # spelled out, it may be any size
            file = parquet.ParquetFile(stored, read_dictionary=wanted)
        table = file.read(wanted)
        table.validate(full=True)
        arcs = arcs_of(table[wanted[0]], table[wanted[1]], content.name)
    except InputError:
        raise
    except (pa.ArrowException, OSError, ValueError, KeyError) as error:
        raise InputError(
            f"{content.name} cannot be read as Parquet: {shown(str(error))}. Fetch the whole file."
        ) from None
    require_utf8(arcs.ids, content)
    undirected = UNDIRECTED.items() <= (table.schema.metadata or {}).items()
    return Arcs(arcs.ids, arcs.sources, arcs.targets, undirected)


def arcs_of(sources: pa.ChunkedArray, targets: pa.ChunkedArray, name: str) -> Arcs:
    columns = [_as_ids(column, name) for column in (sources, targets)]
    if columns[0].type != columns[1].type:
        both_integers = all(pa.types.is_integer(column.type) for column in columns)
        shared = pa.int64() if both_integers else pa.large_string()
        columns = [column.cast(shared) for column in columns]
    ids, (first, second) = number_vertices(*columns)
    return Arcs(ids, first, second)


def _as_ids(column: pa.ChunkedArray, name: str) -> pa.ChunkedArray:
    if pa.types.is_dictionary(column.type):
        words = column.type.value_type
        if words in (pa.string(), pa.large_string(), pa.binary(), pa.large_binary()):
            lengths = (
                pc.binary_length(part.dictionary).take(part.indices) for part in column.chunks
            )
            require_bytes(sum(pc.sum(part).as_py() or 0 for part in lengths), name)
            words = pa.large_string()
        column = pa.chunked_array(
            [part.dictionary.cast(words).take(part.indices) for part in column.chunks], words
        )
    kind = column.type
    if column.null_count or pa.types.is_floating(kind):
        missing = pc.indices_nonzero(pc.is_null(column, nan_is_null=True))
        if len(missing):
            row = missing[0].as_py() + 1
            raise InputError(f"{name}, row {row}: an id is missing. Fill it in, or drop the row.")
    if kind in (pa.int32(), pa.int64(), pa.string(), pa.large_string()):
        return column
    try:
        if pa.types.is_floating(kind):
            if (pc.max(pc.abs(column)).as_py() or 0) >= _EXACT_FLOATS[kind.bit_width]:
                raise pa.ArrowInvalid("rounded")
            return column.cast(pa.int64())
        fits = pa.types.is_integer(kind) and (pc.max(column).as_py() or 0) < 2**63
        return column.cast(pa.int64() if fits else pa.large_string())
    except pa.ArrowException:
        raise InputError(
            f"{name} has {shown(str(kind))} values that are no exact ids. "
            "Store ids as integers or text, or choose other columns."
        ) from None
