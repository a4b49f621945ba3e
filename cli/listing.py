"""Where a list of groups goes: a table of the first few, JSON, or a file."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from typer import BadParameter, Option

import isoclique as ic

from .options import Json
lazy from ..loader.files import require_distinct, require_not_source
lazy from ..loader.write import TABLE_FORMATS, format_for


@dataclass
class Listing:
    limit: Annotated[int, Option(min=0, help="How many the table shows.")] = 20
    output: Annotated[
        Path | None, Option("--output", "-o", help="Write a row per member: CSV, TSV or Parquet.")
    ] = None
    as_json: Json = False

    @property
    def has_table(self) -> bool:
        return str(self.output) != "-"

    def require_writable(self, inputs: list[object], *, force: bool) -> None:
        if self.as_json and not self.has_table:
            raise BadParameter("--json and -o - both go to standard output, so give only one")
        require_table_path(self.output, inputs, force=force)

    def write(self, table: Callable[[], Any], graph: ic.Graph, *, force: bool) -> None:
        """The table is made only if a file is wanted."""
        if self.output:
            require_not_source(self.output, graph, force=force)  # a stored graph's file too
            ic.write_table(table(), self.output)

    def point_to_the_rest(self, total: int) -> None:
        if self.limit < total and not self.output:
            print("--limit, --json or -o FILE gives the rest.")


def require_table_path(output: Path | None, inputs: list[object], *, force: bool) -> None:
    """Refuse before the work a file that is an input, or whose suffix is no table's."""
    if output:
        require_distinct([output], inputs, force=force)
        format_for(output, None, TABLE_FORMATS)


def finite(value: Any) -> Any:
    """The user's values as JSON can hold them, which is without NaN or infinity."""
    if isinstance(value, dict):
        return {key: finite(item) for key, item in value.items()}
    if type(value) in (list, tuple):
        return [finite(item) for item in value]
    if isinstance(value, tuple):  # the driver's durations and points
        return str(value)
    return None if isinstance(value, float) and not math.isfinite(value) else value
