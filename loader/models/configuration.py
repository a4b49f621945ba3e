"""The configuration model, on degrees drawn from a power law."""

import numpy as np

from ...core import progress
from ...core.compiled import Int32s, kernel
from ...core.errors import InputError
from ...core.graph import Graph
from ...core.limits import require_room
from .parameters import model_source, real, settled_seed, whole
from .randomness import fraction, numpy_stream, random_bits, stream_key


def power_law(
    n: int,
    exponent: float,
    *,
    min_degree: int = 3,
    max_degree: int | None = None,
    seed: int | None = None,
) -> Graph:
    """Each vertex draws k half-edges with weight k^-exponent, and these are paired uniformly.

    k runs from `min_degree` to `max_degree`, by default n - 1. Loops and repeated edges are dropped
    and counted, and so a degree can end below its draw, as it can by one if the total is odd.
    """
    n, exponent, seed = whole("n", n, 2), real("The exponent", exponent), settled_seed(seed)
    lowest = whole("The minimum degree", min_degree, 1)
    max_degree = None if max_degree is None else whole("The maximum degree", max_degree, lowest)
    highest = max_degree or n - 1
    if max(lowest, highest) >= n:
        raise InputError(
            f"A degree of {max(lowest, highest):,} does not fit among {n:,} vertices. "
            f"Give degrees of at most {n - 1:,}, or raise n."
        )
    require_room(n, n * lowest // 2, "The graph, at the least,")
    with progress.task("Generating a power-law graph"):
        degrees = _draw_degrees(n, exponent, lowest, highest, seed)
        half_edges = int(degrees.sum())
        require_room(n, half_edges // 2)
        ends = np.empty(half_edges, np.int32)
        _pair_up(degrees, stream_key(seed, "power-law pairs"), ends)
        source = model_source(
            "power-law", seed, n=n, exponent=exponent, min_degree=lowest, max_degree=max_degree
        )
        edges = half_edges // 2
        return Graph.from_edges(n, ends[:edges], ends[edges : 2 * edges], source=source)


def _draw_degrees(n: int, exponent: float, lowest: int, highest: int, seed: int) -> Int32s:
    degrees = np.arange(lowest, highest + 1, dtype=np.int32)
    weights = (degrees / lowest) ** -exponent
    stream = numpy_stream(seed, "power-law degrees")
    drawn = np.repeat(degrees, stream.multinomial(n, weights / weights.sum()))
    stream.shuffle(drawn)
    return drawn


@kernel
def _pair_up(degrees: Int32s, key: int, ends: Int32s) -> None:
    """Shuffle the half-edges, so that the first half of `ends` faces the second."""
    start = 0
    for vertex in range(len(degrees)):
        for place in range(start, start + degrees[vertex]):
            other = np.uint64(int(fraction(random_bits(key, place)) * (place + 1)))
            ends[place] = ends[other]
            ends[other] = vertex
        start += degrees[vertex]
