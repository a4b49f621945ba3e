"""The command that analyses a stored graph, and how an analysis is printed."""

import shutil
import textwrap
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from typer import Option

import isoclique as ic
lazy from isoclique.job import write_report

from .options import Force, Json, Name, Out, database, with_groups
from .output import print_json, print_table, printable
from .results import show_levels, this_command
from .source import graph_line

Rewirings = Annotated[
    int | None, Option(min=0, help="How many random graphs to compare with.  [default: by size]")
]
Cutoff = Annotated[
    int | None, Option(min=2, metavar="K", help="Fit clique sizes from K.  [default: 3]")
]


@dataclass
class Statistics:
    rewirings: Rewirings = None
    seed: Annotated[int, Option(min=0, help="For the random graphs.")] = 1
    cutoff: Cutoff = None


@with_groups
def analyze(
    name: Name,
    out: Out = None,
    as_json: Json = False,
    force: Force = False,
    *,
    statistics: Statistics,
) -> None:
    """Compare the stored levels with theory, and write the report.

    Example: isoclique analyze web --out web-report
    """
    analysis = database()[name].analyze(**vars(statistics))
    report = write_report(analysis, out, this_command(), force)
    if as_json:
        print_json(analysis.to_dict() | {"name": name, "report": report})
        return
    print(graph_line(name, analysis.hierarchy.graph))
    show_levels(analysis.hierarchy)
    show_analysis(analysis, report)


def show_analysis(analysis: ic.Analysis, report: Path | None) -> None:
    if comparison := analysis.comparison:
        print_table(comparison.summary(), "\nBeside the theory")
        for note in comparison.notes:
            _paragraph(note)
    if links := analysis.evidence.links:
        print_table(links.bicliques, "\nComplete bipartite subgraphs")
    for conclusion in analysis.conclusions:
        print()
        print(printable(f"{conclusion.question} {conclusion.answer}"))
        _paragraph(conclusion.text, "  ")
    print(f"\nReport: {printable(str(report))}")


def _paragraph(text: str, indent: str = "") -> None:
    width = min(shutil.get_terminal_size((100, 24)).columns, 100)
    print(textwrap.fill(printable(text), width, initial_indent=indent, subsequent_indent=indent))
