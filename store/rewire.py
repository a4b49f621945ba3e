"""Delete the links that a form does not have, and create those that it lacks.

Links that share an original edge are deleted and created in one transaction. So whenever a command
stops, every original edge is held by exactly one link, and rewiring can start again from there.
"""

from dataclasses import dataclass

import numpy as np
from neo4j import ManagedTransaction

from ..core.compiled import Int32s, Int64s, offsets_of, run_places
from ..cypher import statement
from . import relationships
from .batches import batches
from .difference import GONE, Difference, unmatched
from .form import UNFOLDED, FoldedLinks, Form, ends_of, fold, summed_weights
from .schema import LINK
from .writer import BATCH, Writer


@dataclass(frozen=True)
class _NewLinks:
    """The folded links to create, and after them in their numbering the edges that stand alone."""

    graph: str
    form: Form
    nodes: Int64s
    folded: FoldedLinks
    plain: Int64s

    @property
    def sizes(self) -> Int64s:
        return np.concatenate((np.diff(self.folded.offsets), np.ones(len(self.plain), np.int64)))

    def ends(self) -> tuple[Int32s, Int32s]:
        plain = self.form.base.edges.take(self.plain)
        return (
            np.concatenate((self.folded.sources, plain.sources), dtype=np.int32),
            np.concatenate((self.folded.targets, plain.targets), dtype=np.int32),
        )

    def create(self, transaction: ManagedTransaction, links: Int64s) -> None:
        folded_count = len(self.folded.sources)
        self._create_folded(transaction, links[links < folded_count])
        edges = self.form.base.edges.take(self.plain[links[links >= folded_count] - folded_count])
        ends = self.nodes[edges.sources], self.nodes[edges.targets]
        relationships.create_plain(transaction, self.graph, LINK, *ends, edges.weights)

    def _create_folded(self, transaction: ManagedTransaction, links: Int64s) -> None:
        folded, base = self.folded, self.form.base
        sizes = folded.offsets[links + 1] - folded.offsets[links]
        offsets = offsets_of(sizes)
        edges = base.edges.take(folded.edges[run_places(folded.offsets[links], sizes)])
        weights = edges.weights
        relationships.create(
            transaction,
            statement("store/create_folded_links"),
            self.graph,
            self.nodes[folded.sources[links]],
            self.nodes[folded.targets[links]],
            offsets=offsets.tolist(),
            ends=ends_of(base.ids, edges).to_pylist(),
            weights=None if weights is None else weights.tolist(),
            sums=None
            if weights is None
            else relationships.nullable(summed_weights(weights, offsets)),
        )


def rewire(writer: Writer, difference: Difference, nodes: Int64s) -> None:
    """`nodes` are the internal ids of the form's nodes, which all exist by now."""
    snapshot, form, links = difference.snapshot, difference.form, difference.holders
    doomed, edge = difference.doomed_links, difference.wanted_edge
    is_moving = doomed[links.of_edge]
    loose = unmatched(edge[~is_moving], len(form.holding_links))
    is_plain = form.holding_links[loose] == UNFOLDED
    name = snapshot.record.name
    new = _NewLinks(name, form, nodes, fold(form, loose[~is_plain]), loose[is_plain])
    old, sizes = np.flatnonzero(doomed), new.sizes
    if len(old) + len(sizes) == 0:
        return

    # A new level 0 comes from its source again if the command stops, so its edges need no ties.
    moving = np.flatnonzero(is_moving & difference.keeps_level_zero)
    new_of_edge = np.empty(len(form.holding_links), np.int64)
    new_of_edge[np.concatenate((new.folded.edges, new.plain))] = np.repeat(
        np.arange(len(sizes)), sizes
    )
    feeders, fed = np.searchsorted(old, links.of_edge[moving]), new_of_edge[edge[moving]]

    def move(transaction: ManagedTransaction, batch: Int64s) -> None:
        gone = old[batch[batch >= len(sizes)] - len(sizes)]
        if len(gone):
            found = links.relationships[gone]
            transaction.run(statement("store/shelve_properties"), relationships=found.tolist())
            ends = snapshot.nodes[links.sources[gone]], snapshot.nodes[links.targets[gone]]
            relationships.delete(transaction, LINK, found, *ends)
        new.create(transaction, batch[batch < len(sizes)])

    work = np.concatenate((sizes, np.ones(len(old), np.int64)))
    # All nodes that go count as one, which comes after the form's.
    numbers = np.where(difference.wanted_node == GONE, np.int32(len(nodes)), difference.wanted_node)
    sources, targets = (
        np.concatenate((coming, numbers[going[old]]))
        for coming, going in zip(new.ends(), links[:2], strict=True)
    )
    cut = batches(sources, targets, work, (fed, feeders + len(sizes)), writer.lanes, BATCH)
    writer.write_each("Moving links" if len(old) else "Storing links", move, cut)


def unshelve(writer: Writer, graph: str, *, with_weights: bool = False) -> None:
    """Hand the user's properties back to the links that exist again."""
    writer.repeat("unshelve_properties", graph=graph, with_weights=with_weights)
