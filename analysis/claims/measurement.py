"""From repeated measurements to intervals, and from intervals to a verdict on a claim."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtrit

HOLDS, IN_THE_LIMIT, FAILS = "holds", "holds in the limit", "fails"
BATCHES = 40
"""Every estimate rests on this many independent graphs, or groups of small graphs."""
MOST_ESTIMATES = 500
"""The level of significance is shared out among this many intervals."""
_ROUNDING = 1e-12


class Span(NamedTuple):
    low: float
    high: float

    def meets(self, other: Span) -> bool:
        return self.low <= other.high + _ROUNDING and other.low <= self.high + _ROUNDING


def exactly(value: ArrayLike) -> Span:
    return between(value, value)


def between(low: ArrayLike, high: ArrayLike) -> Span:
    return Span(np.asarray(low, float).item(), np.asarray(high, float).item())


def at_most(high: ArrayLike) -> Span:
    return between(-math.inf, high)


def at_least(low: ArrayLike) -> Span:
    return between(low, math.inf)


class Estimate(NamedTuple):
    value: float
    interval: Span


def observed(value: float) -> Estimate:
    """A count or an extreme that stands for itself, with no chance involved."""
    return Estimate(float(value), exactly(value))


class Sampler:
    """The seeds of an experiment, and the intervals that allow for their chance."""

    def __init__(self, seed: Sequence[int], alpha: float) -> None:
        self.random = np.random.default_rng(seed)
        # Half for each side, and half again, as Student's law is only near the truth for counts.
        self._reach = -float(stdtrit(BATCHES - 1, alpha / MOST_ESTIMATES / 4))

    def seed(self) -> int:
        return int(self.random.integers(2**62))

    def rate(self, counts: ArrayLike, among: ArrayLike) -> Estimate:
        """sum(counts) / sum(among), from a pair for each batch. Counts are from 0.

        A score interval in which variance grows with the mean, at the ratio that the batches show.
        Unlike a symmetric interval, it does not shrink when a rare event happens to be scarce.
        """
        events, trials = np.broadcast_arrays(np.asarray(counts, float), np.asarray(among, float))
        total = max(float(trials.sum()), 1)
        value = float(events.sum()) / total
        variance = BATCHES * float(np.var(events - value * trials, ddof=1)) / total**2
        variance = max(variance, (self._reach / total) ** 2)  # batches that happen to be all alike
        shift = self._reach**2 * (variance / value if value else 1 / total) / 2
        reach = math.sqrt(shift * (2 * value + shift))
        return Estimate(value, Span(max(value + shift - reach, 0), value + shift + reach))

    def mean(self, values: ArrayLike, where: ArrayLike = True) -> Estimate:
        """The mean of independent values from 0, or of those that `where` selects."""
        numbers, chosen = (
            array.reshape(BATCHES, -1)
            for array in np.broadcast_arrays(np.asarray(values, float), np.asarray(where))
        )
        value, (low, high) = self.rate((numbers * chosen).sum(axis=1), chosen.sum(axis=1))
        is_chance = np.asarray(values).dtype == bool
        return Estimate(value, Span(low, min(high, 1.0) if is_chance else high))


def ratio(above: Estimate, below: Estimate) -> Estimate:
    """Plausible whenever both parts are."""

    def divided(top: float, bottom: float) -> float:
        return top / bottom if bottom else math.inf

    (low, high), (least, most) = above.interval, below.interval
    return Estimate(
        divided(above.value, below.value), Span(low / most if most else 0, divided(high, least))
    )


class Check(NamedTuple):
    """One measurement, beside what the paper says of it and what the corrected theory says."""

    case: str
    estimate: Estimate
    claimed: Span
    corrected: Span | None
    """None where no corrected theory covers the case."""
    is_strict: bool = False
    """The claim excludes its upper end."""

    @property
    def contradicts_theory(self) -> bool:
        return self.corrected is not None and not self.estimate.interval.meets(self.corrected)

    @property
    def refutes_claim(self) -> bool:
        # No sample tells < from <=, so the exact value decides, once measurement bears it out.
        if self.is_strict and self.corrected and not self.contradicts_theory:
            return self.corrected.low >= self.claimed.high - _ROUNDING
        return not self.estimate.interval.meets(self.claimed)


def equal(case: str, estimate: Estimate, value: ArrayLike) -> Check:
    """A check of a claim that needs no correction."""
    return within(case, estimate, exactly(value))


def within(case: str, estimate: Estimate, span: Span) -> Check:
    return Check(case, estimate, span, span)


@dataclass(frozen=True)
class Claim:
    name: str
    statement: str
    checks: Sequence[Check]
    correction: str = ""
    """What to say instead, should the claim not hold as stated."""
    in_the_limit: Sequence[Check] = ()
    """The same claim on large graphs."""

    @property
    def verdict(self) -> str:
        if any(check.refutes_claim for check in self.in_the_limit):
            return FAILS
        if any(check.refutes_claim for check in self.checks):
            return IN_THE_LIMIT if self.in_the_limit else FAILS
        return HOLDS

    @property
    def all_checks(self) -> list[Check]:
        return [*self.checks, *self.in_the_limit]

    @property
    def telling_check(self) -> Check:
        """The first that contradicts the corrected theory, or else the claim, or else the first."""
        return max(self.all_checks, key=lambda c: (c.contradicts_theory, c.refutes_claim))
