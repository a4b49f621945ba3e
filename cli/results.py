"""How the API's results read in a terminal, and as JSON."""

import shlex
import shutil
import sys
import textwrap
from typing import Any

import isoclique as ic

from .output import print_json, print_table, printable

_MOST_LEVELS = 40


def this_command() -> str:
    return shlex.join(["isoclique", *sys.argv[1:]])


def graph_line(subject: str, graph: "ic.Graph") -> str:
    line = f"{subject}: {graph.vertex_count:,} vertices, {graph.edge_count:,} edges"
    if graph.dropped_loops or graph.dropped_repeats or graph.dropped_one_way:
        line += f"; dropped {graph.dropped_loops:,} loops and {graph.dropped_repeats:,} repeats"
    if graph.dropped_one_way:
        line += f", and {graph.dropped_one_way:,} arcs without an opposite"
    return printable(line)


def show_graph(subject: str, graph: "ic.Graph", as_json: bool, **more: Any) -> None:
    if as_json:
        print_json({**more, **graph.summary(), "source": graph.source})
    else:
        print(graph_line(subject, graph))


def show_levels(hierarchy: "ic.Hierarchy") -> None:
    records: list[dict[str, Any]] = list(hierarchy.records())
    if len(records) > _MOST_LEVELS:
        records[_MOST_LEVELS - 10 : -5] = [{"level": "..."}]
    print_table(records, f"\nIsolated {hierarchy.definition}")
    if not hierarchy.is_complete:
        print(
            f"The graph stands at level {hierarchy.depth}; that row's contraction is yet to come."
        )


def show_analysis(analysis: "ic.Analysis") -> None:
    if comparison := analysis.comparison:
        print_table(comparison.summary(), "\nBeside the theory")
        for note in comparison.notes:
            _paragraph(note)
        if comparison.bicliques is not None:
            rows: Any = comparison.bicliques.to_dict("records")
            print_table(rows, "\nComplete bipartite subgraphs")
    for conclusion in analysis.to_dict()["conclusions"]:
        print()
        print(printable(f"{conclusion['question']} {conclusion['answer']}"))
        _paragraph(conclusion["text"], "  ")


def _paragraph(text: str, indent: str = "") -> None:
    width = min(shutil.get_terminal_size((100, 24)).columns, 100)
    print(textwrap.fill(printable(text), width, initial_indent=indent, subsequent_indent=indent))
