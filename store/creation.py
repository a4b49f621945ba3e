"""Create nodes and relationships with one statement, which looks up none of the new nodes."""

from typing import Any

import numpy as np
import pyarrow as pa
from neo4j import ManagedTransaction

from ..core.compiled import Floats, Int32s, Int64s
from ..cypher import statement
from .pull import integers
from .writer import edited


class Creation:
    """What one transaction is to create, by the parameters of `create_batch`.

    Nodes are given by their numbers in the form.
    """

    def __init__(self, transaction: ManagedTransaction) -> None:
        self.transaction = transaction
        kinds = "vertices", "cliques", "members", "folded", "links", "arcs"
        self._values: dict[str, dict[str, Any]] = {kind: {"id": [], "pairs": []} for kind in kinds}
        self._new: list[Int32s] = []
        self._ends: dict[str, Int32s] = {}

    def add_nodes(self, kind: str, nodes: Int32s, values: dict[str, Any]) -> None:
        """The vertices come before the cliques."""
        self._values[kind] = values
        self._new.append(nodes)

    def add_relationships(self, kind: str, sources: Int32s, targets: Int32s, **values: Any) -> None:
        self._values[kind] = values
        self._ends[kind] = np.concatenate((sources, targets))

    def send(self, graph: str, internal_ids: Int64s) -> None:
        """`internal_ids` has a place for every node of the form, and gets those of the new ones."""
        if not (parts := [*self._new, *self._ends.values()]):
            return
        # Numbered as they first appear, so the new nodes lead.
        encoded = pa.array(np.concatenate(parts)).dictionary_encode()
        nodes, new_count = encoded.dictionary.to_numpy(), sum(map(len, self._new))
        places = encoded.indices.to_numpy()[new_count:].astype(np.int64)
        for kind, ends in self._ends.items():
            (sources, targets), places = places[: len(ends)].reshape(2, -1), places[len(ends) :]
            self._values[kind]["pairs"] = (sources * len(nodes) + targets).tolist()
        older = {"nodes": internal_ids[nodes[new_count:]].tolist()}
        text = statement("store/create_batch")
        created = self.transaction.run(text, self._values, graph=graph, older=older).value()
        if not created:
            raise edited()
        internal_ids[nodes[:new_count]] = integers(created[0])


def nullable(weights: Floats | None) -> list[float | None] | None:
    """Weights as a parameter, with null for NaN."""
    return None if weights is None else [None if w != w else w for w in weights.tolist()]
