"""Edge lists: SNAP, KONECT, CSV and TSV."""

import re
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...core import progress
from ...core.compiled import Flags
from ...core.ids import arrow, number_vertices, numbers, texts
from .arcs import Arcs, Options, renamed, require_utf8, two_sided
from .content import Content, shown
from .dialect import Dialect, sniff
from .scanning import ANY_WIDTH, id_columns, line_text

ESCAPED = "apostrophe_escaped"
"""The heading by which our own exports say that a leading apostrophe is no part of an id."""

_KONECT = re.compile(r"%\s*(sym|asym|bip)\b")
_SAYS_UNDIRECTED = re.compile(r"(?im)^[#%]\s*undirected\b")
_TAGGED_LINE = re.compile(rb"[\r\n](#[^\s#]|%[^\s%])")


def read_edge_list(content: Content, options: Options) -> Arcs:
    arcs = _read(content, options, tags=False)
    has_text_ids = not pa.types.is_integer(arcs.ids.type)
    has_tags = has_text_ids and _starts_any(arcs.ids, "#%")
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
        _note_surprises(content, start, arcs, tags)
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


def _starts_any(ids: pa.Array, marks: str) -> bool:
    return any(pc.any(pc.starts_with(ids, mark)).as_py() for mark in marks)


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


def _note_surprises(content: Content, start: int, arcs: Arcs, tags: bool) -> None:
    some = arcs.ids.take(arrow(np.linspace(0, len(arcs.ids) - 1, 9).astype(np.int64))).to_pylist()
    if sum(map(str.isdigit, some)) > 3:
        odd = arcs.ids.filter(pc.invert(pc.match_substring_regex(arcs.ids, r"^-?[0-9]+$")))
        if len(odd):
            progress.note(
                f"{content.name} has ids such as {shown(odd[0].as_py())} among its integers. "
                "Each spelling is a vertex of its own."
            )
    if not tags and (line := _TAGGED_LINE.search(content.data[: start + 2**16], start)):
        progress.note(
            f"Lines of {content.name} such as {line_text(content, line.start(1))} are taken for "
            "comments. Quote an id that starts with # or %."
        )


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
