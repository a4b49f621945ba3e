"""Delete relationships, which are given with their ends by internal id."""

from neo4j import ManagedTransaction

from ..core.compiled import Int64s
from ..cypher import statement
from .writer import Writer, run_checked


def unrelate(
    writer: Writer, kind: str, relationships: Int64s, sources: Int64s, targets: Int64s
) -> None:
    writer.write_batches(
        f"Deleting {kind} relationships",
        lambda tx, cut: delete(tx, kind, relationships[cut], sources[cut], targets[cut]),
        len(relationships),
    )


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
