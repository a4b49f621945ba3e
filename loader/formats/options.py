"""What a user may say about how to read a graph."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

import pandas as pd
import pyarrow as pa

from ...core.errors import InputError

type Column = str | int
"""A heading, or a position from 1."""
type NodeTable = str | os.PathLike[str] | pd.DataFrame | pa.Table


@dataclass(frozen=True)
class Options:
    """The keywords of `read`."""

    format: str | None = None
    columns: Sequence[Column] | None = None
    header: bool | None = None
    encoding: str | None = None
    delimiter: str | None = None
    weight: Column | None = None
    nodes: NodeTable | None = None
    two_mode: bool = False
    mutual: bool = False
    directed: bool = False
    largest_component: bool = False

    def __post_init__(self) -> None:
        if self.columns is not None:
            columns = self.columns.split(",") if isinstance(self.columns, str) else self.columns
            if len(columns) != 2:
                raise InputError("--columns takes two names or positions. Give SOURCE,TARGET.")
            object.__setattr__(self, "columns", list(columns))

    def given(self) -> dict[str, Any]:
        values = ((field, getattr(self, field.name)) for field in fields(self))
        return {field.name: value for field, value in values if value is not field.default}
