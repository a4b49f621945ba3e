"""The bytes that a parser sees, and how to point a user at a place in them."""

import codecs
import os
import re
from bisect import bisect_right
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import pairwise

from ...core.errors import InputError, IsocliqueError, LimitError
from ...core.limits import usable_memory

CODECS = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma"}
ALWAYS_FITS = 2**26
LONGEST_LINE = 2**28

_LINE_END = re.compile(rb"\r\n?|\n|\Z")
_MARKS = {  # UTF-32's first, as one of them starts with one of UTF-16's
    "utf-32": (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE),
    "utf-16": (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE),
}


@dataclass(frozen=True)
class Content:
    name: str
    """What messages call the input."""
    suffix: str
    """The last suffix of the unpacked file's name, in lower case."""
    data: bytes
    parts: tuple[tuple[int, str], ...] = ()
    """Of several files end to end: where each starts, and its name."""
    is_recoded: bool = False

    def pieces(self) -> list[tuple[str, memoryview]]:
        """The name and the bytes of each file."""
        bounds = [*(self.parts or [(0, self.name)]), (len(self.data), "")]
        return [(name, memoryview(self.data)[a:b]) for (a, name), (b, _) in pairwise(bounds)]

    def line_at(self, position: int, start: int = 0) -> int:
        feeds, returns, both = (self.data.count(end, start, position) for end in (10, 13, b"\r\n"))
        return 1 + feeds + returns - both

    def line_end(self, position: int) -> int:
        """Where the line after the one at `position` starts."""
        found = _LINE_END.search(self.data, position)
        return found.end() if found else len(self.data)

    def line_text(self, position: int) -> str:
        line = self.data[position : position + 400].splitlines()
        return shown(line[0] if line else "")

    def fault(self, position: int, problem: str) -> InputError:
        parts = self.parts or ((0, self.name),)
        start, name = parts[bisect_right(parts, position, key=lambda part: part[0]) - 1]
        return InputError(f"{name}, line {self.line_at(position, start)}: {problem}")

    def row_fault(self, position: int, problem: str) -> InputError:
        return self.fault(position, f"{self.line_text(position)} {problem}")

    def as_utf8(self, encoding: str | None) -> Content:
        """From the given encoding, or from the one that a byte-order mark declares."""
        declared = (name for name, marks in _MARKS.items() if self.data.startswith(marks))
        if (encoding := encoding or next(declared, None)) is None:
            return replace(self, data=self.data.removeprefix(codecs.BOM_UTF8))
        try:
            data = self.data.decode(encoding).encode().removeprefix(codecs.BOM_UTF8)
        except (LookupError, ValueError) as error:
            raise InputError(
                f"{self.name} cannot be read as {encoding!r}: {error}. Give another --encoding."
            ) from None
        return Content(self.name, self.suffix, data, is_recoded=True)


def shown(value: str | bytes) -> str:
    """A user's text, short and safe for a one-line message."""
    text = value if isinstance(value, str) else value[:400].decode(errors="replace")
    return repr(text if len(text) <= 60 else text[:57] + "...")


def path_text(path: str | os.PathLike[str]) -> str:
    """A path as text that JSON, Neo4j and a page can hold, even if its bytes are not UTF-8."""
    return os.fspath(path).encode(errors="surrogateescape").decode(errors="backslashreplace")


@contextmanager
def unless_damaged(name: str, done: str) -> Iterator[None]:
    """Turns a library's complaint into ours. `done` is such as "read as Parquet"."""
    try:
        yield
    except IsocliqueError, CancelledError:
        raise
    except Exception as error:  # on a damaged file, libraries raise errors of every kind
        problem = f"cannot be {done}: {shown(str(error))}. Fetch the whole file."
        if "pickle" in str(error):
            problem = "holds pickled objects, which could run code. Save numbers or text."
        raise InputError(f"{name} {problem}") from None


def require_bytes(size: int, name: str) -> None:
    if size > ALWAYS_FITS and size > (most := usable_memory() // 3):
        raise LimitError(
            f"{name} holds more than {most / 2**30:,.1f} GiB, a third of this machine's memory. "
            "Use a smaller file, or a larger machine."
        )


def require_short_line(length: int, name: str) -> None:
    if length > LONGEST_LINE:
        raise LimitError(
            f"{name} has a line longer than {LONGEST_LINE >> 20} MiB. Check that it is a graph."
        )
