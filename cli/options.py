"""Options that several commands share, each group declared once."""

import inspect
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import isoclique as ic

Name = Annotated[str, Argument(help="A stored graph's name.", metavar="NAME")]
Json = Annotated[bool, Option("--json", help="Print the result as JSON.")]
Replace = Annotated[bool, Option("--replace", help="Replace a stored graph of the same name.")]
Force = Annotated[bool, Option("--force", help="Go on even if that destroys something of yours.")]
Out = Annotated[
    Path | None,
    Option(metavar="DIR", help="Write report.html here, beside its figures and tables."),
]
Seed = Annotated[int | None, Option(help="Makes the result repeatable. By default one is drawn.")]


_opened: list[ic.Database] = []


def database() -> ic.Database:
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
