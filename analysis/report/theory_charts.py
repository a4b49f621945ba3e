"""The charts of a model graph, under what its theory expects."""

from collections.abc import Iterator

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from ...core.compiled import Floats, Int64s
from ..comparison.compare import Comparison
from ..statistics.evidence import Evidence
from ..tables import Counts
from .plots import MUTED, Figure, dots, level_look, log_log

_BIN_RATIO = 1.3
_THEORY_SUBJECTS = {
    "cliques": ("Clique sizes", "clique size k", "isolated cliques per k", (0, 2, 4)),
    "degree": ("Degrees", "degree k", "vertices per k", (0, 2)),
    "in-degree": ("In-degrees", "in-degree k", "vertices per k", (0,)),
}


def theory_charts(evidence: Evidence, comparison: Comparison) -> list[Figure | None]:
    return [_against_theory(evidence, comparison, subject) for subject in _THEORY_SUBJECTS]


def _against_theory(evidence: Evidence, comparison: Comparison, quantity: str) -> Figure | None:
    title, x_label, y_label, levels = _THEORY_SUBJECTS[quantity]
    curves = comparison.curves
    curves = curves[
        (curves["quantity"] == quantity) & (curves["k"] > 0) & curves["level"].isin(levels)
    ]
    if not (seen := dict(_histograms(evidence, quantity, sorted(set(curves["level"]))))):
        return None
    bounded = curves[curves["bound_low"] > 0]

    def paint(ax: Axes) -> None:
        for level, histogram in seen.items():
            dots(ax, *_binned(*histogram), *level_look(quantity, level))
        ax.set(xscale="log", yscale="log")
        ax.set(xlim=ax.get_xlim(), ylim=ax.get_ylim())  # the data set the frame, not the theory
        for level in seen:
            colour = level_look(quantity, level)[0]
            curve, band = (table[table["level"] == level] for table in (curves, bounded))
            ax.plot(*_binned(curve["k"], curve["expected"]), color=colour, zorder=1)
            (x, low), (_, high) = (_binned(band["k"], band[b]) for b in ("bound_low", "bound_high"))
            ax.fill_between(x, low, high, color=colour, alpha=0.14, linewidth=0)
        ax.plot([], [], color=MUTED, label="expectation")
        if len(bounded):
            ax.fill_between([], [], color=MUTED, alpha=0.2, linewidth=0, label="paper's bounds")
        log_log(ax, x_label, y_label)

    caption = (
        "Dots are this graph, lines the model's expectation"
        + (", shades the paper's bounds on that expectation" if len(bounded) else "")
        + ". Large k are averaged over bins, and scatter where few are expected."
    )
    return Figure(f"theory-{quantity}", f"{title} against theory", caption, paint)


def _histograms(
    evidence: Evidence, quantity: str, levels: list[int]
) -> Iterator[tuple[int, tuple[Int64s, Int64s]]]:
    """What the graph has of a quantity of the theory, at those levels where it has any."""
    arcs = evidence.hierarchy.graph.arcs
    for level in levels:
        if quantity == "in-degree" and arcs:
            k, counts = Counts.of(np.bincount(arcs[1]))
        else:
            kind = "size" if quantity == "cliques" else "degree"
            k, counts = evidence.source.histogram(kind, level)
        if k.any():
            yield level, (k, counts)


def _binned(k: ArrayLike, counts: ArrayLike) -> tuple[Floats, Floats]:
    """The mean count per k, in bins that widen with k. Empty bins and k = 0 are left out."""
    edges = np.array(sorted({round(_BIN_RATIO**power) for power in range(90)} | {*range(1, 9)}))
    sums = np.bincount(np.searchsorted(edges, k, "right"), np.asarray(counts), len(edges))[1:]
    middles = np.sqrt(edges[:-1] * (edges[1:] - 1.0))
    return middles[sums > 0], (sums / np.diff(edges))[sums > 0]
