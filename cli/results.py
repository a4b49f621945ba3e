"""How the API's results read in a terminal, and as JSON."""

import shlex
import sys
from typing import Any

import isoclique as ic

from .output import print_table

_MOST_LEVELS = 40


def this_command() -> str:
    return shlex.join(["isoclique", *sys.argv[1:]])


def show_levels(hierarchy: ic.Hierarchy) -> None:
    records: list[dict[str, Any]] = list(hierarchy.records())
    if len(records) > _MOST_LEVELS:
        records[_MOST_LEVELS - 10 : -5] = [{"level": "..."}]
    print_table(records, f"\nIsolated {hierarchy.definition}")
    if not hierarchy.is_complete:
        print(
            f"The graph stands at level {hierarchy.depth}; that row's contraction is yet to come."
        )
