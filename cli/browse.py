"""The command that opens Neo4j Browser."""

import webbrowser
from typing import Annotated

from typer import Argument, BadParameter, Option

from .options import Json, database
from .output import print_json, print_note, printable
lazy from ..queries.browse import listing_url


def browse(
    name: Annotated[
        str | None,
        Argument(help="The graph to draw. Without it, the graphs are listed.", metavar="[NAME]"),
    ] = None,
    group: Annotated[
        str | None, Option(metavar="ID", help="Draw this group, such as L1:35, with its ties.")
    ] = None,
    vertex: Annotated[
        str | None, Option(metavar="NAME", help="Draw this vertex, and the groups that hold it.")
    ] = None,
    no_open: Annotated[bool, Option("--no-open", help="Only print the link.")] = False,
    as_json: Json = False,
) -> None:
    """Open Neo4j Browser, with the connection filled in and a first query ready.

    Example: isoclique browse web --group L1:35
    """

    if name is not None:
        url = database()[name].browser_url(group=group, vertex=vertex)
    elif group is None and vertex is None:
        url = listing_url(database().connection)
    else:
        raise BadParameter("--group and --vertex need the name of a graph")
    connection = database().connection
    password_file = connection.local.status().password_file if connection.local else None
    if as_json:
        print_json({"url": url, "username": connection.username, "password_file": password_file})
    else:
        where = f"the password in {password_file}" if password_file else "that server's password"
        print(url)
        print()
        print(printable(f"Sign in as {connection.username} with {where}"))
        print("Then run the query that waits in the editor.", flush=True)
    if not no_open and not webbrowser.open(url):
        print_note("No web browser could be opened here. Open the link yourself.")
