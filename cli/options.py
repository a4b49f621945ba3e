"""Options that several commands share, each group declared once."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, BadParameter, Option

import isoclique as ic

if TYPE_CHECKING:
    from isoclique.memory import Isolation

Name = Annotated[str, Argument(help="A stored graph's name.", metavar="NAME")]
Json = Annotated[bool, Option("--json", help="Print the result as JSON.")]
Replace = Annotated[bool, Option("--replace", help="Replace a stored graph of the same name.")]
Out = Annotated[
    Path | None,
    Option(metavar="DIR", help="Write report.html here, beside its figures and tables."),
]
Seed = Annotated[int | None, Option(help="Makes the result repeatable. By default one is drawn.")]


@dataclass
class Statistics:
    rewirings: Annotated[
        int | None, Option(min=0, help="How many random rewirings.  [default: by size]")
    ] = None
    seed: Annotated[int, Option(min=0, help="For the rewirings and the bootstrap.")] = 1


@dataclass
class Isolated:
    c: Annotated[
        float | None, Option("--c", help="Allow a k-clique C k outgoing edges.  [default: 1]")
    ] = None
    strict: Annotated[bool, Option("--strict", help="Ask for fewer than C k of them.")] = False
    min_size: Annotated[int | None, Option(help="The smallest size that counts.  [default: 2]")] = (
        None
    )
    stars: Annotated[bool, Option("--stars", help="Isolated stars instead of cliques.")] = False

    def given(self) -> "Isolation":
        given: Any = {k: v for k, v in vars(self).items() if v is not None and v is not False}
        return given  # type: ignore[no-any-return]


@dataclass
class Source:
    """How to read a file, or which of the user's own Neo4j data to take instead."""

    format: Annotated[str | None, Option(help="The file's format, if it is not plain.")] = None
    columns: Annotated[
        str | None, Option(metavar="SOURCE,TARGET", help="Column names, or positions from 1.")
    ] = None
    header: Annotated[
        bool | None, Option("--header/--no-header", help="Whether the first row names the columns.")
    ] = None
    delimiter: Annotated[str | None, Option(help="What separates the columns.")] = None
    encoding: Annotated[str | None, Option(help="The file's encoding.  [default: UTF-8]")] = None
    mutual: Annotated[bool, Option("--mutual", help="Only two opposite arcs make an edge.")] = False
    label: Annotated[
        list[str] | None, Option(help="Take your Neo4j nodes with this label. Repeatable.")
    ] = None
    type: Annotated[
        list[str] | None, Option(help="Take your relationships of this type. Repeatable.")
    ] = None
    pairs: Annotated[
        str | None, Option(metavar="CYPHER", help="Take the pairs that this query returns.")
    ] = None
    key: Annotated[
        str | None, Option(metavar="PROPERTY", help="Name your nodes by this unique property.")
    ] = None

    @property
    def is_selection(self) -> bool:
        return bool(self.label or self.type or self.pairs)

    def open(self, file: str | None) -> Any:
        """The file's `Graph`, or the `Selection`."""
        if self.is_selection:
            self._refuse("is for a file", "format", "columns", "header", "delimiter", "encoding")
            if file is not None:
                raise BadParameter("give a file, or --label, --type or --pairs, but not both")
            return database().select(
                self.label or (),
                self.type or (),
                pairs=self.pairs,
                key=self.key,
                mutual=self.mutual,
            )
        if file is None:
            raise BadParameter("give a file, or choose Neo4j data with --label, --type or --pairs")
        self._refuse("needs --label, --type or --pairs", "key")
        return ic.read(
            file,
            format=self.format,
            columns=None if self.columns is None else self.columns.split(","),
            header=self.header,
            delimiter=self.delimiter,
            encoding=self.encoding,
            mutual=self.mutual,
        )

    def require_unused(self) -> None:
        self._refuse("is for a file or your own Neo4j data", *vars(self))

    def _refuse(self, why: str, *names: str) -> None:
        for name in names:
            if getattr(self, name) != getattr(Source, name):
                raise BadParameter(f"--{name} {why}")


_opened: list["ic.Database"] = []


def database() -> "ic.Database":
    """The command's one connection."""
    if not _opened:
        _opened.append(ic.connect())
    return _opened[0]


def close_database() -> None:
    while _opened:
        _opened.pop().close()


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Show Typer a dataclass parameter as its fields, and hand the command the dataclass."""
    groups: dict[str, Any] = {}
    flat: list[inspect.Parameter] = []
    for parameter in inspect.signature(command).parameters.values():
        if hasattr(parameter.annotation, "__dataclass_fields__"):
            groups[parameter.name] = parameter.annotation
            flat += inspect.signature(parameter.annotation).parameters.values()
        else:
            flat.append(parameter)

    @wraps(command)
    def grouped(**values: Any) -> None:
        for name, group in groups.items():
            values[name] = group(**{key: values.pop(key) for key in group.__dataclass_fields__})
        command(**values)

    flat = [parameter.replace(kind=parameter.KEYWORD_ONLY) for parameter in flat]
    grouped.__signature__ = inspect.Signature(flat)  # type: ignore[attr-defined]
    grouped.__annotations__ = {parameter.name: parameter.annotation for parameter in flat}
    return grouped
