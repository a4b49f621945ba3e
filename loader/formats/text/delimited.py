"""Whole columns of a text table: through Arrow's CSV reader wherever its rows are plain."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from ....core.compiled import in_threads
from ..content import Content
from ..tabular.cells import narrowed, of_one_type
from .scanning import ANY_WIDTH, BLANKS, Rows, Syntax, cuts

_TOO_LONG = (
    "has more fields than the first row. Quote ids that hold the delimiter, "
    "give --delimiter, or give --format adjlist if each row is a vertex and its neighbours."
)
_OPEN_QUOTE = "has a quote that does not close at the end of its field. Correct the row."
_BINARY = "is not text. Check that the file is a whole graph, or give its --encoding."


@dataclass(frozen=True)
class Body:
    """The rows from `start` on."""

    content: Content
    start: int
    syntax: Syntax
    width: int
    """The fields of an ordinary row."""
    most: int = ANY_WIDTH
    spare_weight: bool = False
    """Whether a third field beyond `most` is welcome if it is a number."""

    def columns(self, places: Sequence[int]) -> list[pa.ChunkedArray]:
        """Each as integers where all its cells are plain ones, and else as text."""

        def read(cut: tuple[int, int]) -> list[pa.Array]:
            cells = self._plain(*cut, places) or self._scanned(*cut, places)
            return [narrowed(column) for column in cells]

        return [of_one_type(chunks) for chunks in zip(*in_threads(read, self._cuts), strict=True)]

    def position(self, row: int) -> int:
        """Where a row of the columns starts."""
        for cut in self._cuts:
            rows = Rows(self.content, *cut, self.syntax)
            if row < len(positions := rows.positions[rows.widths > 0]):
                break
            row -= len(positions)
        return int(positions[row])

    @property
    def _cuts(self) -> list[tuple[int, int]]:
        return cuts(self.content, self.start, len(self.content.data))

    def _plain(self, start: int, stop: int, places: Sequence[int]) -> list[pa.Array] | None:
        """None unless all rows are alike, and free of quotes, comments and padding."""
        block, delimiter = self.content.data[start:stop], self.syntax.delimiter
        special = b'"#%{\0'
        if delimiter == BLANKS:
            delimiter, other = b"\t " if b"\t" in block else b" \t"
            special += bytes([other])
        if any(sign in block for sign in special) or _is_padded(block, delimiter):
            return None
        names = [str(place) for place in range(self.width)]
        kinds = {str(place): pa.string() for place in places}
        try:
            table = csv.read_csv(
                pa.py_buffer(block),
                csv.ReadOptions(column_names=names, use_threads=False, block_size=len(block) + 1),
                csv.ParseOptions(delimiter=chr(delimiter), quote_char=False),
                csv.ConvertOptions(column_types=kinds, include_columns=[*kinds], check_utf8=False),
            )
        except pa.ArrowInvalid, pa.ArrowKeyError:
            return None
        return [table[str(place)].chunk(0) for place in places]

    def _scanned(self, start: int, stop: int, places: Sequence[int]) -> list[pa.Array]:
        rows = checked_rows(self.content, (start, stop), self.syntax)
        if len(long := np.flatnonzero(rows.widths > self.most)):
            last = rows.fields(rows.offsets[long + 1] - 1)
            welcome = "^[-+.0-9{]" if self.spare_weight else "^{"
            is_extra = rows.widths[long] == self.most + 1
            is_extra &= np.asarray(pc.match_substring_regex(last, welcome))
            _refuse(rows, long[~is_extra], _TOO_LONG)
        return [rows.column(place) for place in places]


def checked_rows(content: Content, cut: tuple[int, int], syntax: Syntax) -> Rows:
    rows = Rows(content, *cut, syntax)
    if content.data.find(0, *cut) >= 0:
        _refuse(rows, rows.rows_with_bare(r"\x00"), _BINARY)
    if syntax.delimiter not in (BLANKS, ord("\t")) and rows.has_open_quote():
        _refuse(rows, rows.rows_with_bare('^"'), _OPEN_QUOTE)
    return rows


def _refuse(rows: Rows, broken: np.ndarray, problem: str) -> None:
    if len(broken):
        raise rows.content.row_fault(int(rows.positions[broken[0]]), problem)


def _is_padded(block: bytes, delimiter: int) -> bool:
    """Whether any blank, delimiter or line end touches another, or an end of the block."""
    text = np.frombuffer(block, np.uint8)
    parts = (text <= ord(" ")) | (text == delimiter)
    touching = parts[:-1] & parts[1:]
    if b"\r" in block:
        touching &= (text[:-1] != ord("\r")) | (text[1:] != ord("\n"))
    return bool(touching.any() or parts[:1].any() or block.endswith((b" ", b"\t")))
