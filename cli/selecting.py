"""The options that choose part of the user's own Neo4j data, and that write results to it."""

import json
from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated, Any

from typer import BadParameter, Option

import isoclique as ic

from .options import Force, database

Param = Annotated[
    list[str] | None,
    Option("--param", "-p", metavar="NAME=VALUE", help="Bind $NAME to JSON, or else text."),
]


@dataclass
class Selecting:
    label: Annotated[
        list[str] | None, Option(help="Take your Neo4j nodes with this label. Repeatable.")
    ] = None
    type: Annotated[
        list[str] | None, Option(help="Take your relationships of this type. Repeatable.")
    ] = None
    via: Annotated[
        list[str] | None,
        Option(
            metavar="LABEL", help="Link nodes that share a neighbour of this label. Repeatable."
        ),
    ] = None
    max_degree: Annotated[
        int | None, Option(metavar="D", help="With --via, skip neighbours shared by more than D.")
    ] = None
    pairs: Annotated[
        str | None, Option(metavar="CYPHER", help="Take the pairs that this query returns.")
    ] = None
    param: Param = None
    key: Annotated[
        str | None, Option(metavar="PROPERTY", help="Name your nodes by this unique property.")
    ] = None

    @property
    def is_selection(self) -> bool:
        return bool(self.label or self.type or self.via or self.pairs)

    def select(self, **reading: Any) -> ic.Selection:
        """`reading` holds the options that apply to files too, such as `mutual` and `weight`."""
        return database().select(
            self.label or (),
            self.type or (),
            via=self.via or (),
            max_degree=self.max_degree,
            pairs=self.pairs,
            parameters=bound(self.param),
            key=self.key,
            **reading,
        )


@dataclass
class Marking:
    write: Annotated[
        str | None, Option(metavar="PROPERTY", help="Store each of your nodes' group in this.")
    ] = None
    replace: Annotated[
        bool, Option("--replace", help="Clear what an earlier --write set, on any node.")
    ] = False
    force: Force = False

    def require_nodes(self, selecting: Selecting) -> None:
        if self.write is not None and not selecting.is_selection:
            raise BadParameter(
                "--write needs your own nodes: give --label, --type, --via or --pairs"
            )


def bound(given: list[str] | None) -> dict[str, Any]:
    """The parameters that `--param` options give."""
    parameters = {}
    for assignment in given or []:
        name, equals, value = assignment.partition("=")
        if not equals:
            raise BadParameter(f"--param {assignment!r} has no value: write NAME=VALUE")
        parameters[name] = value
        with suppress(ValueError):
            parameters[name] = json.loads(value)
    return parameters
