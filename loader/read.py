"""Read a graph from a file, in whichever format its content and name show."""

import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path

from ..core import progress
from ..core.errors import InputError
from ..core.graph import Graph
from .formats.arcs import Arcs, Options
from .formats.columnar import read_parquet
from .formats.columns import checked
from .formats.content import Content, load, shown
from .formats.edgelist import read_edge_list
from .formats.gml import read_gml
from .formats.markup import read_markup
from .formats.numbered import DIMACS_HEAD, read_dimacs, read_matrix_market, read_metis
from .formats.pajek import read_pajek

READERS: dict[str, Callable[[Content, Options], Arcs]] = {
    "edgelist": read_edge_list,
    "csv": read_edge_list,
    "tsv": read_edge_list,
    "parquet": read_parquet,
    "mtx": read_matrix_market,
    "metis": read_metis,
    "dimacs": read_dimacs,
    "pajek": read_pajek,
    "gml": read_gml,
    "graphml": read_markup,
    "gexf": read_markup,
}
_ALIASES = {"snap": "edgelist", "konect": "edgelist", "matrixmarket": "mtx", "net": "pajek"}
_BY_SUFFIX = {".graph": "metis"} | {f".{name}": name for name in READERS}
_PROLOG = rb"(?:\s++|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>\[]*+>)*+"
_BY_CONTENT = {
    "parquet": rb"PAR1[\x00-\x08\x15]",
    "mtx": rb"(?i)\s*%+ ?MatrixMarket",
    "pajek": rb"(?i)(?:\s++|[%#][^\r\n]*+)*+\*(?:vertices|network)\s",
    "gml": rb'(?i)(?:\s++|#[^\r\n]*+|(?:creator|version|comment)\s++(?:"[^"]*+"|\S++))*+graph\s*\[',
    "gexf": rb"(?s)%b<(?:\w+:)?gexf[\s>]" % _PROLOG,
    "graphml": rb"(?i)\s*<(?:\?xml|!--|!DOCTYPE|html[\s>]|(?:\w+:)?graphml[\s>])",
    "dimacs": DIMACS_HEAD.pattern,
}
_UNREADABLE = {
    rb"\xff\xfe|\xfe\xff|\0|[^\0]\0[^\0]\0": "is not UTF-8 text. "
    "If it is a graph, give its --encoding, such as utf-16.",
    rb"\x28\xb5\x2f\xfd|7z\xbc\xaf|Rar!\x1a": "is packed in a way that is not read. Unpack it.",
    rb"\xd0\xcf\x11\xe0": "is a workbook or a document. Save its edges as CSV.",
    rb'\s*(?:\{\s*"[^"]*"\s*:|\[\s*[\[{])': "is JSON. Save the graph as CSV or GraphML.",
    rb"\s*(?:strict )?(?:di)?graph\s[^\r\n{,]{0,80}\{(?![}\'])": "is DOT. Save it as CSV or GML.",
    rb"(?i)\s*dl[\s,]+n\s*=|nodedef>": "is UCINET DL or GDF. Save the graph as CSV or GraphML.",
    rb"version https://git-lfs": "is a Git LFS pointer. Fetch the file with `git lfs pull`.",
}


def read(
    path: str | os.PathLike[str],
    *,
    format: str | None = None,
    columns: Sequence[str | int] | None = None,
    header: bool | None = None,
    encoding: str | None = None,
    delimiter: str | None = None,
    mutual: bool = False,
) -> Graph:
    """Read a graph file, packed or not; "-" is standard input. Ordinary files need no options.

    `columns` are the source and the target, by name or by position from 1. With `mutual`, only a
    pair of opposite arcs makes an edge.
    """
    format = None if format is None else format_named(format, list(READERS))
    options = Options(checked(columns), header, encoding, delimiter, mutual)
    file_name = Path(path).name
    with progress.task(f"Reading {file_name}"):
        content, checksum = load(path)
        content = content.as_utf8(encoding)
        format = format or _format_of(content)
        _check(content, format, options)
        name, arcs = content.name, READERS[format](content, options)
        del content  # the text is larger than the graph
        if len(arcs.sources) == 0 and (len(arcs.ids) == 0 or READERS[format] is read_edge_list):
            raise InputError(f"{name} has no edges. Check the file, or give its --format.")
        given = {key: value for key, value in vars(options).items() if value is not None}
        if not mutual:
            del given["mutual"]
        graph = arcs.graph(name, mutual)
        graph.source.update(file=file_name, sha256=checksum(), format=format, **given)
    return graph


def format_named(name: str, known: list[str]) -> str:
    plain = re.sub(r"[-_. ]", "", name.lower())
    if (plain := _ALIASES.get(plain, plain)) not in known:
        raise InputError(f"The format {shown(name)} is not one of {', '.join(known)}. Choose one.")
    return plain


def _format_of(content: Content) -> str:
    head = content.data[: 2**20]
    for name, opening in _BY_CONTENT.items():
        if re.match(opening, head):
            return name
    return _BY_SUFFIX.get(content.suffix, "edgelist")


def _check(content: Content, format: str, options: Options) -> None:
    reader = READERS[format]
    if reader not in (read_markup, read_parquet):
        for opening, problem in _UNREADABLE.items():
            if re.match(opening, content.data[:4096]):
                raise InputError(f"{content.name} {problem}")
    if reader is not read_edge_list:
        for option in ("header", "delimiter", "encoding" if reader is read_parquet else "columns"):
            if getattr(options, option) is not None:
                raise InputError(
                    f"{content.name} is read as {format}, which takes no --{option}. "
                    "Leave that out, or give --format edgelist."
                )
