"""Likelihood-ratio tests of a fitted power law against an exponential and a lognormal tail."""

import math
from typing import NamedTuple

import numpy as np
from scipy.special import zeta

from ..core.compiled import Floats
from .samples import Sample

_SUMMED = 256  # integers from the cut-off; beyond them a sum is an integral


class Ratio(NamedTuple):
    ratio: float
    """The power law's log-likelihood less the alternative's."""
    p: float


def against_exponential(tail: Sample, cutoff: int, exponent: float) -> Ratio:
    """Vuong's two-sided test against a geometric tail, with the variance summed over families."""
    counts = tail.weight * tail.families
    mean = counts @ (tail.value - cutoff) / tail.size
    geometric = (tail.value - cutoff) * math.log(mean / (1 + mean)) - math.log1p(mean)
    gain = -exponent * np.log(tail.value) - math.log(zeta(exponent, cutoff)) - geometric
    ratio = float(counts @ gain)
    variance = tail.families @ (tail.weight * (gain - ratio / tail.size)) ** 2
    return Ratio(ratio, math.erfc(abs(ratio) / math.sqrt(2 * variance)))


def against_lognormal(tail: Sample, cutoff: int, exponent: float) -> Ratio:
    """Against P(x) in proportion to exp(-a log x - b log^2 x), the lognormal on the integers.

    The power law is its edge b = 0, so Vuong's test does not apply: twice the ratio is 0 or
    chi-squared, with equal chance, once divided by the variance that families add to the score.
    """
    log_points, log_widths = _support(cutoff, exponent)
    points = _features(log_points - math.log(cutoff))
    seen = _features(np.log(tail.value / cutoff))
    counts = tail.weight * tail.families
    target = seen @ counts / tail.size

    def likelihood(slopes: Floats) -> tuple[float, Floats]:
        logs = log_widths - slopes @ points
        mass = np.exp(logs - logs.max())
        return float(-slopes @ target - logs.max() - math.log(mass.sum())), mass / mass.sum()

    def moments(chances: Floats) -> tuple[Floats, Floats]:
        centred = points - (points @ chances)[:, None]
        return points @ chances, (centred * chances) @ centred.T

    slopes = np.array([exponent, 0.0])
    start, chances = likelihood(slopes)
    mean, covariance = moments(chances)
    if target[1] >= mean[1]:  # the data bend upwards, as no lognormal does
        return Ratio(0.0, 1.0)
    score = np.array([-covariance[0, 1] / covariance[0, 0], 1]) @ (seen - target[:, None])
    inflation = (counts * tail.weight) @ score**2 / (counts @ score**2)
    best = start
    for _ in range(50):  # Newton's method; the likelihood is concave
        step = np.linalg.lstsq(covariance, mean - target)[0]
        while (trial := likelihood(slopes + step))[0] < best and np.abs(step).max() > 1e-9:
            step /= 2
        if trial[0] - best < 1e-10:
            break
        slopes, best = slopes + step, trial[0]
        mean, covariance = moments(trial[1])
    gain = (best - start) * tail.size
    return Ratio(-gain, math.erfc(math.sqrt(gain / inflation)) / 2)


def _features(logs: Floats) -> Floats:
    return np.vstack((logs, logs**2))


def _support(cutoff: int, exponent: float) -> tuple[Floats, Floats]:
    """The logs of points that stand for all integers from the cut-off, and of how many each."""
    step = min(0.05 / (exponent - 1), 0.1)
    far = math.log(cutoff + _SUMMED - 0.5) + step * (np.arange(600) + 0.5)
    near = np.log(np.arange(cutoff, cutoff + _SUMMED))
    return np.concatenate((near, far)), np.concatenate((np.zeros(_SUMMED), far + math.log(step)))
