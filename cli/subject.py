"""The graph that a command is about: a file, a stored graph, or the user's own Neo4j data."""

from pathlib import Path
from typing import Annotated

from typer import Argument

import isoclique as ic

from .options import database
from .output import print_note
from .source import Source

NameOrFile = Annotated[
    str | None, Argument(metavar="[NAME|FILE]", help="A file, or else a stored graph.")
]


def open_subject(given: str | None, source: Source) -> ic.Graph | ic.StoredGraph | ic.Selection:
    """A file wins over a stored graph of its name, so that reading one never starts a server."""
    if source.is_selection or given is None or given == "-":
        return source.open(given)
    path = Path(given)
    is_bare = path.name == given
    # A folder does not win by its bare name, since a report's is often named after its graph.
    if path.exists() and not (is_bare and path.is_dir() and given in database()):
        if is_bare and not path.suffix and not path.is_dir():
            print_note(f"Reading the file ./{given}, which wins over a stored graph of that name.")
        return source.open(given)
    if given not in database():
        raise ic.InputError(
            f"{given!r} is neither a file nor a stored graph. Check the path, or `isoclique list`."
        )
    source.require_unused()
    return database()[given]
