"""The command that verifies a stored graph."""

from typer import Exit

from .options import Json, Name, database
from .output import print_json, printable


def check(name: Name, as_json: Json = False) -> None:
    """Verify a stored graph; exit with 1 if it is not whole.

    Example: isoclique check web
    """
    found = database()[name].check()
    if as_json:
        print_json(found.to_dict())
    else:
        print(*map(printable, str(found).split("\n")), sep="\n")
    if not found.ok:
        raise Exit(1)
