"""Edge lists: SNAP, KONECT, CSV and TSV."""

import re
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...core import progress
from ...core.arrays import arrow, numbers, texts
from ...core.compiled import Flags
from ...core.ids import number_vertices
from .arcs import Arcs, Options, renamed, require_utf8, two_sided
from .content import Content, shown
from .dialect import Dialect, sniff
from .scanning import ANY_WIDTH, id_columns, line_text

ESCAPED = "apostrophe_escaped"
"""The heading by which our own exports say that a leading apostrophe is no part of an id."""

_KONECT = re.compile(r"%\s*(sym|asym|bip)\b")
_SAYS_UNDIRECTED = re.compile(r"(?im)^[#%]\s*undirected\b")
_SHEET_ERROR = r"N/A|(?:REF|VALUE|DIV/0|NUM|NULL)!|NAME\?"
_TAG = re.compile(rb"#(?:(%b)|[^\s#])" % _SHEET_ERROR.encode())
_TOTAL_ROW = re.compile(rb'(?i)[\r\n]"?(?:(?:grand )?total|sum):?"?[\t ,;|][^\r\n]*+[\s,;]*+\Z')
_SPREADSHEET_BYTES = 2**24

DOUBTFUL_ID = (
    rf"(?i)^(?:n/?a|nan|null|none|<na>|-|\?|-?inf(?:inity)?|(?:grand )?total:?|sum"
    rf"|#(?:{_SHEET_ERROR})|[0-9]+\.[0-9]+(?:e[-+]?[0-9]+)?|[0-9]+e[-+][0-9]+)$"
)


def read_edge_list(content: Content, options: Options) -> Arcs:
    arcs = _read(content, options, tags=False)
    has_text_ids = not pa.types.is_integer(arcs.ids.type)
    has_tags = has_text_ids and any(pc.any(pc.starts_with(arcs.ids, m)).as_py() for m in "#%")
    if has_tags or (len(arcs.ids) == 0 and re.search(rb"(?m)^#\w[^\n]*[\t,;#]", content.data)):
        return _read(content, options, tags=True)
    return arcs


def _read(content: Content, options: Options, tags: bool) -> Arcs:
    dialect = sniff(content, options, tags)
    if dialect is None:
        return Arcs(arrow(np.empty(0, np.int64)), np.empty(0, np.int32), np.empty(0, np.int32))
    konect = _KONECT.match(dialect.preamble)
    if konect:
        dialect = dialect._replace(rules=dialect.rules._replace(most=ANY_WIDTH))
    first, rules = dialect.first, dialect.rules
    if dialect.titles:
        line = content.line_at(first.start)
        progress.note(f"The text above line {line} of {content.name} is taken for a title.")
    start = first.end if dialect.is_header in ("yes", "likely") else first.start
    if konect and konect[1] == "bip":
        sides = [number_vertices(column) for column in id_columns(content, start, rules)]
        for ids, _ in sides:
            require_utf8(ids, content)
        return two_sided(sides[0][0], sides[1][0], sides[0][1][0], sides[1][1][0])

    arcs = _arcs(content, start, dialect)
    if options.columns is None and 0 not in (rules.source, rules.target):
        tail = max(len(content.data) - 4096, 0)
        if total := _TOTAL_ROW.search(content.data, tail):
            problem = "this row of totals is no edge. Remove it, or give --columns to keep it."
            raise content.fault(total.start() + 1, problem)
    if dialect.is_header == "likely" and _headings_recur(arcs, dialect):
        start = first.start
        arcs = _arcs(content, start, dialect)
    elif dialect.is_header == "unknown" and not _first_row_recurs(arcs):
        raise content.fault(
            first.start,
            f"{line_text(content, first.start)} may be a header or an edge. "
            "Give --header or --no-header.",
        )
    if start == first.end and options.header is None and _headings_recur(arcs, dialect):
        _refuse_second_header(content, dialect)
    if not pa.types.is_integer(arcs.ids.type):
        _check_strays(content, start, arcs.ids)
    if not tags:
        _check_comments(content, arcs.ids)
    if start == first.end and ESCAPED in dialect.names and pa.types.is_large_string(arcs.ids.type):
        arcs = _unescaped(arcs)
    if (konect and konect[1] == "sym") or _SAYS_UNDIRECTED.search(dialect.preamble):
        return replace(arcs, undirected=True)
    if options.mutual and start == first.end:
        return replace(arcs, undirected=_gephi_undirected(content, start, dialect))
    return arcs


def _arcs(content: Content, start: int, dialect: Dialect) -> Arcs:
    ids, (sources, targets) = number_vertices(*id_columns(content, start, dialect.rules))
    require_utf8(ids, content)
    return Arcs(ids, sources, targets)


def _any_match(ids: pa.Array, pattern: str) -> bool:
    return bool(pc.any(pc.match_substring_regex(ids, pattern)).as_py())


def _headings_recur(arcs: Arcs, dialect: Dialect) -> bool:
    if pa.types.is_integer(arcs.ids.type):
        return False
    places = dialect.rules.source, dialect.rules.target
    names = [dialect.names[place].encode() for place in places if place < len(dialect.names)]
    return bool(pc.any(pc.is_in(arcs.ids, value_set=texts(names))).as_py())


def _first_row_recurs(arcs: Arcs) -> bool:
    columns = arcs.sources, arcs.targets
    return any(
        (column[1:] == end).any() for column in columns for (end,) in (c[:1] for c in columns)
    )


def _refuse_second_header(content: Content, dialect: Dialect) -> None:
    """Files joined with `cat` repeat their header, which would pass for an edge."""
    pattern = rb"[\r\n](?:\xef\xbb\xbf)?%s(?![^\r\n])" % re.escape(dialect.first.text.encode())
    if again := re.compile(pattern).search(content.data, dialect.first.end - 1):
        raise content.fault(
            again.start() + 1,
            "the header comes again. Remove that line, or give --header to keep it as an edge.",
        )


def _check_strays(content: Content, start: int, ids: pa.Array) -> None:
    """Among integers, NA or Total is no vertex and 7.0 may be 7. Quotes say that they are ids."""
    some = ids.take(arrow(np.linspace(0, len(ids) - 1, 33).astype(np.int64))).to_pylist()
    if sum(map(str.isdigit, some)) < 8:
        return
    odd = ids.filter(pc.invert(pc.match_substring_regex(ids, r"^-?[0-9]+$")))
    if len(odd) == 0 or not pc.all(pc.match_substring_regex(odd, DOUBTFUL_ID)).as_py():
        return
    suspects = odd[:1000].to_pylist()
    wholes = [_whole_number(text) for text in suspects]
    twins = pc.is_in(texts([(whole or "").encode() for whole in wholes]), value_set=ids)
    for text, whole, has_twin in zip(suspects, wholes, twins.to_pylist(), strict=True):
        if has_twin or whole is None:
            unquoted = rb"(?<![^\s,;|])%b(?![^\s,;|])" % re.escape(text.encode())
            if re.search(b'"%b"' % re.escape(text.encode()), content.data):
                return
            if found := re.compile(unquoted).search(content.data, start):
                doubt = f"may be the same vertex as {whole}" if has_twin else "is among integers"
                raise content.fault(
                    found.start(),
                    f"{shown(text)} {doubt}. Correct the row, or quote it if it is an id.",
                )


def _whole_number(text: str) -> str | None:
    """None for a word, and "" for a number that is not whole."""
    if not text[0].isdigit():
        return None
    return str(int(float(text))) if float(text).is_integer() else ""


def _check_comments(content: Content, ids: pa.Array) -> None:
    """Rows that only look like comments come from spreadsheets, so they are in small files."""
    head = content.data[:_SPREADSHEET_BYTES]
    if len(head) < len(content.data):
        head = head[: 2**16]
    signs = np.flatnonzero(np.frombuffer(head, np.uint8) == ord("#"))
    before = content.padded[signs - 1]  # before the first byte comes the padding, a line feed
    for sign in signs[(before == ord("\n")) | (before == ord("\r"))].tolist():
        if mark := _TAG.match(head, sign):
            if not pa.types.is_integer(ids.type) and _any_match(ids, r"[\r\n]#"):
                return  # the line is inside a quoted id
            text = line_text(content, mark.start())
            if mark[1]:
                raise content.fault(mark.start(), f"{text} has an error for an id. Correct it.")
            if not pa.types.is_integer(ids.type):
                progress.note(
                    f"Lines of {content.name} such as {text} are taken for comments. "
                    "Quote an id that starts with #."
                )
                return


def _unescaped(arcs: Arcs) -> Arcs:
    bare = pc.replace_substring_regex(arcs.ids, "^'", "", max_replacements=1).dictionary_encode()
    codes = numbers(bare.indices)
    return renamed(bare.dictionary, codes[arcs.sources], codes[arcs.targets], False)


def _gephi_undirected(content: Content, start: int, dialect: Dialect) -> bool | Flags:
    """Gephi's Type column says of each edge whether it is directed."""
    names = [name.casefold() for name in dialect.names]
    says_so = re.compile(rb"(?i)undirected").search(content.data, start)
    if "type" not in names or not says_so or names.index("type") == dialect.rules.source:
        return False
    _, kinds = id_columns(content, start, dialect.rules._replace(target=names.index("type")))
    flags = pc.starts_with(kinds.cast(pa.string()), "undirected", ignore_case=True)
    return np.asarray(numbers(flags.cast(pa.int8()).combine_chunks()) == 1)
