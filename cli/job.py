"""The commands that take a graph through the job."""

import shlex
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, BadParameter, Option

import isoclique as ic

from .options import Isolated, Json, Name, Out, Replace, Source, Statistics, database, with_groups
from .output import print_json, print_table, printable
from .results import graph_line, show_analysis, show_graph, show_levels, this_command

File = Annotated[str | None, Argument(metavar="[FILE]", help="A graph file; - for standard input.")]
_MEMBERS_SHOWN = 8


@with_groups
def run(
    file: File = None,
    *,
    name: Annotated[str | None, Option(help="Store it so named.  [default: the file's]")] = None,
    out: Out = None,
    in_memory: Annotated[bool, Option("--in-memory", help="Store nothing in Neo4j.")] = False,
    report: Annotated[bool, Option(help="Analyse the levels and write the report.")] = True,
    replace: Replace = False,
    as_json: Json = False,
    statistics: Statistics,
    isolated: Isolated,
    source: Source,
) -> None:
    """Do the whole job; without FILE, on a model graph.

    Example: isoclique run web.txt.gz --out web-report
    """
    if out and not report:
        raise BadParameter("--out is where the report goes, so leave out --no-report")
    if file is None and not source.is_selection:
        source.require_unused()
    graph = source.open(file) if file is not None or source.is_selection else None
    done = ic.run(
        graph,
        name=name,
        out=out,
        in_memory=in_memory,
        replace=replace,
        report=report,
        command=this_command(),
        **vars(statistics),
        **isolated.given(),
    )
    given = graph if isinstance(graph, ic.Graph) else done.hierarchy.graph
    if as_json:
        print_json(
            (done.analysis.to_dict() if done.analysis else {"levels": done.hierarchy.records()})
            | {"name": done.name, "input": given.summary()}
            | {"report": done.report, "browser": done.browser_url}
        )
        return
    print(graph_line(done.name, given))
    show_levels(done.hierarchy)
    if done.analysis:
        show_analysis(done.analysis)
        print(f"\nReport: {printable(str(done.report))}")
    if done.browser_url:
        print(f"Neo4j Browser: {done.browser_url.partition('?')[0]}")
        print(f"`isoclique browse {shlex.quote(done.name)}` opens it, and says how to sign in.")


@with_groups
def load(
    file: File = None,
    *,
    name: Annotated[str, Option(help="The name to store it under.")],
    replace: Replace = False,
    as_json: Json = False,
    source: Source,
) -> None:
    """Store a graph in Neo4j.

    Example: isoclique load web.txt.gz --name web
    """
    graph = source.open(file)
    stored = database().load(graph, name, replace=replace)
    shown = stored.to_graph() if source.is_selection else graph
    show_graph(f"Stored {name}", shown, as_json, name=name)


@with_groups
def find(
    graph: Annotated[
        str | None, Argument(metavar="[NAME|FILE]", help="A file, or else a stored graph.")
    ] = None,
    *,
    limit: Annotated[int, Option(min=0, help="How many the table shows.")] = 20,
    output: Annotated[
        Path | None, Option("--output", "-o", help="Write a row per member: CSV, TSV or Parquet.")
    ] = None,
    write: Annotated[
        str | None, Option(metavar="PROPERTY", help="Store each of your nodes' clique in this.")
    ] = None,
    replace: Annotated[bool, Option("--replace", help="Let --write overwrite.")] = False,
    as_json: Json = False,
    isolated: Isolated,
    source: Source,
) -> None:
    """List the isolated cliques, largest first.

    Example: isoclique find web --min-size 5
    """
    if write is not None and not source.is_selection:
        raise BadParameter("--write needs your own nodes: give --label, --type or --pairs")
    if source.is_selection:
        cliques = source.open(graph).find_cliques(write=write, replace=replace, **isolated.given())
    elif graph is None or graph == "-" or _is_file(graph):
        cliques = ic.find_cliques(source.open(graph), **isolated.given())
    elif graph in database():
        source.require_unused()
        cliques = database()[graph].find_cliques(**isolated.given())
    else:
        raise ic.InputError(
            f"{graph!r} is neither a file nor a stored graph. Check the path, or `isoclique list`."
        )
    if output:
        ic.write_table(ic.found_table(cliques), output)
    if as_json:
        columns = cliques.columns()
        rows = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
        print_json({"count": len(cliques), "definition": vars(cliques.definition), "cliques": rows})
        return
    rows = [_clique_row(cliques, index) for index in range(min(limit, len(cliques)))]
    print_table(rows, f"{len(cliques):,} isolated {cliques.definition}")
    if len(rows) < len(cliques) and not output:
        print("--limit, --json or -o FILE gives the rest.")


@with_groups
def contract(
    name: Name,
    *,
    levels: Annotated[int | None, Option(min=0, help="How many more.  [default: all]")] = None,
    as_json: Json = False,
    isolated: Isolated,
) -> None:
    """Contract a stored graph in place.

    Example: isoclique contract web --levels 2
    """
    hierarchy = database()[name].contract(levels, **isolated.given())
    if as_json:
        print_json({"name": name, "level": hierarchy.depth, "levels": hierarchy.records()})
    else:
        print(printable(f"{name} stands at level {hierarchy.depth}."))
        show_levels(hierarchy)


def restore(
    name: Name,
    level: Annotated[int, Option(help="The level to go back to.")] = 0,
    as_json: Json = False,
) -> None:
    """Undo contractions, exactly.

    Example: isoclique restore web --level 1
    """
    database()[name].restore(level)
    if as_json:
        print_json({"name": name, "level": level})
    else:
        print(printable(f"{name} stands at level {level}."))


@with_groups
def analyze(name: Name, out: Out = None, as_json: Json = False, *, statistics: Statistics) -> None:
    """Compare the stored levels with theory, and write the report.

    Example: isoclique analyze web --out web-report
    """
    from isoclique.job import write_report

    analysis = database()[name].analyze(**vars(statistics))
    report = write_report(analysis, name, out, this_command())
    if as_json:
        print_json(analysis.to_dict() | {"name": name, "report": report})
        return
    print(graph_line(name, analysis.hierarchy.graph))
    show_levels(analysis.hierarchy)
    show_analysis(analysis)
    print(f"\nReport: {printable(str(report))}")


def _is_file(text: str) -> bool:
    return Path(text).exists() and not Path(text).is_dir()  # a pipe counts


def _clique_row(cliques: "ic.Cliques", index: int) -> dict[str, Any]:
    members = cliques.vertices_of(index)
    vertices = members[:_MEMBERS_SHOWN]
    graph = cliques.graph
    names = graph.ids_of(vertices) if graph.labels is None else graph.names_of(vertices)
    return {
        "size": len(members),
        "outgoing": int(cliques.outgoing[index]),
        "chosen": bool(cliques.chosen[index]),
        "members": " | ".join(map(str, names)) + (" | ..." if len(vertices) < len(members) else ""),
    }
