"""Delete the links that a form does not have, and create those that it lacks.

Links that share an original edge are deleted and created in one transaction. So whenever a command
stops, every original edge is held by exactly one link, and rewiring can start again from there.
"""

import numpy as np

from ..core.compiled import Int64s, offsets_of, run_places
from ..cypher import statement
from . import relationships
from .additions import new_edges
from .batches import NO_TIES, Ties, Writes
from .creation import Creation, nullable
from .difference import Difference, unmatched
from .form import UNFOLDED, FoldedLinks, LevelZero, ends_of, fold, summed_weights
from .schema import LINK
from .writer import Writer


def rewiring(difference: Difference) -> tuple[list[Writes], Ties]:
    form = difference.form
    doomed, edge = difference.doomed_links, difference.wanted_edge
    of_edge = difference.holders.of_edge
    is_moving = doomed[of_edge]
    loose = unmatched(edge[~is_moving], len(form.holding_links))
    is_plain = form.holding_links[loose] == UNFOLDED
    old, folded, plain = np.flatnonzero(doomed), fold(form, loose[~is_plain]), loose[is_plain]
    kinds = [
        _deletions(difference, old),
        _folded_links(form.base, folded),
        new_edges("links", form.base.edges.take(plain)),
    ]
    if not difference.keeps_level_zero:
        return kinds, NO_TIES
    new_of_edge, count = np.empty(len(form.holding_links), np.int64), len(folded.sources)
    new_of_edge[folded.edges] = np.repeat(np.arange(count), np.diff(folded.offsets))
    new_of_edge[plain] = count + np.arange(len(plain))
    feeders = np.searchsorted(old, of_edge[is_moving])
    return kinds, (feeders, len(old) + new_of_edge[edge[is_moving]])


def _deletions(difference: Difference, old: Int64s) -> Writes:
    links, nodes = difference.holders, difference.snapshot.nodes

    def delete(creation: Creation, places: Int64s) -> None:
        transaction, gone = creation.transaction, old[places]
        found = links.relationships[gone]
        transaction.run(statement("store/shelve_properties"), relationships=found.tolist())
        ends = nodes[links.sources[gone]], nodes[links.targets[gone]]
        relationships.delete(transaction, LINK, found, *ends)

    in_form = difference.wanted_node
    return Writes(in_form[links.sources[old]], in_form[links.targets[old]], delete)


def _folded_links(base: LevelZero, folded: FoldedLinks) -> Writes:
    sizes = np.diff(folded.offsets)
    sources, targets = folded.sources.astype(np.int32), folded.targets.astype(np.int32)

    def add(creation: Creation, links: Int64s) -> None:
        offsets = offsets_of(sizes[links])
        edges = base.edges.take(folded.edges[run_places(folded.offsets[links], sizes[links])])
        weights = edges.weights
        creation.add_relationships(
            "folded",
            sources[links],
            targets[links],
            offsets=offsets.tolist(),
            ends=ends_of(base.ids, edges).to_pylist(),
            weights=None if weights is None else weights.tolist(),
            sums=None if weights is None else nullable(summed_weights(weights, offsets)),
        )

    return Writes(sources, targets, add, sizes)


def unshelve(writer: Writer, graph: str, *, with_weights: bool = False) -> None:
    """Hand the user's properties back to the links that exist again."""
    writer.repeat("unshelve_properties", graph=graph, with_weights=with_weights)
