"""The small tables that the parts of the analysis hand each other, and the user."""

import math
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from ..core.compiled import Int64s


class Counts(NamedTuple):
    """How many there are of each degree or size k, by ascending k."""

    k: Int64s
    number: Int64s

    @classmethod
    def of(cls, values: ArrayLike) -> Self:
        number = np.bincount(np.asarray(values))
        return cls(np.flatnonzero(number), number[number > 0])

    @classmethod
    def at(cls, level: int, columns: dict[str, Int64s]) -> Self:
        """One level of a hierarchy's `degree_columns()` or `size_columns()`."""
        levels, k, number = list(columns.values())[:3]
        rows = slice(*np.searchsorted(levels, [level, level + 1]))
        return cls(k[rows], number[rows])

    def within(self, low: float, high: float = math.inf) -> int:
        return int(self.number[(low <= self.k) & (self.k <= high)].sum())


def finite(value: Any) -> Any:
    """JSON has no infinity and no NaN."""
    return None if isinstance(value, float) and not math.isfinite(value) else value
