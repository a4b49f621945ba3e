"""`isoclique survey`: one row of answers for each graph, definition and seed."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, BadParameter, Option

import isoclique as ic

from .analyze import Cutoff, Rewirings
from .isolation import IgnoreHubs, Stars
from .options import Force, Json, with_groups
from .output import print_json, print_table
from .source import Source
lazy from ..analysis.survey import row_labels

_MOST_SEEDS = 100_000
_SHOWN = {
    "vertices": "vertices",
    "larger": "groups of 3+",
    "depth": "depth",
    "nested": "nested",
    "nested_share": "share",
    "gap": "gap",
    "hierarchy": "self-similar",
}


def _several(name: str, text: str) -> Any:
    return Option(name, metavar="LIST", help=text)


@dataclass
class Choices:
    """What the rows differ in. A list is values with commas between them."""

    c: Annotated[str | None, _several("--c", "Outgoing edges per member.  [default: 1]")] = None
    missing: Annotated[
        str | None, _several("--missing", "Links that a member may lack.  [default: 0]")
    ] = None
    min_size: Annotated[
        str | None, _several("--min-size", "The smallest size that counts.  [default: 2]")
    ] = None
    mu: Annotated[
        str | None, _several("--mu", "Add model graphs: degree k expands with chance MU / k^A.")
    ] = None
    a: Annotated[str | None, _several("--a", "The models' exponent.  [default: 1]")] = None
    n: Annotated[str | None, _several("--n", "Their prime vertices.  [default: 20000]")] = None
    m: Annotated[str | None, _several("--m", "Edges per prime vertex.  [default: 3]")] = None
    seed: Annotated[
        str | None,
        Option("--seed", "--seeds", metavar="LIST", help="Such as 1,2,3 or 1-20.  [default: 1]"),
    ] = None

    def given(self) -> dict[str, list[Any]]:
        lists = {name: text for name, text in vars(self).items() if text is not None}
        if self.mu is None and (stray := sorted({"a", "n", "m"}.intersection(lists))):
            raise BadParameter(f"--{stray[0]} is for model graphs, so give --mu too")
        return {
            name: _values(name, text, _seeds if name == "seed" else lambda word: [_number(word)])
            for name, text in lists.items()
        }


@with_groups
def survey(
    files: Annotated[list[str] | None, Argument(metavar="[FILE]...", help="Graph files.")] = None,
    *,
    choices: Choices,
    strict: Annotated[bool, Option("--strict", help="Ask for fewer than C k edges.")] = False,
    stars: Stars = False,
    ignore_hubs: IgnoreHubs = False,
    both: Annotated[
        bool, Option("--with-largest-component", help="Add a row for each largest component.")
    ] = False,
    rewirings: Rewirings = None,
    cutoff: Cutoff = None,
    output: Annotated[
        Path | None, Option("--output", "-o", help="Write all columns as CSV, TSV or Parquet.")
    ] = None,
    figure: Annotated[Path | None, Option(help="Draw the rows as SVG, PDF or PNG.")] = None,
    force: Force = False,
    as_json: Json = False,
    source: Source,
) -> None:
    """Ask of many graphs whether their cliques nest, and whether that is self-similar.

    A LIST is values with commas between them. Each combination gets a row.

    Example: isoclique survey web.txt.gz authors.gml --c 1,2 --mu 0.5 --figure survey.svg
    """
    if not (files or source.is_selection):
        source.require_unused()
    to_stdout = str(output) == "-"
    if to_stdout and as_json:
        raise BadParameter("give -o - or --json, but not both")
    settings: dict[str, Any] = choices.given()
    graphs: Any = {"selection": next(iter(files or []), None)} if source.is_selection else files
    table = ic.survey(
        graphs or [],
        strict=strict,
        stars=stars,
        ignore_hubs=ignore_hubs,
        largest_component=[False, True] if both else False,
        rewirings=rewirings,
        cutoff=cutoff,
        reader=source.graph,
        output=output,
        figure=figure,
        force=force,
        **settings,
    )
    rows = json.loads(table.to_json(orient="records", double_precision=15))
    if as_json:
        print_json(rows)
    elif not to_stdout:
        _print_rows(table, rows)


def _print_rows(table: Any, rows: list[dict[str, Any]]) -> None:
    seed = {"seed": "seed"} if table["seed"].nunique() > 1 else {}
    print_table(
        {"graph": label} | {head: _cell(key, row[key]) for key, head in (seed | _SHOWN).items()}
        for label, row in zip(row_labels(table), rows, strict=True)
    )


def _cell(key: str, value: Any) -> Any:
    styles = {"nested_share": ".1%", "gap": "z.2f"}
    return format(value, styles[key]) if key in styles and value is not None else value


def _values(name: str, text: str, parse: Callable[[str], list[Any]]) -> list[Any]:
    try:
        return [value for word in text.split(",") for value in parse(word.strip())]
    except ValueError:
        option = name.replace("_", "-")
        raise BadParameter(f"--{option} is {text!r}: give numbers, such as 1,2,3") from None


def _number(word: str) -> float:
    if re.fullmatch("0[0-9]+", word):  # the 000 of 20,000
        raise ValueError
    return int(word) if word.isdigit() else float(word)


def _seeds(word: str) -> list[int]:
    first, _, last = word.partition("-")
    seeds = range(int(first), int(last or first) + 1)
    if not 0 < len(seeds[: _MOST_SEEDS + 1]) <= _MOST_SEEDS:
        raise BadParameter(f"--seed {word} must ascend, and span at most {_MOST_SEEDS:,} seeds")
    return list(seeds)
