"""The command that lists the near-closed groups, the most telling first."""

from dataclasses import asdict, dataclass
from typing import Annotated

from typer import Option

import isoclique as ic

from .isolation import Strict
from .listing import Listing, finite
from .options import with_groups
from .output import print_json
from .rank_table import print_ranking
from .selecting import Marking
from .source import Source, Spark
from .subject import NameOrFile, open_subject


@dataclass
class Rings:
    """As the options of `find`, with defaults that suit real rings."""

    c: Annotated[float, Option("--c", help="Allow a group of k C k outgoing edges.")] = 5
    strict: Strict = False
    min_size: Annotated[int, Option(help="The smallest size that counts.")] = 5
    missing: Annotated[int, Option(metavar="M", help="Let a member lack links to M others.")] = 2
    ignore_hubs: Annotated[
        bool, Option(help="Count a group although a far busier vertex could be added to it.")
    ] = True


@with_groups
def rank(
    graph: NameOrFile = None,
    *,
    show: Annotated[
        list[str] | None,
        Option(metavar="PROPERTY", help="Add this attribute of the members. Repeatable."),
    ] = None,
    listing: Listing,
    marking: Marking,
    rings: Rings,
    source: Source,
    spark: Spark = None,
) -> None:
    """List the near-closed groups, the most unlikely first.

    Example: isoclique rank payments.csv --weight amount
    """
    marking.require_nodes(source)
    listing.require_writable([graph], force=marking.force)
    subject = source.on_spark(graph, spark) if spark else open_subject(graph, source)
    ranking = ic.rank(subject, show=show or (), **vars(rings), **vars(marking))
    listing.write(ranking.member_table, ranking.graph, force=marking.force)
    if listing.as_json:
        groups = finite(ranking.records()) if show else ranking.records()
        counts = {"count": len(ranking), "found": ranking.found}
        about = {"definition": asdict(ranking.definition), "source": ranking.graph.source}
        print_json(counts | about | {"groups": groups})
    elif listing.has_table:
        print_ranking(ranking, listing.limit)
        listing.point_to_the_rest(len(ranking))
