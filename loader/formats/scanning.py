"""Cut rows of text into fields, a block per thread.

Arrow's CSV reader takes neither runs of blanks nor comments between rows, reads 007 as 7, and
cannot name a broken row's line when it uses threads. Every kernel relies on `Content`'s padding.
"""

import re
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numba.cpython.unsafe.numbers import trailing_zeros

from ...core.arrays import arrow
from ...core.compiled import Bytes, Int32s, Int64s, in_threads, inline, kernel, offsets_of
from ...core.intrinsics import word_at
from ...core.limits import require_room
from .content import Content, shown

BLANKS = -1
"""The delimiter that stands for any run of spaces and tabs."""
ANY_WIDTH = 2**31
LONGEST_FIELD = 2**20
NO_NUMBER = -1

_BLOCK = 2**20
_EACH_BYTE = 0x0101010101010101
_LINE_END = re.compile(rb"\r\n?|\n|\Z")
_TAB, _FEED, _RETURN, _SPACE, _QUOTE, _HASH, _PERCENT, _BRACE, _ZERO, _NINE = b'\t\n\r "#%{09'
_SHORT, _EMPTY, _LONG, _OPEN_QUOTE, _HUGE, _BINARY = range(1, 7)
_PROBLEMS = {
    _SHORT: "has too few fields. Complete the row, or give --delimiter, --columns or --format.",
    _EMPTY: "has an empty id. Fill it in, or remove the row.",
    _LONG: "has more fields than the first row. Quote ids that hold the delimiter, "
    "or give --columns, --delimiter or --format.",
    _OPEN_QUOTE: "has a quote that does not close at the end of its field. Correct the row.",
    _HUGE: f"has a field longer than {LONGEST_FIELD >> 20} MiB. Check that the file is a graph.",
    _BINARY: "is not text. Check that the file is a whole graph, or give its --encoding.",
}


class Rules(NamedTuple):
    delimiter: int
    source: int
    target: int
    """The two columns, from 0."""
    fewest: int
    most: int
    """How many fields a row may have. Empty ones at its end do not count."""
    spare_weight: bool
    """Whether a third field beyond `most` is welcome if it is a number."""
    tags: bool
    """Whether a line such as `#python #rust` is a row, not a comment."""


class NumberRows(NamedTuple):
    values: Int32s
    """Each field as a natural number, or `NO_NUMBER`. Any spelling of zero is 0."""
    offsets: Int64s
    positions: Int64s
    """Where each row starts in the text."""


def line_end(content: Content, position: int) -> int:
    """Where the line after the one at `position` starts."""
    found = _LINE_END.search(content.data, position)
    return found.end() if found else position


def line_text(content: Content, position: int) -> str:
    return shown(bytes(content.data[position : line_end(content, position)][:400]).rstrip(b"\r\n"))


def id_columns(content: Content, start: int, rules: Rules) -> tuple[Any, Any]:
    """The two columns as chunked Arrow arrays: of integers where that is quick, else of text."""
    cuts = _cuts(content, start, len(content.data))
    parts = _as_integers(content, cuts, rules) or _as_texts(content, cuts, rules)
    require_room(0, sum(len(part[0]) for part in parts), content.name)
    sources, targets = zip(*parts, strict=True)
    return pa.chunked_array(sources), pa.chunked_array(targets)


def number_rows(content: Content, start: int, stop: int, comment: bytes = b"%") -> NumberRows:
    """Every line but the comments, empty ones included, split at blanks."""

    def scan(cut: tuple[int, int]) -> tuple[Int32s, Int32s, Int64s]:
        room = cut[1] - cut[0] + 1
        values, widths = np.empty(room, np.int32), np.empty(room, np.int32)
        positions = np.empty(room, np.int64)
        count, rows = _scan_numbers(content.padded, *cut, comment[0], values, widths, positions)
        return values[:count].copy(), widths[:rows].copy(), positions[:rows].copy()

    parts = zip(*in_threads(scan, _cuts(content, start, stop)), strict=True)
    values, widths, positions = map(np.concatenate, parts)
    return NumberRows(values, offsets_of(widths), positions)


def _cuts(content: Content, start: int, stop: int) -> list[tuple[int, int]]:
    starts = [start]
    while starts[-1] + _BLOCK < stop and (cut := line_end(content, starts[-1] + _BLOCK)) < stop:
        starts.append(cut)
    return list(pairwise([*starts, stop]))


def _as_integers(content: Content, cuts: list[tuple[int, int]], rules: Rules) -> list[Any] | None:
    if (rules.source, rules.target) != (0, 1) or rules.tags or rules.fewest > 2:
        return None
    given_up: list[bool] = []
    most = max(rules.most, 3 * rules.spare_weight)

    def scan(cut: tuple[int, int]) -> list[pa.Array]:
        ends = [np.empty((cut[1] - cut[0]) // 4 + 1, np.int32) for _ in range(2)]
        rows = -1 if given_up else _scan_pairs(content.padded, *cut, rules.delimiter, most, *ends)
        if rows < 0:
            given_up.append(True)
            return []
        return [arrow(end[:rows]) for end in ends]

    parts = in_threads(scan, cuts)
    return None if given_up else parts


def _as_texts(content: Content, cuts: list[tuple[int, int]], rules: Rules) -> list[Any]:
    def scan(cut: tuple[int, int]) -> tuple[list[pa.Array], int, int]:
        size = max(cut[1] - cut[0], 0)
        letters = np.empty((2, min(size, _BLOCK * 2) + LONGEST_FIELD + 8), np.uint8)
        offsets = np.empty((2, size // 4 + 3), np.int32)
        offsets[:, 0] = 0
        rows, end, problem = _scan_fields(content.padded, *cut, rules, letters, offsets)
        kept = [
            (offsets[side, : rows + 1], letters[side, : offsets[side, rows] + 8]) for side in (0, 1)
        ]
        buffers = [[None, *(pa.py_buffer(part.copy()) for part in side)] for side in kept]
        return [pa.Array.from_buffers(pa.string(), rows, side) for side in buffers], end, problem

    parts, position = [], cuts[0][0]
    for (start, stop), scanned in zip(cuts, in_threads(scan, cuts), strict=True):
        # A block that began inside a quoted field is scanned again from the end of that row.
        columns, position, problem = scanned if start == position else scan((position, stop))
        if problem:
            raise content.fault(position, f"{line_text(content, position)} {_PROBLEMS[problem]}")
        parts.append(columns)
    return parts


@inline
def _at(text: Bytes, position: int) -> int:
    return word_at(text, position) & 255  # type: ignore[no-any-return]


@inline
def _ends_line(byte: int) -> bool:
    return (byte == _FEED) | (byte == _RETURN)


@inline
def _is_blank(byte: int) -> bool:
    return (byte == _SPACE) | (byte == _TAB)


@inline
def _is_digit(byte: int) -> bool:
    return bool(np.uint64(byte - _ZERO) < np.uint64(10))


@inline
def _field_end(text: Bytes, at: int, one: int, other: int) -> int:
    """The next delimiter, line end or NUL."""
    while True:
        word = word_at(text, at)
        marked = word ^ one * _EACH_BYTE
        # A byte below a bound borrows in the subtraction, which sets its top bit.
        low = (marked - _EACH_BYTE) & ~marked | (word - (_RETURN + 1) * _EACH_BYTE) & ~word
        low &= _EACH_BYTE << 7
        if low == 0:
            at += 8
            continue
        at += trailing_zeros(low) >> 3
        byte = _at(text, at)
        if (byte == one) | (byte == other) | (byte == 0) | _ends_line(byte):
            return at
        at += 1


@inline
def _leading_number(word: int) -> tuple[int, int]:
    """The value of the digits that open these eight bytes, and how many they are."""
    digits = word ^ _ZERO * _EACH_BYTE
    length = trailing_zeros((digits | digits + 0x76 * _EACH_BYTE) & _EACH_BYTE << 7) >> 3
    value = digits << (64 - 8 * length) % 64 & 0x0F * _EACH_BYTE
    value = (value * 10 + (value >> 8)) & 0x00FF00FF00FF00FF
    value = (value * 100 + (value >> 16)) & 0x0000FFFF0000FFFF
    return (value * 10000 + (value >> 32)) & 0xFFFFFFFF, length


@inline
def _past_line(text: Bytes, position: int) -> int:
    while not _ends_line(text[position]):
        position += 1
    return position + (2 if text[position] == _RETURN and text[position + 1] == _FEED else 1)


@kernel
def _scan_pairs(
    text: Bytes, at: int, stop: int, delimiter: int, most: int, sources: Int32s, targets: Int32s
) -> int:
    """Rows that open with two plain 31-bit integers. Gives up, with -1, on anything else."""
    rows = 0
    one, other = (_SPACE, _TAB) if delimiter == BLANKS else (delimiter, delimiter)
    while at < stop:
        byte = _at(text, at)
        if not _is_digit(byte):
            if byte in (_HASH, _PERCENT):
                at = _past_line(text, at)
            elif byte in (_FEED, _RETURN, _SPACE) or byte == other == _TAB != one:
                at += 1
            else:
                return -1
            continue
        source = target = 0
        for side in range(2):
            start = at
            value, length = _leading_number(word_at(text, at))
            at += length
            byte = _at(text, at)
            while _is_digit(byte):
                value = value * 10 + byte - _ZERO
                at += 1
                byte = _at(text, at)
            length = at - start
            if not 0 < length <= 10 or value >> 31 or (_at(text, start) == _ZERO and length > 1):
                return -1
            source, target = target, value
            if side == 0:
                if byte != one and byte != other:
                    return -1
                at += 1
                while _at(text, at) == _SPACE:
                    at += 1
        sources[np.uint64(rows)], targets[np.uint64(rows)] = source, target
        rows += 1
        fields = 2
        while not _ends_line(byte):  # weights and times
            if byte != one and byte != other:
                return -1
            at += 1
            start = at
            at = _field_end(text, at, one, other)
            byte, opening = _at(text, at), _at(text, start)
            fields += 1 if at > start or one == other else 0
            if at > start and (fields > most or opening > _NINE or opening == _QUOTE):
                return -1
        at += 1
    return rows


@inline
def _closing_quote(text: Bytes, at: int, delimiter: int) -> int:
    """Where the field that opens with a quote at `at` closes, or -1 if it is no quoted field."""
    last = min(at + 2 * LONGEST_FIELD, len(text) - 2)
    at += 1
    while at < last and not (delimiter == BLANKS and _ends_line(text[at])):
        if text[at] == _QUOTE:
            if text[at + 1] != _QUOTE:
                after = at + 1
                while text[after] == _SPACE and delimiter != BLANKS:
                    after += 1
                parts = _is_blank(text[after]) if delimiter == BLANKS else text[after] == delimiter
                return at if parts or _ends_line(text[after]) else -1
            at += 1
        at += 1
    return -1


@kernel
def _scan_fields(
    text: Bytes,
    at: int,
    stop: int,
    rules: Rules,
    letters: Bytes,
    offsets: Int32s,
) -> tuple[int, int, int]:
    """Copy two columns out. Returns the rows, where the scan ended, and any problem there."""
    delimiter, source, target, fewest, most, spare_weight, tags = rules
    rows = 0
    blanks = delimiter == BLANKS
    one, other = (_SPACE, _TAB) if blanks else (delimiter, delimiter)
    while at < stop:
        row, field, filled, found = at, 0, 0, 0
        while True:
            while _is_blank(_at(text, at)) and _at(text, at) != delimiter:
                at += 1
            byte = _at(text, at)
            if byte in (_HASH, _PERCENT, _BRACE):
                following = _at(text, at + 1)
                is_tag = tags and following > _SPACE and following != byte
                if field == 0 and byte != _BRACE and not is_tag:
                    break
                if blanks and field > max(source, target):  # a remark, or NetworkX's attributes
                    break
            start, end, quoted = at, at, False
            if byte == _QUOTE:
                end = _closing_quote(text, at, delimiter)
                quoted = end >= 0
                if not quoted and other != _TAB:
                    return rows, row, _OPEN_QUOTE
                if quoted:
                    start, at = at + 1, end + 1
            at = _field_end(text, at, one, other)
            byte = _at(text, at)
            if byte == 0:
                return rows, row, _BINARY
            if not quoted:
                end = at
                while end > start and _is_blank(_at(text, end - 1)):
                    end -= 1
            if end > start:
                filled = field + 1
                if field >= most and not (
                    spare_weight and field == 2 and _at(text, start) <= _NINE
                ):
                    return rows, row, _LONG
                if field in (source, target):
                    if end - start > LONGEST_FIELD:
                        return rows, row, _HUGE
                    side = np.uint64(field == target)
                    out = np.int64(offsets[side, np.uint64(rows)])
                    if not quoted:
                        for letter in range(end - start):
                            letters[side, np.uint64(out + letter)] = text[np.uint64(start + letter)]
                        out += end - start
                    while quoted and start < end:
                        letter = _at(text, start)
                        letters[side, np.uint64(out)] = letter
                        out += 1
                        start += 2 if letter == _QUOTE else 1
                    offsets[side, np.uint64(rows + 1)] = out
                    found += 1
            field += 1
            if _ends_line(byte):
                break
            at += 1
        at = at + 1 if _at(text, at) == _FEED else _past_line(text, at)
        if filled:
            if (filled if blanks else field) < fewest:
                return rows, row, _SHORT
            if found < 2:
                return rows, row, _EMPTY
            rows += 1
    return rows, at, 0


@kernel
def _scan_numbers(
    text: Bytes, at: int, stop: int, comment: int, values: Int32s, widths: Int32s, starts: Int64s
) -> tuple[int, int]:
    count = rows = 0
    while at < stop:
        starts[rows], first = at, count
        while True:
            while _is_blank(_at(text, at)):
                at += 1
            byte = _at(text, at)
            if _ends_line(byte) or byte == comment:
                break
            value, zero, exponent = 0, True, False
            while not (_is_blank(byte) or _ends_line(byte)):
                fits = _is_digit(byte) and 0 <= value < 2**27
                value = value * 10 + byte - _ZERO if fits else NO_NUMBER
                exponent |= (byte | 32) == 101
                zero &= exponent | (43 <= byte <= _ZERO)  # signs, the point and 0
                at += 1
                byte = _at(text, at)
            values[np.uint64(count)] = 0 if zero else value
            count += 1
        if byte != comment or count > first:
            widths[rows] = count - first
            rows += 1
        at = at + 1 if byte == _FEED else _past_line(text, at)
    return count, rows
