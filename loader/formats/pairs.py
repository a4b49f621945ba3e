"""Plain Python edges, from a program or from JSON: pairs of ids, or a dict of neighbours."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np

from ...core.errors import InputError
from .arcs import Arcs
from .collector import Collector, numbered, weighted
from .content import shown
from .options import Options
from .tabular.weights import counted_once


def is_collection(data: Any) -> bool:
    return isinstance(data, Iterable) and not isinstance(data, str | bytes)


def from_pairs(
    edges: Iterable[Any], name: str, options: Options, declared: Iterable[Any] = ()
) -> Arcs:
    """A third field may be a dict of attributes, or the weight if the user says so."""
    numbers = {node: number for number, node in enumerate(declared)}
    ends: list[int] = []
    weights: dict[int, Any] = {}
    weight_among = Collector(name, options).weight_among
    for row, edge in enumerate(edges):
        try:
            source, target, *more = (
                edge if type(edge) is tuple and len(edge) == 2 else _fields(edge)
            )
            ends += (
                numbers.setdefault(source, len(numbers)),
                numbers.setdefault(target, len(numbers)),
            )
        except TypeError, ValueError:
            raise InputError(
                f"{name}, row {row + 1}: {shown(str(edge))} is not an edge. Give two hashable ids."
            ) from None
        if more and isinstance(more[-1], Mapping):
            if key := weight_among(more[-1]):
                weights[row] = more[-1][key]
        elif more and str(options.weight) == "3":
            weights[row] = more[0]
    vertices = np.array(ends, np.int32)
    arcs = numbered(list(numbers), vertices[::2], vertices[1::2], {}, name)
    values = list(map(weights.get, range(len(arcs.sources)))) if weights else None
    return weighted(arcs, values, name, options)


def from_neighbours(lists: Mapping[Any, Any], name: str, options: Options) -> Arcs:
    if not all(map(is_collection, lists.values())):
        raise InputError(f"{name} is no graph. Map each vertex to a list of its neighbours.")
    edges = (
        (vertex, other, others[other]) if isinstance(others, Mapping) else (vertex, other)
        for vertex, others in lists.items()
        for other in others
    )
    arcs = from_pairs(edges, name, options, lists)
    return replace(arcs, weights=counted_once(arcs.sources, arcs.targets, arcs.weights))


def _fields(edge: Any) -> tuple[Any, ...]:
    """An edge may carry a weight or attributes; a longer row is more likely a matrix's."""
    fields = tuple(islice(edge, 5)) if is_collection(edge) and not isinstance(edge, Mapping) else ()
    return fields if len(fields) < 4 or isinstance(fields[-1], Mapping) else ()
