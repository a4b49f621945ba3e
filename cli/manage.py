"""The commands that look after the stored graphs."""

import json
import math
import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, BadParameter, Option

import isoclique as ic

from .options import Json, Name, database
from .output import print_json, print_note, print_table, printable


def export(
    name: Name,
    output: Annotated[
        Path, Option("--output", "-o", help="The file; its suffix chooses the format.")
    ],
    level: Annotated[int | None, Option(help="The level.  [default: the current one]")] = None,
    table: Annotated[
        Literal["cliques", "membership"] | None, Option(help="This table instead of the graph.")
    ] = None,
    format: Annotated[str | None, Option(help="The format, whatever the suffix.")] = None,
) -> None:
    """Write a level, or a table of the cliques, to a file.

    Example: isoclique export web -o web.graphml --level 1
    """
    ic.export(database()[name].hierarchy(), output, level=level, table=table, format=format)
    if str(output) != "-":
        print_note(f"Wrote {output}.")


def query(
    cypher: Annotated[str, Argument(metavar="CYPHER", help="A statement; - for standard input.")],
    param: Annotated[
        list[str] | None,
        Option("--param", "-p", metavar="NAME=VALUE", help="Bind $NAME to JSON, or else text."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Run a Cypher statement.

    Example: isoclique query 'MATCH (c:Clique {graph: $g}) RETURN count(c)' -p g=web
    """
    parameters = {}
    for given in param or []:
        name, equals, value = given.partition("=")
        if not equals:
            raise BadParameter(f"--param {given!r} has no value: write NAME=VALUE")
        parameters[name] = value
        with suppress(ValueError):
            parameters[name] = json.loads(value)
    rows = database().rows(sys.stdin.read() if cypher == "-" else cypher, **parameters)
    if as_json:
        print_json(_finite(rows))
    elif rows:
        # Numbers here may be ids or years, so they get no separators and no rounding.
        print_table({key: _exact(value) for key, value in row.items()} for row in rows)
    else:
        print_note("No rows.")


def list_graphs(as_json: Json = False) -> None:
    """List the stored graphs, with their sizes at level 0.

    Example: isoclique list --json
    """
    records = database().records()
    if as_json:
        print_json(records)
    elif records:
        print_table(record | {"source": _origin(record["source"])} for record in records)
    else:
        print_note("No graph is stored. `isoclique load FILE --name NAME` stores one.")


def drop(name: Name, as_json: Json = False) -> None:
    """Delete a stored graph, and nothing else.

    Example: isoclique drop web
    """
    database()[name].drop()
    if as_json:
        print_json({"name": name, "dropped": True})
    else:
        print(printable(f"Dropped {name}."))


def _origin(source: Any) -> str:
    if not isinstance(source, dict):
        return ""
    parts = [source.get("file") or source.get("model") or "Neo4j data" * ("selection" in source)]
    parts += [f"{key}={value}" for key, value in source.get("parameters", {}).items() if value]
    if "expansion" in source:
        parts.append(f"mu={source['expansion']['mu']}")
    return " ".join(parts)


def _exact(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, default=str, ensure_ascii=False)


def _finite(value: Any) -> Any:
    """JSON has no NaN or infinity."""
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if type(value) in (list, tuple):
        return [_finite(item) for item in value]
    if isinstance(value, tuple):  # the driver's durations and points
        return str(value)
    return None if isinstance(value, float) and not math.isfinite(value) else value
