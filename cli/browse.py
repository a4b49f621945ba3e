"""The command that opens Neo4j Browser."""

from typing import Annotated

from typer import Argument

from .options import database


def browse(name: Annotated[str | None, Argument(metavar="[NAME]")] = None) -> None:
    """Open Neo4j Browser on a stored graph.

    Example: isoclique browse web
    """
    print(database()[str(name)].browser_url())
