"""Select by the user's own query, whose rows are the edges."""

import math
from typing import Any

import numpy as np
from neo4j import ManagedTransaction
from neo4j.graph import Node

from ...core.compiled import Floats
from ...core.errors import InputError
from ...cypher import quoted_name, statement
from ...server.connection import Connection
from .arcs import Arcs, numbered, usable_weights
from .criteria import Criteria
from .hiding import our_graphs, without_ours

# All sources and then all targets, the rows' weights, and how many of the ends were nodes.
_Lists = tuple[list[Any], list[Any], int]


def read_pairs(connection: Connection, criteria: Criteria) -> Arcs:
    """The query's first two columns are the ends of an arc, and a third is its weight."""
    query = (criteria.pairs or "").strip().removesuffix(";")
    columns, plan = connection.transact(lambda tx: _explain(tx, query, criteria), write=False)
    ours = our_graphs(connection)
    if any(ours.values()):
        query = without_ours(connection, query, plan)
    # A subquery can hold neither a CYPHER prefix nor a column that has no name.
    fits_subquery = all(map(str.isidentifier, columns)) and not query.upper().startswith("CYPHER")
    read = _read_as_lists if fits_subquery else _read_by_rows
    ends, weights, node_count = connection.transact(
        lambda tx: read(tx, query, columns, criteria.parameters | ours), write=False
    )
    if 0 < node_count < len(ends):
        raise InputError("The query mixes nodes with values. Return two nodes, or two ids.")
    distinct, places = numbered(ends, "The query's values")
    sources, targets = np.split(places, 2)
    arcs = Arcs(distinct, node_count == len(ends), sources, targets)
    if len(columns) == 2:
        return arcs
    return arcs._replace(weights=usable_weights(_numbers(weights), columns[2], asked_for=True))


def _explain(
    transaction: ManagedTransaction, query: str, criteria: Criteria
) -> tuple[list[str], dict[str, Any]]:
    """The columns and the plan of a query that can give a graph."""
    result = transaction.run(f"EXPLAIN {query}", criteria.parameters)
    columns, summary = list(result.keys()), result.consume()
    if summary.query_type != "r":
        raise InputError("The query of pairs writes to the database. Give one that only reads.")
    if len(columns) not in (2, 3):
        raise InputError(
            f"The query returns {len(columns)} columns. "
            "Return an edge's two ends, and its weight if it has one."
        )
    if criteria.weight is not None and [criteria.weight] != columns[2:]:
        raise InputError(
            f"The query has no third column {criteria.weight!r}. "
            "Return the weight after the two ends, and leave out --weight."
        )
    return columns, summary.plan or {}


def _read_as_lists(
    transaction: ManagedTransaction, query: str, columns: list[str], parameters: dict[str, Any]
) -> _Lists:
    one, other, *third = map(quoted_name, columns)
    weight = f"coalesce({third[0]}, NaN)" if third else "null"
    start = f"CALL () {{\n{query}\n}}\nWITH {one} AS one, {other} AS other, {weight} AS weight\n"
    lists = transaction.run(start + statement("selection/pairs"), parameters).values()[0]
    sources, targets, weights, node_count = lists
    return sources + targets, weights, node_count


def _read_by_rows(
    transaction: ManagedTransaction, query: str, columns: list[str], parameters: dict[str, Any]
) -> _Lists:
    rows = [row for row in transaction.run(query, parameters).values() if None not in row[:2]]
    ends = [row[0] for row in rows] + [row[1] for row in rows]
    elements = [end.element_id for end in ends if isinstance(end, Node)]
    found = transaction.run(statement("selection/internal_ids"), elements=list(set(elements)))
    internal = dict(found.value()[0])
    ends = [internal.get(end.element_id, -1) if isinstance(end, Node) else end for end in ends]
    return ends, [weight for row in rows for weight in row[2:]], len(elements)


def _numbers(weights: list[Any]) -> Floats:
    """As `usable_weights` takes them."""

    def number(weight: Any) -> float:
        try:
            return math.nan if weight is None else float(weight)
        except TypeError, ValueError:
            return math.inf

    return np.fromiter(map(number, weights), np.float64, len(weights))
