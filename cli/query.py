"""The command that runs a Cypher statement."""

import json
import sys
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option
lazy import pandas as pd

import isoclique as ic

from .listing import finite, require_table_path
from .options import Force, Json, database
from .output import print_json, print_note, print_table
from .selecting import Param, bound


def query(
    cypher: Annotated[str, Argument(metavar="CYPHER", help="A statement; - for standard input.")],
    param: Param = None,
    output: Annotated[
        Path | None, Option("--output", "-o", help="Write the rows: CSV, TSV or Parquet.")
    ] = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Run a Cypher statement.

    Example: isoclique query 'MATCH (c:Clique {graph: $g}) RETURN count(c)' -p g=web
    """
    parameters = bound(param)
    require_table_path(output, ["-"] if cypher == "-" else [], force=force)
    text = sys.stdin.read() if cypher == "-" else cypher
    columns, records = database().connection.run(text, parameters)
    rows = [record.data() for record in records]
    if output:
        _write(columns, rows, output)
    if as_json:
        print_json(finite(rows))
    elif output:
        print_note(f"Wrote {len(rows):,} rows to {output}.")
    elif rows:
        # Numbers here may be ids or years, so they get no separators and no rounding.
        print_table({key: _exact(value) for key, value in row.items()} for row in rows)
    else:
        print_note("No rows.")


def _write(columns: list[str], rows: list[dict[str, Any]], output: Path) -> None:
    # As objects, or a column of ids with a null in it would turn into floats.
    ic.write_table(pd.DataFrame(finite(rows), columns=columns, dtype=object), output)


def _exact(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, default=str, ensure_ascii=False)
