"""The command that writes a level or a table to a file."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Option

import isoclique as ic
lazy from isoclique.exports import require_destination
lazy from isoclique.loader.files import require_distinct

from .isolation import Isolated
from .options import Force, with_groups
from .output import print_note
from .source import Source
from .subject import NameOrFile, open_subject


@dataclass
class _Input(Source):
    """Here --format is the output's, and --directed applies to a stored graph too."""

    format: Annotated[
        str | None, Option("--input-format", help="The format of FILE, if it is not plain.")
    ] = None

    def require_unused(self) -> None:
        Source.require_unused(replace(self, directed=False))


@with_groups
def export(
    graph: NameOrFile = None,
    *,
    output: Annotated[
        Path, Option("--output", "-o", help="The file; its suffix chooses the format.")
    ],
    level: Annotated[
        int | None,
        Option(min=0, help="0 is the input.  [default: the last, or a stored graph's current one]"),
    ] = None,
    table: Annotated[
        Literal["vertices", "cliques", "membership"] | None,
        Option(help="This table instead of the graph."),
    ] = None,
    output_format: Annotated[
        str | None, Option("--format", help="The output's format, whatever the suffix.")
    ] = None,
    force: Force = False,
    isolated: Isolated,
    source: _Input,
) -> None:
    """Write a level, or a table of its vertices or cliques. A file needs no server.

    Example: isoclique export web.txt -o web.graphml --level 1
    """
    require_destination(output, table, output_format)
    require_distinct([output], [graph, source.nodes], force=force)
    subject: Any = open_subject(graph, source)
    ic.export(
        subject.to_graph() if source.is_selection else subject,
        output,
        level=level,
        table=table,
        format=output_format,
        directed=source.directed or None,
        force=force,
        **isolated.given(),
    )
    if str(output) != "-":
        print_note(f"Wrote {output}.")
