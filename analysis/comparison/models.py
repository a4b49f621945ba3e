"""A generated graph's degrees, or those of an expansion's prime graph, against its model's law."""

import math
from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...core.compiled import Floats, Int64s
from ...core.graph import Graph
from .. import theory
from ..tables import Counts
from .expansion import prime_degrees
from .intervals import binomial_cumulants, interval
from .rows import Judged, Row

_LEAST_EXPECTED = 20
_QUICK_STEPS = 5 * 10**7  # of the copying model's exact recurrence
_HUB_ALLOWANCE = 4  # hubs that lost repeated edges look smaller than they were drawn


class _Law(NamedTuple):
    shares: Floats
    """Of the vertices, for each degree from 0. Whatever is missing from 1 lies beyond."""
    edges: Int64s
    """Where bins may start."""
    dependence: float = 1
    """How many vertices one random choice can move between bins, from degree 1."""
    slack: int = 0
    """How far a limit law may be from the expectation, in vertices."""
    collision: float = 0
    """The chance that two half-edges of a vertex make only one edge."""


def compare_model(graph: Graph, alpha: float, judged: Judged) -> None:
    model, parameters = graph.source["model"], graph.source.get("parameters", {})
    expansion = graph.source.get("expansion")
    if model not in _LAWS:
        judged.notes.append(f"The {model} model has no degree law to compare with.")
        return
    if model == "copying":
        if expansion or graph.arcs is None:
            judged.notes.append(
                "The copying model's law is about its directed links, which this graph lacks."
            )
            return
        quantity, measured = (
            "in-degree",
            Counts.of(np.bincount(graph.arcs[1], minlength=graph.vertex_count)),
        )
    elif expansion:
        quantity, measured = "prime degree", prime_degrees(expansion)
        if "previous" in expansion or measured.number.sum() != parameters["n"]:
            judged.notes.append(
                f"The {model} graph was reduced or expanded first, so its own law is not judged."
            )
            return
    else:
        quantity, measured = "degree", Counts.of(graph.degrees)
    n = parameters["n"]
    if n == 0:
        return
    if model == "gnp":
        alpha /= 2
        name = quantity.replace("degree", "edges")
        judged.rows.append(_edges(name, measured, n, parameters["p"], alpha))
    law = _LAWS[model](measured, **parameters)
    judged.rows += _judge(quantity, measured, n, law, alpha)
    drawn = np.arange(min(len(law.shares), int(measured.k.max(initial=0)) + 1))
    judged.add_curve(quantity, 0, drawn, n * law.shares[drawn])


def _judge(quantity: str, measured: Counts, n: int, law: _Law, alpha: float) -> list[Row]:
    below = np.append(0, np.cumsum(law.shares))
    least = _LEAST_EXPECTED * law.dependence + 5 * law.slack
    starts = [0]
    for edge in law.edges[law.edges < len(below)].tolist():
        if n * min(below[edge] - below[starts[-1]], 1 - below[edge]) >= least:
            starts.append(edge)
    rows = []
    for low, stop in pairwise([*starts, 2**62]):
        share = float((below[stop] if stop < len(below) else 1) - below[low])
        lost, gained = _erased(law, low, stop)
        dependence = 1 if quantity == "in-degree" and stop == 1 else law.dependence
        cumulants = binomial_cumulants(n, [share - lost, share + gained], dependence)
        lows, highs = interval(cumulants, alpha / len(starts))
        first = low or int(min(np.argmax(law.shares > 0), measured.k.min(initial=stop)))
        last = stop - 1 if stop < len(below) else int(measured.k.max(initial=low))
        plausible = max(lows[0] - law.slack, 0), min(highs[1] + law.slack, n)
        count = measured.within(low, stop - 1)
        rows.append(Row(quantity, 0, first, last, count, n * share, *map(float, plausible)))
    return rows


def _erased(law: _Law, low: int, stop: int) -> tuple[float, float]:
    """Markov's bounds on the shares that dropped repeats move out of a bin, and into it."""
    if law.collision == 0:
        return 0, 0

    def falling(edge: int, top: int) -> float:
        k = np.arange(min(edge, top), top)
        return float(law.shares[k] @ np.minimum(k * k / 2 * law.collision / (k - edge + 1), 1))

    everything = len(law.shares)
    return falling(low, min(stop, everything)) if low else 0, falling(stop, everything)


def _edges(quantity: str, measured: Counts, n: int, p: float, alpha: float) -> Row:
    pairs = math.comb(n, 2)
    low, high = interval(binomial_cumulants(pairs, p), alpha)
    span = int(measured.k.min(initial=n)), int(measured.k.max(initial=0))
    edges = int(measured.k @ measured.number) // 2
    return Row(quantity, 0, *span, edges, pairs * p, float(low), float(high))


def _barabasi_albert(measured: Counts, n: int, m: int) -> _Law:
    highest = max(int(measured.k.max(initial=0)), int(m * math.sqrt(n)))
    shares = theory.barabasi_albert_degree_law(np.arange(highest + 1), m)
    return _Law(shares, _octaves(m), slack=2 * m)


def _power_law(
    measured: Counts, n: int, exponent: float, min_degree: int, max_degree: int | None
) -> _Law:
    k = np.arange((max_degree or n - 1) + 1)
    shares = theory.power_law_degree_law(k, exponent, min_degree, int(k[-1]))
    collision = max(_collision(k, n * shares), _HUB_ALLOWANCE * _collision(*measured))
    return _Law(shares, _octaves(min_degree), slack=1, collision=collision)


def _collision(k: Int64s, number: Floats | Int64s) -> float:
    half_edges = max(float(k @ number), 1)
    return float(k**2.0 @ number) / half_edges**2 + 1 / half_edges


def _copying(measured: Counts, n: int, d: int, alpha: float) -> _Law:
    slack = 2 * d
    shares = theory.copying_share(np.arange(measured.k.max(initial=0) + 1), alpha, d)
    judged = int(np.count_nonzero(n * (1 - np.cumsum(shares)) > _LEAST_EXPECTED / 2)) + 1
    if d == 1 and n * judged <= _QUICK_STEPS:
        shares[:judged], slack = (
            theory.copying_expected(n, np.arange(judged), alpha)[: len(shares)] / n,
            0,
        )
    return _Law(shares, _octaves(0), dependence=d, slack=slack)


def _uniform(shares: Floats) -> _Law:
    """Ten bins or so of equal weight, and narrower ones towards both tails."""
    cuts = [0.001, 0.01, *np.linspace(0.1, 0.9, 9), 0.99, 0.999]
    return _Law(shares, np.unique(np.searchsorted(np.cumsum(shares), cuts) + 1), dependence=2)


def _octaves(first: int) -> Int64s:
    """Single degrees from `first`, then ever wider bins."""
    return np.append(np.arange(1, 4) + first, (first + 4) * 2 ** np.arange(31))


_LAWS: dict[str, Callable[..., _Law]] = {
    "ba": _barabasi_albert,
    "gnp": lambda _, n, p: _uniform(theory.gnp_degree_law(np.arange(n), n, p)),
    "gnm": lambda _, n, edges: _uniform(theory.gnm_degree_law(np.arange(n), n, edges)),
    "power-law": _power_law,
    "copying": _copying,
}
