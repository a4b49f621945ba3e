"""The options that say what counts as isolated."""

from dataclasses import dataclass
from typing import Annotated, Any

from typer import Option

lazy from isoclique.memory import Isolation

Strict = Annotated[bool, Option("--strict", help="Ask for fewer than C k of them.")]
Stars = Annotated[bool, Option("--stars", help="Isolated stars instead of cliques.")]
IgnoreHubs = Annotated[
    bool, Option("--ignore-hubs", help="Find a group even if a very busy vertex could join it.")
]


@dataclass
class Isolated:
    c: Annotated[
        float | None, Option("--c", help="Allow a k-clique C k outgoing edges.  [default: 1]")
    ] = None
    strict: Strict = False
    min_size: Annotated[int | None, Option(help="The smallest size that counts.  [default: 2]")] = (
        None
    )
    stars: Stars = False
    missing: Annotated[
        int | None,
        Option(metavar="M", help="Near-cliques: each member may lack M links to the others."),
    ] = None
    ignore_hubs: IgnoreHubs = False

    def given(self) -> Isolation:
        given: Any = {k: v for k, v in vars(self).items() if v is not None and v is not False}
        return given  # type: ignore[no-any-return]
