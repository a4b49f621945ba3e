"""`isoclique server`: start, stop and inspect the local Neo4j."""

from dataclasses import asdict
from typing import Annotated, Any

import typer

import isoclique as ic

from .options import Json
from .output import print_result
lazy from ..server.status import Status

app = typer.Typer(help="Start, stop and inspect the local Neo4j.", no_args_is_help=True)


def _size_option(what: str, variable: str) -> Any:
    return typer.Option(
        metavar="SIZE",
        help=f"{what}, such as 4g. By default {variable}, or a quarter of the machine's memory.",
        show_default=False,
    )


@app.command()
def start(
    heap: Annotated[str | None, _size_option("Java heap", "ISOCLIQUE_HEAP")] = None,
    page_cache: Annotated[str | None, _size_option("Page cache", "ISOCLIQUE_PAGE_CACHE")] = None,
    accept_loss: Annotated[
        bool,
        typer.Option(
            "--accept-loss", help="If the transaction log is damaged, give up what follows that."
        ),
    ] = False,
    as_json: Json = False,
) -> None:
    """Start the local Neo4j, downloading it on first use, and leave it running.

    Example: isoclique server start --heap 4g
    """
    server = ic.LocalServer(heap=heap, page_cache=page_cache)
    _show(server.start(with_browser=True, accept_loss=accept_loss), as_json)


@app.command()
def stop(as_json: Json = False) -> None:
    """Stop the local Neo4j. Its graphs are kept.

    Example: isoclique server stop
    """
    server = ic.LocalServer()
    stopped = server.stop()
    said = "Stopped the local Neo4j." if stopped else "The local Neo4j was not running."
    print_result(as_json, asdict(server.status()) | {"stopped": stopped}, said)


@app.command()
def status(as_json: Json = False) -> None:
    """Say whether the local Neo4j runs, where, and which file holds its password.

    Example: isoclique server status --json
    """
    _show(ic.LocalServer().status(), as_json)


def _show(status: Status, as_json: bool) -> None:
    print_result(as_json, asdict(status), *str(status).split("\n"))
