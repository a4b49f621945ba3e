"""The `isoclique` command."""

import gc
import io
import os
import sys
from importlib.metadata import version
from typing import Annotated, NoReturn

from typer import Exit, Option, Typer, TyperException

from ..core import progress
from ..core.errors import IsocliqueError
from . import (
    analyze,
    browse,
    check,
    export,
    find,
    generate,
    interrupt,
    query,
    rank,
    refresh,
    run,
    server,
    stored,
    survey,
    verify,
)
from .bars import Bars
from .options import close_database
from .output import closing_notes, print_note

_OBJECTS_BETWEEN_COLLECTIONS = 500_000

app = Typer(rich_markup_mode=None, pretty_exceptions_enable=False)
for command in (
    run.run,
    stored.load,
    find.find,
    rank.rank,
    stored.contract,
    stored.restore,
    refresh.refresh,
    analyze.analyze,
    survey.survey,
):
    app.command()(command)
for command in generate.expand, verify.verify, export.export, query.query:
    app.command()(command)
app.command("list")(stored.list_graphs)
app.command()(check.check)
app.command()(stored.drop)
app.command()(browse.browse)
app.add_typer(generate.app, name="generate")
app.add_typer(server.app, name="server")


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"isoclique {version('isoclique')}")
        raise Exit


@app.callback(no_args_is_help=True)
def _isoclique(
    version: Annotated[
        bool, Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Find, contract and analyse the isolated cliques of a graph, in Neo4j or in memory.

    Start with `isoclique run`.
    """


def main(arguments: list[str] | None = None) -> int:
    """A user's mistake ends in one line and a non-zero exit, never in a traceback."""
    progress.listen(Bars())
    if isinstance(sys.stdout, io.TextIOWrapper):  # an id need not fit the terminal's encoding
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        status = app(arguments, prog_name="isoclique", standalone_mode=False)
        sys.stdout.flush()
        for note in closing_notes:
            print_note(note)
        return int(status or 0)
    except TyperException as error:
        message = error.format_message()
        if message.startswith("Usage:"):
            print(message)
            return 0
        return _fail(f"{' '.join(message.split()).rstrip('.')}. See --help.", error.exit_code)
    except KeyboardInterrupt:
        return interrupt.INTERRUPTED
    except IsocliqueError as error:
        return _fail(str(error))
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        return _fail(f"{where}{error.strerror or error}. Check the path, its rights and the disk.")
    except MemoryError:
        return _fail("The machine ran out of memory. Use a smaller graph, or a larger machine.")
    finally:
        closing_notes.clear()
        close_database()
        progress.listen(progress.Listener())


def script() -> NoReturn:
    """`main`, as a process of its own."""
    # Arrow would otherwise reserve 1 GiB of addresses, a third of a batch job's usual cap.
    os.environ.setdefault("MIMALLOC_ARENA_RESERVE", "128MiB")
    # The libraries' objects stay to the end. Looking among them for cycles, as they are imported
    # and again on the way out, would take a third of a short command.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    interrupt.limit_clean_up()
    status = main()
    gc.freeze()
    if status == interrupt.INTERRUPTED:
        interrupt.leave()
    sys.exit(status)


def _fail(message: str, status: int = 1) -> int:
    print_note(f"Error: {message}")
    return status
