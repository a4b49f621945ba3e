"""Rank the near-closed groups of any graph: in memory, stored, or the user's own in Neo4j."""

from collections.abc import Sequence
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc

from isoclique.analysis.ranking.result import Describe, Ranking
from isoclique.cluster import AnyGraph, in_spark
from isoclique.core.cliques import find_cliques
from isoclique.core.compiled import Int32s
from isoclique.core.definition import Definition
from isoclique.core.errors import InputError
from isoclique.core.graph import Graph
from isoclique.loader.objects import as_graph
from isoclique.queries.selection.marks import write_marks
from isoclique.queries.selection.read import read_recorded
from isoclique.selection import Selection
from isoclique.store.pull import UNKNOWN
from isoclique.stored import StoredGraph
lazy from isoclique.spark import job

_NAMES_SHOWN = 20


def rank(
    graph: AnyGraph | StoredGraph | Selection,
    *,
    c: float = 5,
    strict: bool = False,
    min_size: int = 5,
    missing: int = 2,
    ignore_hubs: bool = True,
    show: str | Sequence[str] = (),
    write: str | None = None,
    replace: bool = False,
    force: bool = False,
) -> Ranking:
    """Find the near-closed groups, settle their overlaps, and put the most unlikely first.

    A score of s means that a random graph with the same degrees would put that many edges among
    those members about once in 10^s times.

    Args:
        graph: Whatever `as_graph` takes, edges in Spark, a `Selection`, or a `StoredGraph`. Of a
            stored graph the original vertices are ranked, however far it is contracted.
        c: A group of k members may have c k edges that leave it.
        strict: Whether it must have fewer than c k.
        min_size: The fewest members of a group.
        missing: The most members to which one member may lack a link. It always has links to two
            thirds of the others.
        ignore_hubs: Whether a group counts even though a far busier vertex, such as a popular
            shop, could be added to it.
        show: Attributes of the vertices, or properties of your nodes, to list for the members.
        write: For a selection, a property in which each member's node gets its group's id.
        replace: Whether to clear first what earlier writes set in that property, on any node.
        force: As `replace`, and also overwrite a member's value that no write set.

    Example:
        >>> family = [(a, b) for a in "abcde" for b in "abcde"]
        >>> ring = [(a, b) for a in "stuvwxyz" for b in "stuvwxyz" if {a, b} != {"s", "t"}]
        >>> others = [(f"n{n}", f"n{n + 1}") for n in range(50)]
        >>> ["".join(group) for group in ic.rank(family + ring + others)]
        ['stuvwxyz', 'abcde']
    """
    definition = Definition(c, strict, min_size, missing=missing, ignore_hubs=ignore_hubs)
    names = [show] if isinstance(show, str) else list(dict.fromkeys(show))
    if isinstance(graph, Selection):
        own = graph.read()
        cliques = find_cliques(own.graph, definition)
        ranking = Ranking(cliques, partial(own.properties, names=names) if names else None)
        if write is not None:
            write_marks(own, cliques, write, replace=replace, force=force)
        return ranking
    if write is not None:
        raise InputError(
            "Only your own nodes can be written to. Select them, or leave out --write."
        )
    if edges := in_spark(graph):
        if names:
            raise InputError("Edges in Spark have no attributes to show. Leave out --show.")
        return Ranking(job.find_cliques(edges, definition), None)
    stored = graph if isinstance(graph, StoredGraph) else None
    plain = graph.to_graph(0) if isinstance(graph, StoredGraph) else as_graph(graph)
    describe = _describer(plain, stored, names) if names else None
    return Ranking(find_cliques(plain, definition), describe)


def _describer(graph: Graph, stored: StoredGraph | None, names: list[str]) -> Describe:
    """Attributes come from the graph, or from the nodes that a stored selection was read from."""
    if stored and graph.source.get("selection", {}).get("key"):
        return partial(_properties_at_source, stored, graph, names)
    if stored and "selection" in graph.source:
        raise InputError("Without a key, --show cannot find your nodes. Rank the selection itself.")
    attributes = graph.attributes or pa.table({})
    if unknown := [name for name in names if name not in attributes.column_names]:
        known = ", ".join(map(repr, attributes.column_names[:_NAMES_SHOWN]))
        raise InputError(
            f"The vertices have no attribute {unknown[0]!r}. "
            + (f"Choose among {known}." if known else "Give a table of them with --nodes FILE.")
        )
    return attributes.select(names).take  # type: ignore[no-any-return]


def _properties_at_source(
    stored: StoredGraph, graph: Graph, names: list[str], vertices: Int32s
) -> pa.Table:
    record = graph.source["selection"]
    own = read_recorded(stored.connection, record, stored_edges=graph.edge_count)
    keys = (ids.cast(pa.large_string()) for ids in (graph.take_ids(vertices), own.graph.ids))
    return own.properties(pc.index_in(*keys).fill_null(UNKNOWN).to_numpy(), names)
