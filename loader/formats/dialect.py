"""From the first rows of an edge list to its delimiter, its header and its columns."""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from typing import Literal, NamedTuple

from ...core.errors import InputError
from .arcs import Options
from .columns import choose, is_position, known_pair
from .content import Content, shown
from .scanning import ANY_WIDTH, BLANKS, Rules

OWN_OPENING = b"# Undirected edges, separated by a tab\n"
"""Opens our own lists of text ids, whose first row would otherwise be in doubt."""

_SAMPLE_ROWS = 24
_SAMPLE_LETTERS = 2**14  # of each line
_LINE = re.compile(rb"([^\r\n]*+)(?:\r\n?|\n|\Z)")
_EMPTY_ROW = b"|".join(rb'(?:[ %c]|""(?!"))*+' % mark for mark in b"\t,;")
# Comments and rows with nothing in them; under `tags`, `#python` is no comment.
_SKIPPED = {
    tags: re.compile(rb"(?:(?:[ \t]*+%b[^\r\n]*+|%b)(?:\r\n?|\n|\Z))*+" % (comment, _EMPTY_ROW))
    for tags, comment in ((False, rb"[#%]"), (True, rb"(?:##|%%|[#%](?![^\s]))"))
}
_WORD = re.compile(r'"((?:[^"]|"")*+)"(?![^ \t])|([^ \t]+)')
_REMARK = re.compile(r"[ \t](?:\{(?:['\"].*)?\}|# .*)$")
_INTEGER = re.compile(r"[-+]?[0-9]+")
_NUMBER = re.compile(r"[-+]?(?:[0-9]++[.,]?[0-9]*+|\.[0-9]++)(?:[eE][-+]?[0-9]++)?")
_SEPARATOR_LINE = re.compile(r'"?sep=([,;|\t])"?[,;]*')  # Excel's
_MISSING = {"", "na", "n/a", "nan", "null", "none", "inf", "-", "?"}
_NAMED = {"\\t": "\t", "tab": "\t", "space": " ", "comma": ",", "semicolon": ";"}


class Line(NamedTuple):
    start: int
    end: int
    text: str
    after_gap: bool


class Dialect(NamedTuple):
    rules: Rules
    first: Line
    """The first row beneath any titles."""
    names: list[str]
    """Its fields."""
    is_header: Literal["yes", "likely", "unknown", "no"]
    preamble: str
    """The comments at the top."""
    titles: int


def sniff(content: Content, options: Options, tags: bool) -> Dialect | None:
    """None if the file has no rows."""
    lines = _sample(content, tags)
    if not lines:
        return None
    preamble = str(content.data[: min(lines[0].start, 2**16)], "utf-8", "replace")
    if content.data[: lines[0].start] == OWN_OPENING:
        return Dialect(Rules(ord("\t"), 0, 1, 2, 2, False, False), lines[0], [], "no", preamble, 0)
    delimiter, rows = _split(lines, content.suffix, options)
    titles = _count_titles(lines, rows, delimiter, options)
    first, names, below = lines[titles], rows[titles], rows[titles + 1 :]
    _refuse_matrix(content, names, below, options)
    commented = _fields(preamble.rstrip().rpartition("\n")[2].lstrip("#% \t"), delimiter)
    if len(commented) != len(names) or not known_pair(commented, certain=True):
        commented = []
    is_header = _judge(names, below, options, bool(commented))
    named = is_header in ("yes", "likely")
    if named and first.text.startswith('"') and _has_row_names(names, below):
        names = ["", *names]
    if is_header == "likely" and options.columns is None and not _is_usual(names):
        is_header = "yes"
    headings = names if named else commented or [""] * max(2, *map(len, rows[titles:]))
    source, target = choose(headings + [""] * (2 - len(headings)), options.columns, content.name)

    fewest, most = max(source, target) + 1, max(len(names), 2)
    if options.columns is not None and not (named and delimiter != " "):
        most = ANY_WIDTH
    elif delimiter == " " and not named and not _are(_NUMBER, names[2:]):
        fewest = max(fewest, 3 * (not _are(_INTEGER, names[:2])))  # "New York Boston"
    if delimiter == "\t" and most == 2 and below and all(_are(_INTEGER, row) for row in below):
        delimiter = " "  # lists of integers often mix tabs and spaces
    code = BLANKS if delimiter == " " else ord(delimiter)
    spare = not named or (below != [] and all(len(row) == 3 for row in below[:3]) and code < 32)
    rules = Rules(code, source, target, fewest, most, spare, tags)
    return Dialect(rules, first, names, is_header, preamble, titles)


def _sample(content: Content, tags: bool) -> list[Line]:
    data, position = content.data, 0
    lines: list[Line] = []
    while len(lines) < _SAMPLE_ROWS:
        skipped = _SKIPPED[tags].match(data, position)
        start = skipped.end() if skipped else position
        if start >= len(data) or not (line := _LINE.match(data, start)):
            break
        text = str(data[start : min(line.end(1), start + _SAMPLE_LETTERS)], "utf-8", "replace")
        lines.append(Line(start, line.end(), text, start > position))
        position = line.end()
    return lines


def _fields(text: str, delimiter: str) -> list[str]:
    if delimiter == " ":
        words = _WORD.findall(_REMARK.sub("", text))
        return [bare or quoted.replace('""', '"') for quoted, bare in words]
    if '"' not in text:
        return [field.strip(" \t") for field in text.split(delimiter)]
    reader = csv.reader([text.replace("\r", " ")], delimiter=delimiter, skipinitialspace=True)
    return [field.strip(" \t") for field in next(reader)]


def _split(lines: list[Line], suffix: str, options: Options) -> tuple[str, list[list[str]]]:
    """The delimiter that makes the most sense of the lines, and their fields."""
    if options.delimiter is not None:
        candidates = [_NAMED.get(options.delimiter, options.delimiter)]
        if not re.fullmatch(r"[\x01-\t !#-/:-@\[-`{-~]", candidates[0]):
            raise InputError(
                f"{shown(options.delimiter)} cannot be a delimiter. "
                "Give --delimiter one punctuation mark, 'tab' or 'space'."
            )
    elif declared := _SEPARATOR_LINE.fullmatch(lines[0].text):
        candidates = [declared[1]]
    else:
        seen = "".join(_REMARK.sub("", line.text) for line in lines)
        order = "\t,;|" if suffix == ".csv" and ";" not in lines[0].text else "\t;,|"
        candidates = [mark for mark in order if mark in seen] + [" "]
    splits = [(mark, [_fields(line.text, mark) for line in lines]) for mark in candidates]
    return max(splits, key=lambda split: _sense(*split)) if len(splits) > 1 else splits[0]


def _sense(delimiter: str, rows: list[list[str]]) -> tuple[bool, float, float]:
    widths = Counter(len(row) for row in rows if len(row) > 1)
    width, count = max(widths.items(), key=lambda item: item[1], default=(0, 0))
    headed = bool(known_pair(rows[0], certain=True)) and (delimiter != " " or len(rows[0]) == width)
    integers = sum(map(_is_integer_pair, rows)) / len(rows)
    # Names hold spaces far more often than they hold a tab or a comma.
    regular = count / len(rows) * (0.6 if delimiter == " " else 1)
    if headed:
        return True, delimiter != " ", regular
    return False, integers if integers >= 0.5 else 0, regular


def _count_titles(
    lines: list[Line], rows: list[list[str]], delimiter: str, options: Options
) -> int:
    """The rows above the header. Only what cannot be an edge passes for a title."""
    if len(lines) > 1 and _SEPARATOR_LINE.fullmatch(lines[0].text):
        return 1 + _count_titles(lines[1:], rows[1:], delimiter, options)
    if options.header is False:
        return 0
    wanted = [str(name).casefold() for name in options.columns or () if not is_position(name)]
    for place, row in enumerate(rows):
        if _is_integer_pair(row):
            break
        below = rows[place + 1 :]
        fits = delimiter != " " or not below or len(row) <= len(below[-1])
        is_named = bool(wanted) and set(wanted) <= {name.casefold() for name in row}
        if is_named or (fits and known_pair(row, certain=True)):
            over_integers = bool(below) and all(map(_is_integer_pair, below))
            set_apart = over_integers or lines[place].after_gap or options.header or is_named
            if set_apart or not any(_filled(above) == _filled(row) for above in rows[:place]):
                return place
    for place, row in enumerate(rows[:-1]):
        following = rows[place + 1]
        is_caption = _filled(row) == 1 and (len(row) == 1 or lines[place + 1].after_gap)
        is_prose = delimiter == " " and len(row) > len(rows[-1]) and _is_integer_pair(rows[-1])
        heads_table = _is_integer_pair(rows[-1]) or lines[place + 1].after_gap
        if _NUMBER.fullmatch(row[0] if row else "") or not (is_caption or is_prose):
            return place
        if not (heads_table or known_pair(following)):
            return place
    return len(rows) - 1


def _judge(
    names: list[str], below: list[list[str]], options: Options, named_in_comment: bool
) -> Literal["yes", "likely", "unknown", "no"]:
    if options.header is not None:
        return "yes" if options.header else "no"
    if known_pair(names, certain=True) or not all(map(is_position, options.columns or ())):
        return "yes"
    if len(names) > 2 and names[0] == "" and all(row and row[0] for row in below):
        return "yes"  # pandas leaves its index unnamed
    places = [int(column) - 1 for column in options.columns or (1, 2)]
    ends = [names[place] for place in places if 0 <= place < len(names)]
    if named_in_comment or len(ends) < 2 or "" in ends or _are(_NUMBER, ends):
        return "no"
    if any(_NUMBER.fullmatch(end) for end in ends):
        return "unknown"
    for place, name in enumerate(names):
        column = [row[place] for row in below if place < len(row) and row[place]]
        is_text = name.casefold() not in _MISSING and not _NUMBER.fullmatch(name)
        if is_text and column and _are(_NUMBER, column):
            return "likely"
    if pair := known_pair(names):
        stem = names[pair[0]][:-1]  # node1 and node2 above node3 and node4 are ids
        if not any(cell.startswith(stem) for row in below for cell in row):
            return "likely"
    return "unknown"


def _is_usual(names: list[str]) -> bool:
    return choose(names + [""] * (2 - len(names)), None, "") == (0, 1)


def _has_row_names(names: list[str], below: list[list[str]]) -> bool:
    """R's `write.table` gives its first column no heading at all."""
    one_more = all(len(row) == len(names) + 1 and row[-1] for row in below)
    return bool(below) and one_more and len({row[0] for row in below}) == len(below)


def _refuse_matrix(
    content: Content, names: list[str], below: list[list[str]], options: Options
) -> None:
    if options.columns is not None or len(below) < 2 or len(names) <= max(len(below), 3):
        return
    framed = [row[:1] for row in below] == [[name] for name in names[1 : len(below) + 1]]
    if framed or all(cell in ("0", "1", "0.0", "1.0") for row in below for cell in row):
        raise InputError(
            f"{content.name} looks like an adjacency matrix. "
            "Give a row per edge, or --columns if it has that already."
        )


def _filled(row: list[str]) -> int:
    return sum(map(bool, row))


def _are(pattern: re.Pattern[str], cells: Sequence[str]) -> bool:
    return all(map(pattern.fullmatch, cells))


def _is_integer_pair(row: list[str]) -> bool:
    return len(row) > 1 and _are(_INTEGER, row[:2])
