"""The command that lists a graph's isolated cliques."""

from dataclasses import asdict
from typing import Any

import isoclique as ic

from .isolation import Isolated
from .listing import Listing
from .options import with_groups
from .output import print_json, print_table
from .selecting import Marking
from .source import Source, Spark
from .subject import NameOrFile, open_subject

_MEMBERS_SHOWN = 8


@with_groups
def find(
    graph: NameOrFile = None,
    *,
    listing: Listing,
    marking: Marking,
    isolated: Isolated,
    source: Source,
    spark: Spark = None,
) -> None:
    """List the isolated cliques, largest first.

    Example: isoclique find web --min-size 5
    """
    marking.require_nodes(source)
    listing.require_writable([graph], force=marking.force)
    subject = source.on_spark(graph, spark) if spark else open_subject(graph, source)
    if isinstance(subject, ic.StoredGraph):
        cliques = subject.find_cliques(**isolated.given())
    elif isinstance(subject, ic.Selection):
        cliques = subject.find_cliques(**vars(marking), **isolated.given())
    else:
        cliques = ic.find_cliques(subject, **isolated.given())
    listing.write(lambda: ic.found_table(cliques), cliques.graph, force=marking.force)
    if listing.as_json:
        columns = cliques.columns()
        rows = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
        about = {"definition": asdict(cliques.definition), "source": cliques.graph.source}
        print_json({"count": len(cliques), **about, "cliques": rows})
    elif listing.has_table:
        rows = [_clique_row(cliques, index) for index in range(min(listing.limit, len(cliques)))]
        print_table(rows, f"{len(cliques):,} isolated {cliques.definition}")
        listing.point_to_the_rest(len(cliques))


def _clique_row(cliques: ic.Cliques, index: int) -> dict[str, Any]:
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
