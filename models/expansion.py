"""The clique expansion (Shigezumi, Uno and Watanabe, 2011)."""

from dataclasses import replace
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..core import progress
from ..core.cliques import find_cliques
from ..core.compiled import Int32s, interruptibly
from ..core.errors import InputError
from ..core.graph import Graph
from ..core.hierarchy import hierarchy
from ..core.limits import release_pages, require_room
from ..core.parameters import real, whole
from .parameters import settled_seed
from .trees import Rule, draw_trees
from .wiring import wire


def expand(
    graph: Graph,
    mu: float,
    *,
    a: float = 1.0,
    attach: Literal["one-each", "random"] = "one-each",
    max_depth: int | None = None,
    reduce: bool = False,
    seed: int | None = None,
) -> Graph:
    """`isoclique.expand`, which documents the parameters, for a `Graph`."""
    if attach not in ("one-each", "random"):
        raise InputError(f"attach is {attach!r}. Choose 'one-each' or 'random'.")
    max_depth = None if max_depth is None else whole(max_depth, "The maximum depth")
    rule = Rule(real(mu, "mu"), real(a, "a"), attach == "random", max_depth)
    seed = settled_seed(seed)
    with progress.task("Expanding vertices into cliques"):
        return interruptibly(_expand, graph, rule, bool(reduce), seed)


def _expand(graph: Graph, rule: Rule, reduce: bool, seed: int) -> Graph:
    prime = graph
    if reduce:
        contracted = hierarchy(graph)
        prime = contracted.graph_at(contracted.depth)
    passing = replace(prime)  # takes its cached degrees with it before memory is at its peak
    counts = np.bincount(passing.degrees)
    degrees = np.flatnonzero(counts)
    rule.require_an_end(degrees)
    trees = draw_trees(passing.degrees, rule, seed)
    isolated = 0 if reduce else len(find_cliques(passing))
    del passing
    release_pages(trees.edge_count)
    expanded = wire(prime, trees)
    if isolated:
        progress.note(
            f"The input is not prime (isolated cliques: {isolated:,}), so the theory does "
            "not apply to its expansion. Use the reduce option to contract it first."
        )
    record = {
        "mu": rule.mu,
        "a": rule.a,
        "attach": "random" if rule.at_random else "one-each",
        "max_depth": rule.max_depth,
        "reduce": reduce,
        "seed": seed,
        "prime_degrees": np.column_stack((degrees, counts[degrees])).tolist(),
        "input_is_prime": not isolated,
    }
    if "expansion" in graph.source:
        record["previous"] = graph.source["expansion"]
    labels = _inherited_labels(prime, expanded)
    return replace(expanded, labels=labels, source={**graph.source, "expansion": record})


def prime_vertices(expansion: Graph) -> Int32s:
    """For each vertex of an expansion, the number of the prime vertex that it grew from.

    Args:
        expansion: A result of `expand`.

    Example:
        >>> ic.prime_vertices(ic.expand([(1, 2), (2, 3)], mu=2, max_depth=1)).tolist()
        [0, 1, 1, 2]
    """
    forest = expansion.planted
    if forest is None:
        raise InputError("The graph has no planted trees. Give a result of expand.")
    roots = forest.holders(forest.depth)[: forest.vertex_count]
    return np.cumsum(np.diff(roots, prepend=roots[:1]) != 0, dtype=np.int32)


def _inherited_labels(prime: Graph, expansion: Graph) -> pa.Array | None:
    """Each vertex is labelled with its prime vertex's name, unless that is only its number."""
    if prime.labels is None and (prime.given_ids is None or prime.vertex_count == 0):
        return None
    names = prime.ids.cast(pa.large_string())
    if prime.labels is not None:
        labels = prime.labels.cast(pa.large_string())
        is_named = pc.binary_length(labels).cast(pa.bool_())
        names = pc.coalesce(pc.if_else(is_named, labels, names), names)
    origins, edges = prime_vertices(expansion), expansion.edge_count
    letters = pc.binary_length(names).to_numpy() @ np.bincount(origins)
    require_room(len(origins), edges, "With its labels, the expansion", letters / max(edges, 1))
    return names.take(origins)
