"""Results go to standard output; progress and notes to standard error."""

import json
import sys
from collections.abc import Iterable, Mapping
from typing import Any

lazy from rich import box
lazy from rich.console import Console
lazy from rich.table import Table
lazy from rich.text import Text

_WIDEST_PIPED_LINE = 160

closing_notes: list[str] = []
"""Said once the command has succeeded, so that a failure stays one line."""


def print_json(value: Any) -> None:
    print(json.dumps(value, indent=2, default=str, allow_nan=False))


def print_result(as_json: bool, value: Any, *lines: str) -> None:
    """`value` as JSON, or else the lines."""
    if as_json:
        print_json(value)
    else:
        print(*map(printable, lines), sep="\n")


def print_note(message: str) -> None:
    print(printable(message), file=sys.stderr)


def print_table(rows: Iterable[Mapping[str, Any]], title: str | None = None) -> None:

    rows = list(rows)
    if title:
        print(title)
    if not rows:
        return
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for key in rows[0]:
        numeric = any(_is_number(row.get(key)) for row in rows)
        table.add_column(
            Text(printable(key)), justify="right" if numeric else "left", overflow="fold"
        )
    for row in rows:
        table.add_row(*(Text(cell(row.get(key))) for key in rows[0]))
    Console(width=None if sys.stdout.isatty() else _WIDEST_PIPED_LINE).print(table)


def cell(value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int):
        return f"{value:,}"
    if isinstance(value, float):
        return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"
    return printable(str(value))


def printable(text: str) -> str:
    """Users' text must not steer the terminal."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)
