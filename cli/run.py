"""The command that does the whole job."""

import shlex
from typing import Annotated

from typer import BadParameter, Option

import isoclique as ic
lazy from isoclique.cluster import AnyGraph

from .analyze import Statistics, show_analysis
from .isolation import Isolated
from .options import Force, Json, Out, Replace, with_groups
from .output import print_json
from .results import show_levels, this_command
from .source import File, Source, Spark, graph_line
from .stored import Attach


@with_groups
def run(
    file: File = None,
    *,
    name: Annotated[str | None, Option(help="Store it so named.  [default: the file's]")] = None,
    out: Out = None,
    in_memory: Annotated[bool, Option("--in-memory", help="Store nothing in Neo4j.")] = False,
    report: Annotated[bool, Option(help="Analyse the levels and write the report.")] = True,
    replace: Replace = False,
    force: Force = False,
    attach: Attach = False,
    as_json: Json = False,
    statistics: Statistics,
    isolated: Isolated,
    source: Source,
    spark: Spark = None,
) -> None:
    """Do the whole job; without FILE, on a model graph.

    Example: isoclique run web.txt.gz --out web-report
    """
    if out and not report:
        raise BadParameter("--out is where the report goes, so leave out --no-report")
    graph: AnyGraph | ic.Selection | None = None
    if spark:
        graph = source.on_spark(file, spark)
    elif file is not None or source.is_selection:
        graph = source.open(file)
    else:
        source.require_unused()
    done = ic.run(
        graph,
        name=name,
        out=out,
        in_memory=in_memory,
        replace=replace,
        force=force,
        attach=attach,
        report=report,
        command=this_command(),
        **vars(statistics),
        **isolated.given(),
    )
    given = graph if isinstance(graph, ic.Graph) else done.hierarchy.graph
    if as_json:
        print_json(
            (done.analysis.to_dict() if done.analysis else {"levels": done.hierarchy.records()})
            | {"name": done.name, "input": given.summary(), "source": given.source}
            | {"report": done.report, "browser": done.browser_url}
        )
        return
    print(graph_line(done.name, given))
    show_levels(done.hierarchy)
    if done.analysis:
        show_analysis(done.analysis, done.report)
    if done.browser_url:
        print(f"Neo4j Browser: {done.browser_url.partition('?')[0]}")
        print(f"`isoclique browse {shlex.quote(done.name)}` opens it, and says how to sign in.")
