"""What each level of a hierarchy was like, as tables. None of this needs the graph's edges."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
lazy from matplotlib.axes import Axes

from .compiled import Int32s, Int64s, kernel
from .definition import Definition
from .errors import InputError
from .forest import Forest

GONE, COME, FOUND, CHOSEN = range(4)
_COMMON_VALUES = 2**16


class Tallies(NamedTuple):
    """How often each value occurs in each series of each level. A value may be listed twice.

    The series are the degrees that are gone and those that have come since the level below, and the
    sizes of the groups that were found and of those that were chosen.
    """

    level: Int64s
    series: Int64s
    value: Int64s
    times: Int64s


@dataclass(frozen=True, eq=False, repr=False)
class Levels:
    """Level 0 is the input, and each further level is the contraction of the one before."""

    definition: Definition
    forest: Forest
    """The contracted groups, numbered by level and then by first vertex."""
    outgoing: Int64s
    """The edges that left each group, indexed by node number less `forest.vertex_count`."""
    _tallies: Tallies

    @property
    def depth(self) -> int:
        """The number of the last level."""
        return int(self._tallies.level[-1])

    @property
    def is_complete(self) -> bool:
        """Whether the last level is the prime network, which has no isolated group."""
        return self.records()[-1]["cliques"] == 0

    def records(self) -> list[dict[str, int]]:
        """A record per level. An incomplete hierarchy's last one says what would come next.

        Example:
            >>> ic.hierarchy([(1, 2), (1, 3), (2, 3)]).records()[0]
            {'level': 0, 'vertices': 3, 'edges': 3, 'cliques': 1, 'contracted': 1, 'largest': 3}
        """
        level, series, value, times = self._tallies
        count, total, largest = np.zeros((3, 4, self.depth + 1), np.int64)
        np.add.at(count, (series, level), times)
        np.add.at(total, (series, level), value * times)
        np.maximum.at(largest, (series, level), value)
        columns = {
            "level": np.arange(self.depth + 1),
            "vertices": np.cumsum(count[COME] - count[GONE]),
            "edges": np.cumsum(total[COME] - total[GONE]) // 2,
            "cliques": count[FOUND],
            "contracted": count[CHOSEN],
            "largest": largest[CHOSEN],
        }
        rows = np.column_stack(list(columns.values())).tolist()
        return [dict(zip(columns, row, strict=True)) for row in rows]

    @cached_property
    def levels(self) -> pd.DataFrame:
        """The `records` as a DataFrame."""
        return pd.DataFrame(self.records())

    @cached_property
    def degree_distribution(self) -> pd.DataFrame:
        """Columns `level`, `degree`, `count`; no row for a count of 0."""
        return pd.DataFrame(self.degree_columns())

    @cached_property
    def size_distribution(self) -> pd.DataFrame:
        """Columns `level`, `size`, `cliques` (all that were found) and `contracted`."""
        return pd.DataFrame(self.size_columns())

    def degree_columns(self) -> dict[str, Int64s]:
        """The columns of `degree_distribution`, as arrays.

        Example:
            >>> ic.hierarchy([(1, 2), (1, 3), (2, 3)]).degree_columns()
            {'level': array([0, 1]), 'degree': array([2, 0]), 'count': array([3, 1])}
        """
        degrees, (gone, come) = self._counts(GONE)
        counts = np.cumsum(come - gone, axis=0)
        level, place = np.nonzero(counts)
        return {"level": level, "degree": degrees[place], "count": counts[level, place]}

    def size_columns(self) -> dict[str, Int64s]:
        """The columns of `size_distribution`, as arrays.

        Example:
            >>> ic.hierarchy([(1, 2), (1, 3), (2, 3)]).size_columns()["size"]
            array([3])
        """
        sizes, (found, chosen) = self._counts(FOUND)
        level, place = np.nonzero(found + chosen)
        return {
            "level": level,
            "size": sizes[place],
            "cliques": found[level, place],
            "contracted": chosen[level, place],
        }

    def require_level(self, level: int) -> None:
        """Raise an `InputError` unless the level exists.

        Args:
            level: The level that a caller asked for.

        Example:
            >>> ic.hierarchy([(1, 2), (1, 3), (2, 3)]).require_level(1)
        """
        if level not in range(self.depth + 1):
            raise InputError(f"There is no level {level}. Choose one from 0 to {self.depth}.")

    def plot(self, ax: Axes | None = None) -> Axes:
        """Every level's size distribution, overlaid on log-log axes.

        Args:
            ax: The matplotlib axes to draw on; by default, new ones.

        Example:
            >>> ic.hierarchy([(1, 2), (1, 3), (2, 3)]).plot().get_ylabel()
            'isolated cliques'
        """
        sizes = self.size_distribution.pivot(index="size", columns="level", values="cliques")
        if sizes.empty:
            raise InputError(f"The graph has no isolated {self.definition.noun} to plot.")
        label = f"isolated {self.definition.noun}s"
        return sizes.plot(ax=ax, style="o", loglog=True, ylabel=label, legend=self.depth <= 20)

    def _counts(self, first: int) -> tuple[Int64s, Int64s]:
        """The values in a series and the next, and their counts by series, level and value."""
        level, series, value, times = self._tallies
        own = (series == first) | (series == first + 1)
        values, place = np.unique(value[own], return_inverse=True)
        counts = np.zeros((2, self.depth + 1, len(values)), np.int64)
        np.add.at(counts, (series[own] - first, level[own], place), times[own])
        return values, counts

    def __repr__(self) -> str:
        count, noun = self.forest.clique_count, self.definition.noun
        return f"<{type(self).__name__} of {count:,} {noun}s over {self.depth} levels>"

    def _repr_html_(self) -> str:
        return self.levels.to_html(index=False, max_rows=40)


@kernel
def tally(level: int, series: int, values: Int32s, others: Int32s) -> Int64s:
    """The `Tallies` of a series and the next at one level, with a row for each entry."""
    entries: list[Any] = [(level, series, 0, 0)]  # so that even an empty level has one
    for own, given in enumerate((values, others), series):
        # A high value gets an entry to itself, so that a hub costs a tiny level nothing.
        times = np.zeros(min(len(given), _COMMON_VALUES), np.int64)
        for value in given:
            if value < len(times):
                times[value] += 1
            else:
                entries.append((level, own, np.int64(value), 1))
        for value in range(len(times)):
            if times[value]:
                entries.append((level, own, value, times[value]))
    return np.array(entries)
