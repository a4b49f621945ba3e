"""Adjacency rows, and where the search and the level loop get them from."""

from typing import NamedTuple, Protocol

from .compiled import Int32s, Int64s


class Rows(NamedTuple):
    """Vertex v's neighbours, ascending, are `neighbours[starts[v]:starts[v] + degrees[v]]`.

    Every degree is true, but only the rows that were fetched need be there.
    """

    starts: Int64s
    degrees: Int32s
    neighbours: Int32s

    def fetch(self, vertices: Int32s) -> Rows:
        """A graph in memory is its own `RowSource`."""
        return self


class RowSource(Protocol):
    """A graph whose degrees are at hand, and whose rows may be elsewhere, such as on a cluster."""

    @property
    def degrees(self) -> Int32s: ...

    def fetch(self, vertices: Int32s) -> Rows:
        """The rows of these vertices, and of all that were fetched before.

        A vertex may be asked for again. Where a fetch is slow, bring more than was asked for.
        """
