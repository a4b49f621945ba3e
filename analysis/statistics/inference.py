"""The levels at which the analysis tests and estimates, and the tools that all its tests share.

Nothing here is sampled, so no result depends on a seed.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.optimize import brentq, minimize_scalar
from scipy.special import chdtrc, chdtri

from ...core.compiled import Floats
from ...core.errors import InputError

SIGNIFICANT = 0.01
"""A report makes many tests, so each is stricter than the customary 5%."""
CONFIDENCE = 0.95
FEWEST = 5
"""The least count that a test rests on: where five are expected, none has a chance under 1%."""

_MOST_CELLS = 50
_DROP = float(chdtri(1, 1 - CONFIDENCE)) / 2

LogLikelihood = Callable[[float], float]


class Estimate(NamedTuple):
    """A value with its 95% interval."""

    value: float
    low: float
    high: float

    def minus(self, other: Estimate) -> Estimate:
        """The errors on each side add in squares, which keeps a lopsided interval lopsided."""
        value = self.value - other.value
        below = math.hypot(self.value - self.low, other.high - other.value)
        above = math.hypot(self.high - self.value, other.value - other.low)
        return Estimate(value, value - below, value + above)

    def lies_within(self, margin: float) -> bool:
        return -margin < self.low and self.high < margin

    def lies_beyond(self, margin: float) -> bool:
        return self.low > margin or self.high < -margin


def require_level(alpha: float) -> None:
    if not 0 < alpha < 1:
        raise InputError(f"alpha is {alpha}. Give a level between 0 and 1, such as {SIGNIFICANT}.")


def most_likely(likelihood: LogLikelihood, least: float, most: float) -> float:
    """Where a function with one peak is highest."""
    options = {"xatol": 1e-6}
    found = minimize_scalar(lambda x: -likelihood(x), bounds=(least, most), options=options)  # type: ignore[call-overload]
    return float(found.x)


def estimate(likelihood: LogLikelihood, least: float, most: float) -> Estimate:
    """The most likely value, within all those that a likelihood-ratio test does not reject."""
    best = most_likely(likelihood, least, most)
    floor = likelihood(best) - _DROP

    def end(limit: float) -> float:
        if likelihood(limit) >= floor:
            return limit
        return float(brentq(lambda x: likelihood(x) - floor, best, limit, xtol=1e-6))

    return Estimate(best, end(least), end(most))


def ratio_p(gain: float) -> float:
    """The chance that one more parameter raises a log-likelihood by this much for no reason."""
    return float(chdtrc(1, 2 * max(gain, 0)))


def pooled(cells: Floats) -> Floats:
    """Rows of (observed, expected, variance), joined from the last until none is thin."""
    enough = max(FEWEST, cells[:, 1].sum() / _MOST_CELLS)
    rows, pool = [], np.zeros(3)
    for row in cells[::-1]:
        pool = pool + row
        if pool[1] >= enough:
            rows.append(pool)
            pool = np.zeros(3)
    return np.array([*rows[:-1], rows[-1] + pool] if rows else []).reshape(-1, 3)


def pearson_p(cells: Floats, fitted: int) -> float | None:
    """Pearson's test of `pooled` cells; None where the `fitted` parameters leave it no freedom."""
    if len(cells) <= fitted:
        return None
    observed, expected, variance = cells.T
    return float(chdtrc(len(cells) - fitted, ((observed - expected) ** 2 / variance).sum()))
