"""Columns of cells as text, as numbers, and as the types that they spell."""

import re
import uuid
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ....core.compiled import Floats

INTEGER = re.compile(r"[-+]?[0-9]+")
NUMBER = re.compile(r"[-+]?(?:[0-9]++[.,]?[0-9]*+|\.[0-9]++)(?:[eE][-+]?[0-9]++)?")
"""With a decimal point or a decimal comma."""
DATE_OR_TIME = re.compile(
    r"(?:(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?/\d\d?/\d\d)(?:[T ]|$))?"
    r"(?:\d\d?:\d\d(?::\d\d(?:\.\d+)?)? ?(?:[AP]M|Z|UTC|[-+][\d:]+)?)?"
)
MISSING = ["", "na", "n/a", "nan", "null", "none", "<na>", "\\n", "-", "?"]
"""How programs spell an empty cell, in lower case."""

_FLOAT = r"^[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?$"
_TYPES = {  # 007 is a code, and a float would round a long number
    r"^(?:0|-?[1-9][0-9]{0,17})$": pa.int64(),
    r"^-?(?:0|[1-9][0-9]{0,14})(?:\.[0-9]+)?(?:[eE][-+]?[0-9]{1,2})?$": pa.float64(),
    r"(?i)^(?:true|false)$": pa.bool_(),
}


def are(pattern: re.Pattern[str], cells: Sequence[str]) -> bool:
    return all(map(pattern.fullmatch, cells))


def all_match(texts: Any, pattern: str) -> bool:
    return bool(pc.all(pc.match_substring_regex(texts, pattern), min_count=0).as_py())


def any_match(texts: Any, pattern: str) -> bool:
    return bool(pc.any(pc.match_substring_regex(texts, pattern)).as_py())


def is_text(kind: pa.DataType) -> bool:
    kind = kind.value_type if pa.types.is_dictionary(kind) else kind
    return kind in (pa.string(), pa.large_string(), pa.string_view())


def narrowed(texts: pa.Array) -> pa.Array:
    """Natural numbers as integers, unless that would lose a spelling such as 007."""
    if texts.null_count or not len(texts) or not texts[0].as_buffer().to_pybytes().isdigit():
        return texts
    _, offsets, letters = texts.buffers()
    starts = np.frombuffer(offsets, np.int32, len(texts) + 1)
    lengths = np.diff(starts)
    openings = np.frombuffer(letters, np.uint8).take(starts[:-1], mode="clip")
    if np.any((openings < ord("1")) & (lengths > 1)):
        return texts
    try:
        return texts.cast(pa.int32() if lengths.max() < 10 else pa.int64())
    except pa.ArrowInvalid:
        return texts


def of_one_type(chunks: Sequence[pa.Array]) -> pa.ChunkedArray:
    """Integers and text end to end, as the narrowest type that holds them all."""
    kinds = {chunk.type for chunk in chunks if len(chunk)} or {pa.int32()}
    if len(kinds) > 1:
        kinds = {pa.int64() if all(map(pa.types.is_integer, kinds)) else pa.large_string()}
    kind = kinds.pop()
    return pa.chunked_array([chunk.cast(kind) for chunk in chunks], kind)


def floats(texts: Any) -> Floats:
    """NaN for whatever is no number."""
    try:
        values = texts.cast(pa.float64(), safe=False)
    except pa.ArrowInvalid:
        values = pc.if_else(pc.match_substring_regex(texts, _FLOAT), texts, None).cast(pa.float64())
    return np.asarray(values, np.float64)


def as_text(column: Any) -> Any:
    """Any column as text. Sixteen bytes are a UUID."""
    if getattr(column.type, "storage_type", column.type) == pa.binary(16):
        codes = pa.chunked_array(column.cast(pa.binary(16))).combine_chunks().dictionary_encode()
        spelled = [str(uuid.UUID(bytes=value)) for value in codes.dictionary.to_pylist()]
        return pa.chunked_array([pa.array(spelled, pa.large_string()).take(codes.indices)])
    try:
        return column.cast(pa.large_string())
    except pa.ArrowException:
        return pa.chunked_array([spelled_out(column.to_pylist())])


def spelled_out(values: Sequence[Any]) -> pa.Array:
    """Python values as text, with None as null."""
    texts = [
        None if value is None else str(value).encode(errors="backslashreplace") for value in values
    ]
    return pa.array(texts, pa.large_string())


def comparable(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """The filled cells as integers or as text, so that 7 meets 7.0."""
    column = column.drop_null()
    if pa.types.is_floating(column.type):
        column = column.filter(pc.equal(pc.floor(column.cast(pa.float64())), column))
        return column.cast(pa.int64(), safe=False)
    if pa.types.is_signed_integer(column.type):
        return column
    texts = as_text(column)
    texts = texts.filter(pc.not_equal(texts, ""))
    if len(texts) and all(all_match(part, _FLOAT) for part in (texts[:64], texts)):
        return comparable(texts.cast(pa.float64()))
    return texts


def typed(column: Any) -> Any:
    """Text as integers, floats or flags if all its filled cells spell them."""
    if not is_text(column.type):
        return column
    texts = as_text(column)
    known = pc.if_else(pc.is_in(pc.ascii_lower(texts), pa.array(["", "na", "nan"])), None, texts)
    for pattern, kind in _TYPES.items():
        if known.null_count < len(known) and all_match(known, pattern):
            return known.cast(kind)
    return pc.if_else(pc.equal(texts, ""), None, texts)


def from_python(values: Sequence[Any]) -> pa.Array:
    """Numbers, flags and text keep their type. Anything else, and a mixture, becomes text."""
    try:
        column = pa.array(values, from_pandas=True)
    except pa.ArrowException, OverflowError, UnicodeError, TypeError:
        return spelled_out(values)
    return (
        column
        if pa.types.is_primitive(column.type) or is_text(column.type)
        else spelled_out(values)
    )
