"""The part of a graph's rows that one process holds."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..core.compiled import Int32s, Int64s, offsets_of, run_places
from ..core.rows import Rows


class SomeRows(NamedTuple):
    """Rows side by side, as they travel between processes."""

    vertices: Int32s
    lengths: Int32s
    neighbours: Int32s

    @classmethod
    def taken(
        cls, vertices: Int32s, starts: Int64s, lengths: NDArray[Any], neighbours: Int32s
    ) -> SomeRows:
        return cls(vertices, lengths.astype(np.int32), neighbours[run_places(starts, lengths)])

    def split(self, choices: Iterable[Int32s]) -> Iterator[SomeRows]:
        """The rows of each choice of the vertices, which must ascend here."""
        offsets = offsets_of(self.lengths)
        for vertices in choices:
            places = np.searchsorted(self.vertices, vertices)
            yield self.taken(vertices, offsets[places], self.lengths[places], self.neighbours)


class HeldRows:
    """A `RowSource` that keeps the rows that it gets, and calls `bring` for those that it lacks."""

    def __init__(self, degrees: Int32s, bring: Callable[[Int32s], Iterable[SomeRows]]) -> None:
        self.degrees = degrees
        self.is_held = np.zeros(len(degrees), np.bool_)
        self._bring = bring
        self._rows = Rows(np.zeros(len(degrees), np.int64), degrees, np.empty(1, np.int32))
        self._used = 0

    def fetch(self, vertices: Int32s) -> Rows:
        if len(lacking := vertices[~self.is_held[vertices]]):
            for rows in self._bring(np.unique(lacking)):
                self.add(rows)
        return self._rows

    def add(self, rows: SomeRows) -> None:
        start, self._used = self._used, self._used + len(rows.neighbours)
        if self._used > len(self._rows.neighbours):
            larger = np.empty(2 * self._used, np.int32)
            larger[:start] = self._rows.neighbours[:start]
            self._rows = self._rows._replace(neighbours=larger)
        self._rows.neighbours[start : self._used] = rows.neighbours
        self._rows.starts[rows.vertices] = start + offsets_of(rows.lengths)[:-1]
        self.is_held[rows.vertices] = True
