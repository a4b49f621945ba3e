"""Create and delete relationships between nodes that are given by internal id."""

from typing import Any

import numpy as np
from neo4j import ManagedTransaction

from ..core.compiled import Floats, Int64s
from ..cypher import statement
from .writer import Writer, run_checked


def relate(
    writer: Writer,
    graph: str,
    kind: str,
    sources: Int64s,
    targets: Int64s,
    weights: Floats | None = None,
) -> None:
    def create_batch(transaction: ManagedTransaction, cut: slice) -> None:
        own = None if weights is None else weights[cut]
        create_plain(transaction, graph, kind, sources[cut], targets[cut], own)

    writer.write_batches(f"Storing {kind} relationships", create_batch, len(sources))


def unrelate(
    writer: Writer, kind: str, relationships: Int64s, sources: Int64s, targets: Int64s
) -> None:
    writer.write_batches(
        f"Deleting {kind} relationships",
        lambda tx, cut: delete(tx, kind, relationships[cut], sources[cut], targets[cut]),
        len(relationships),
    )


def create_plain(
    transaction: ManagedTransaction,
    graph: str,
    kind: str,
    sources: Int64s,
    targets: Int64s,
    weights: Floats | None,
) -> None:
    how = "create_relationships" if weights is None else "create_weighted_relationships"
    text = statement(f"store/{how}").replace("$($type)", kind)
    create(transaction, text, graph, sources, targets, weights=nullable(weights))


def create(
    transaction: ManagedTransaction,
    text: str,
    graph: str,
    sources: Int64s,
    targets: Int64s,
    **values: Any,
) -> None:
    """With a statement shaped like `create_relationships`."""
    nodes, places = np.unique(np.concatenate((sources, targets)), return_inverse=True)
    pairs = places[: len(sources)] << 20 | places[len(sources) :]
    values |= {"graph": graph, "nodes": nodes.tolist(), "pairs": pairs.tolist()}
    run_checked(transaction, text, len(pairs), **values)


def delete(
    transaction: ManagedTransaction,
    kind: str,
    relationships: Int64s,
    sources: Int64s,
    targets: Int64s,
) -> None:
    run_checked(
        transaction,
        statement("store/delete_relationships"),
        len(relationships),
        type=kind,
        relationships=relationships.tolist(),
        ends=(sources + targets).tolist(),
    )


def nullable(weights: Floats | None) -> list[float | None] | None:
    """Weights as a parameter, with null for NaN."""
    return None if weights is None else [None if w != w else w for w in weights.tolist()]
