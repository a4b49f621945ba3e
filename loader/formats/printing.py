"""A graph as text. Each id is spelled once, and the rows are gathered from those spellings."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...core.arrays import arrow
from ...core.compiled import blocks, in_threads, thread_count
from ...core.errors import InputError
from ...core.graph import Graph
from .content import shown
from .dialect import OWN_OPENING
from .edgelist import DOUBTFUL_ID, ESCAPED
from .scanning import LONGEST_FIELD

Pieces = Iterator[bytes | pa.Buffer]

FORMULA_START = r"[\s\pZ]*[-=+@＝＋－＠]|[\t\r]"  # noqa: RUF001
_BYTES_PER_BLOCK = 2**22
_NEEDS_QUOTES = r'[\x00-\x20",;|]|^[#%{]|^\x{feff}'
_NOT_IN_XML = r"[\x00-\x08\x0b\x0c\x0e-\x1f\x{fffe}\x{ffff}]"
_XML_ESCAPES = {"&": "amp", "<": "lt", ">": "gt", '"': "quot", "\t": "#9", "\n": "#10", "\r": "#13"}
_XML = b'<?xml version="1.0" encoding="UTF-8"?>\n'


def edge_list(graph: Graph) -> Pieces:
    if pa.types.is_integer(graph.ids.type):
        cells = _text(graph.ids)
    else:
        _refuse(graph, "^$", "An edge list", "CSV")
        cells = _quoted(graph.ids)
        yield OWN_OPENING
    yield from _edges(graph, _between("", cells, "\t"), _between("", cells, "\n"))


def delimited(graph: Graph, delimiter: str) -> Pieces:
    names, ending = ["source", "target"], "\n"
    if pa.types.is_integer(graph.ids.type):
        cells = _text(graph.ids)
    elif _matching(graph.ids, f"^(?:{FORMULA_START}|$)") is None:
        cells = _quoted(graph.ids)
    else:
        # The extra column tells our reader that a leading apostrophe is no part of an id.
        names, ending = [*names, ESCAPED], f"{delimiter}true\n"
        risky = pc.match_substring_regex(graph.ids, f"^(?:{FORMULA_START}|'|$)")
        cells = _quoted(pc.if_else(risky, _between("'", graph.ids, ""), graph.ids))
    yield f"{delimiter.join(names)}\n".encode()
    yield from _edges(graph, _between("", cells, delimiter), _between("", cells, ending))


def graphml(graph: Graph) -> Pieces:
    ids, labels = _xml_names(graph, "GraphML")
    yield _XML + b'<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    if labels is not None:
        yield b'<key id="label" for="node" attr.name="label" attr.type="string"/>\n'
        labels = _between('<data key="label">', labels, "</data>")
    yield b'<graph edgedefault="undirected">\n'
    yield from _nodes(_between('<node id="', ids, '">'), labels, "</node>\n")
    yield from _xml_edges(graph, ids)
    yield b"</graph>\n</graphml>\n"


def gexf(graph: Graph) -> Pieces:
    ids, labels = _xml_names(graph, "GEXF")
    yield _XML + b'<gexf xmlns="http://gexf.net/1.3" version="1.3">\n'
    yield b'<graph defaultedgetype="undirected">\n<nodes>\n'
    labels = None if labels is None else _between(' label="', labels, '"')
    yield from _nodes(_between('<node id="', ids, '"'), labels, "/>\n")
    yield b"</nodes>\n<edges>\n"
    yield from _xml_edges(graph, ids)
    yield b"</edges>\n</graph>\n</gexf>\n"


def _text(ids: pa.Array) -> pa.Array:
    return ids.cast(pa.large_string())


def _between(before: str, texts: pa.Array, after: str) -> pa.Array:
    raw = pc.binary_replace_slice(texts, 0, 0, before) if before else texts
    return pc.binary_replace_slice(raw, 2**31, 2**31, after)


def _matching(texts: pa.Array, pattern: str) -> str | None:
    found = texts.filter(pc.match_substring_regex(texts, pattern))
    return found[0].as_py() if len(found) else None


def _refuse(graph: Graph, pattern: str, format_name: str, other: str) -> None:
    if (
        pa.types.is_large_string(graph.ids.type)
        and (bad := _matching(graph.ids, pattern)) is not None
    ):
        raise InputError(f"{format_name} cannot hold the id {shown(bad)}. Write {other} instead.")


def _quoted(ids: pa.Array) -> pa.Array:
    quoted = _between('"', pc.replace_substring(ids, '"', '""'), '"')
    if (pc.max(pc.binary_length(quoted)).as_py() or 0) > LONGEST_FIELD:
        raise InputError(f"An id is longer than {LONGEST_FIELD >> 20} MiB. Write Parquet instead.")
    # An id that spells a heading is quoted too, so that no row repeats the header.
    needed = pc.match_substring_regex(ids, f"{_NEEDS_QUOTES}|{DOUBTFUL_ID}|^(source|target)$")
    return pc.if_else(needed, quoted, ids)


def _xml_names(graph: Graph, format_name: str) -> tuple[pa.Array, pa.Array | None]:
    _refuse(graph, _NOT_IN_XML, format_name, "Parquet")
    if graph.labels is None:
        return _xml_text(graph.ids), None
    legal = pc.replace_substring_regex(_text(graph.labels), _NOT_IN_XML, "\ufffd")
    return _xml_text(graph.ids), _xml_text(legal)


def _xml_text(values: pa.Array) -> pa.Array:
    text = _text(values)
    if not pa.types.is_integer(values.type):
        for character, entity in _XML_ESCAPES.items():
            text = pc.replace_substring(text, character, f"&{entity};")
    return text


def _nodes(openings: pa.Array, labels: pa.Array | None, closing: str) -> Pieces:
    rows = _between("", openings, closing)
    if labels is None:
        yield _letters(rows)
    else:
        vertices = np.arange(len(rows))
        closed = pc.if_else(labels.is_null(), rows, openings), _between("", labels, closing)
        yield from _rows(*closed, vertices, vertices)


def _xml_edges(graph: Graph, ids: pa.Array) -> Pieces:
    return _edges(graph, _between('<edge source="', ids, '"'), _between(' target="', ids, '"/>\n'))


def _edges(graph: Graph, openings: pa.Array, closings: pa.Array) -> Pieces:
    return _rows(openings, closings, *graph.edges())


def _rows(openings: pa.Array, closings: pa.Array, first: Any, second: Any) -> Pieces:
    """`openings[first[i]] + closings[second[i]]` for each i, where null is no text."""
    spellings = pa.concat_arrays([openings, closings])

    def gather(cut: tuple[int, int]) -> pa.Buffer:
        order = np.column_stack([first[slice(*cut)], second[slice(*cut)] + len(openings)])
        return _letters(spellings.take(arrow(order.ravel())))

    longest = pc.max(pc.binary_length(spellings)).as_py() or 1
    cuts = blocks(len(first), max(_BYTES_PER_BLOCK // longest, 16))
    for start, stop in blocks(len(cuts), 4 * thread_count()):
        yield from in_threads(gather, cuts[start:stop])


def _letters(texts: pa.Array) -> pa.Buffer:
    """The texts end to end, as a new array holds them."""
    size = pc.sum(pc.binary_length(texts)).as_py()
    return texts.buffers()[2][:size] if size else pa.py_buffer(b"")
