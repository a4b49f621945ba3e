"""The commands that store, change, list and delete graphs in Neo4j."""

from typing import Annotated, Any

from typer import Option

import isoclique as ic

from .isolation import Isolated
from .options import Force, Json, Name, Replace, database, with_groups
from .output import print_json, print_note, print_result, print_table, printable
from .results import show_levels
from .source import File, Source, show_graph
lazy from ..store.record import State, describe

Attach = Annotated[
    bool, Option("--attach", help="With --key, also tie each vertex to your node by STANDS_FOR.")
]


@with_groups
def load(
    file: File = None,
    *,
    name: Annotated[str, Option(help="The name to store it under.")],
    replace: Replace = False,
    force: Force = False,
    attach: Attach = False,
    as_json: Json = False,
    source: Source,
) -> None:
    """Store a graph in Neo4j.

    Example: isoclique load web.txt.gz --name web
    """
    graph = source.open(file)
    stored = database().load(graph, name, replace=replace, force=force, attach=attach)
    shown = graph if isinstance(graph, ic.Graph) else stored.to_graph()
    show_graph(f"Stored {name}", shown, as_json, name=name)


@with_groups
def contract(
    name: Name,
    *,
    levels: Annotated[int | None, Option(min=0, help="How many more.  [default: all]")] = None,
    force: Force = False,
    as_json: Json = False,
    isolated: Isolated,
) -> None:
    """Contract a stored graph in place.

    Example: isoclique contract web --levels 2
    """
    hierarchy = database()[name].contract(levels, force=force, **isolated.given())
    if as_json:
        print_json({"name": name, "level": hierarchy.depth, "levels": hierarchy.records()})
    else:
        print(printable(f"{name} stands at level {hierarchy.depth}."))
        show_levels(hierarchy)


def restore(
    name: Name,
    level: Annotated[int, Option(help="The level to go back to.")] = 0,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Undo contractions, exactly.

    Example: isoclique restore web --level 1
    """
    database()[name].restore(level, force=force)
    print_result(as_json, {"name": name, "level": level}, f"{name} stands at level {level}.")


def list_graphs(as_json: Json = False) -> None:
    """List the stored graphs, with their sizes at level 0 and when each was last read.

    Example: isoclique list --json
    """
    records = database().records()
    if as_json:
        print_json(records)
    elif records:
        print_table(map(_listed, records))
    else:
        print_note("No graph is stored. `isoclique load FILE --name NAME` stores one.")


def drop(name: Name, force: Force = False, as_json: Json = False) -> None:
    """Delete a stored graph, and nothing else.

    Example: isoclique drop web
    """
    database()[name].drop(force=force)
    print_result(as_json, {"name": name, "dropped": True}, f"Dropped {name}.")


def _listed(record: dict[str, Any]) -> dict[str, Any]:
    is_readable = record["state"] in list(State)
    shown = record | {"source": describe(record["source"]) if is_readable else ""}
    read_at = str(shown.pop("read_at") or "")
    return shown | {"last read": read_at.replace("T", " ").replace("+00:00", " UTC")}
