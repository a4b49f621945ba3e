"""A named graph in Neo4j."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Unpack

import pandas as pd

from isoclique.core.cliques import Cliques
from isoclique.core.definition import Definition
from isoclique.core.errors import InputError
from isoclique.core.graph import Graph
from isoclique.core.hierarchy import Hierarchy
from isoclique.loader.objects import GraphLike, as_graph
from isoclique.loader.read import read as read_file
from isoclique.memory import Isolation, analyze
from isoclique.queries import lifecycle, read
from isoclique.queries.changes import Changes
from isoclique.queries.contract import contract, restore
from isoclique.queries.refresh import refresh
from isoclique.queries.selection.own_graph import OwnGraph
from isoclique.selection import Selection
from isoclique.server.connection import Connection
from isoclique.store.catalogue import ready_record
from isoclique.store.record import Record, describe
lazy from isoclique.analysis.study import Analysis
lazy from isoclique.queries.browse import graph_url
lazy from isoclique.queries.check import check
lazy from isoclique.queries.check.findings import Check
lazy from isoclique.queries.selection.read import read_recorded

_LAYOUT = ("format", "columns", "header", "delimiter", "encoding")


@dataclass(frozen=True)
class StoredGraph:
    """Holds no data: every call asks the database, and so sees edits made with Cypher.

    Without keywords for the definition, a call uses the one that the graph was contracted under.
    A call that would delete something you added refuses, unless it gets `force=True`.
    """

    connection: Connection
    name: str

    @property
    def level(self) -> int:
        """How many times the graph stands contracted."""
        return ready_record(self.connection, self.name).level

    def find_cliques(self, **isolation: Unpack[Isolation]) -> Cliques:
        """The isolated cliques of the graph as it now stands. Nothing is written.

        Args:
            **isolation: The fields of `Definition`, such as `c` and `min_size`.

        Example:
            >>> list(db.load([(1, 2), (1, 3), (2, 3), (3, 4)], "g").find_cliques(min_size=3))
            [(1, 2, 3)]
        """
        return read.stored_cliques(self.connection, self.name, _definition(isolation))

    def contract(
        self, levels: int | None = None, *, force: bool = False, **isolation: Unpack[Isolation]
    ) -> Hierarchy:
        """Contract in place. Nothing is lost: `restore` undoes it.

        Args:
            levels: How many more times. By default, until no isolated clique is left.
            force: Whether to go on although cliques, or links at them, were deleted by hand.
            **isolation: The fields of `Definition`, such as `c` and `min_size`.

        Example:
            >>> db.load([(1, 2), (1, 3), (2, 3), (3, 4)], "g").contract().depth
            2
        """
        definition = _definition(isolation)
        with lifecycle.changing(self.connection, self.name, force) as (writer, record):
            return contract(writer, record, definition, levels, force)

    def restore(self, level: int = 0, *, force: bool = False) -> None:
        """Undo contractions, exactly.

        Args:
            level: The level to go back to.
            force: Whether to go on although the cliques above it bear something of yours, or
                although cliques or links at them were deleted by hand.

        Example:
            >>> stored = db.load([(1, 2), (1, 3), (2, 3), (3, 4)], "g")
            >>> _ = stored.contract()
            >>> stored.restore(1)
            >>> stored.level
            1
        """
        with lifecycle.changing(self.connection, self.name, force) as (writer, record):
            restore(writer, record, level, force)

    def refresh(
        self,
        graph: GraphLike | Selection | None = None,
        *,
        parameters: Mapping[str, Any] | None = None,
        force: bool = False,
        **options: Any,
    ) -> Changes:
        """Bring the graph up to date, contracted as before, by writing only the difference.

        An unchanged group keeps its node. One that changed or went, and bears something of yours,
        is kept outside the graph as a former group.

        Args:
            graph: The new file, a `Selection`, or whatever `as_graph` takes. By default, the
                selection that the graph was stored from is read again.
            parameters: New values for the parameters of that selection's query.
            force: Whether to go on even if that deletes something you added, such as a property
                on a vertex that has left the source.
            **options: For a file, keywords of `read`. By default, those it was first read with.

        Example:
            >>> stored = db.load([(1, 2), (1, 3), (2, 3)], "g")
            >>> _ = stored.contract()
            >>> stored.refresh([(1, 2), (1, 3), (2, 3), (7, 8)]).new
            [{'id': 'L1:7', 'level': 1, 'members': [7, 8]}]
        """
        with lifecycle.changing(self.connection, self.name, force) as (writer, record):
            read_source = partial(self._read_again, record, graph, dict(parameters or {}), options)
            return refresh(writer, record, read_source, force)

    def hierarchy(self) -> Hierarchy:
        """The stored levels, with their degree and clique-size distributions.

        Example:
            >>> db.load([(1, 2), (2, 3)], "g").hierarchy().depth
            0
        """
        return read.stored_hierarchy(self.connection, self.name)

    @property
    def levels(self) -> pd.DataFrame:
        """A row for each stored level."""
        return self.hierarchy().levels

    def analyze(
        self, *, seed: int = 1, rewirings: int | None = None, cutoff: int | None = None
    ) -> Analysis:
        """Compare the stored levels with theory and with chance.

        Args:
            seed: Makes the random comparisons repeatable.
            rewirings: How many rewired graphs to compare with. By default, fewer for large graphs.
            cutoff: The least clique size that is fitted. By default 3, where the theory starts.

        Example:
            >>> stored = db.load([(1, 2), (1, 3), (2, 3), (3, 4)], "g")
            >>> _ = stored.contract()
            >>> stored.analyze(rewirings=0).name
            'g'
        """
        levels = self.hierarchy()
        return analyze(levels, name=self.name, seed=seed, rewirings=rewirings, cutoff=cutoff)

    def to_graph(self, level: int | None = None) -> Graph:
        """One level in memory, with its weights and attributes.

        Args:
            level: Which. By default, the one at which the graph stands.

        Example:
            >>> db.load([(1, 2), (2, 3)], "g").to_graph()
            <Graph of 3 vertices and 2 edges>
        """
        return read.stored_level(self.connection, self.name, level)

    def check(self) -> Check:
        """Verify every level, independently of the code that made it.

        Example:
            >>> db.load([(1, 2), (2, 3)], "g").check().ok
            True
        """
        return check(self.connection, self.name)

    def browser_url(self, *, group: str | None = None, vertex: str | int | None = None) -> str:
        """A link to Neo4j Browser, with the connection filled in and a drawing in the editor.

        Args:
            group: The id of a group to draw with its members and ties, such as "L1:35".
            vertex: The id or name of a vertex to draw with the groups that hold it.

        Example:
            >>> db.load([(1, 2)], "pair").browser_url(vertex=1)
            'http://127.0.0.1:.../browser/?dbms=...'
        """

        return graph_url(self.connection, self.name, self.level, group, vertex)

    def drop(self, *, force: bool = False) -> None:
        """Delete the graph, and nothing else.

        Args:
            force: Whether to go on even if the graph bears something of yours.

        Example:
            >>> db.load([(1, 2)], "g").drop()
            >>> "g" in db
            False
        """
        lifecycle.drop(self.connection, self.name, force)

    def _read_again(
        self, record: Record, graph: Any, parameters: dict[str, Any], options: dict[str, Any]
    ) -> Graph | OwnGraph:
        if parameters and graph is not None:
            raise InputError("Parameters are for the recorded selection. Leave out the new graph.")
        if isinstance(graph, str | os.PathLike):
            return read_file(graph, **_recorded_options(record, Path(graph)) | options)
        if options:
            raise InputError(f"The option {min(options)} is for a file. Give one, or leave it out.")
        if graph is not None:
            return graph.read() if isinstance(graph, Selection) else as_graph(graph)
        if "selection" not in record.source:
            raise InputError(
                f"Graph {self.name!r} came from {describe(record.source) or 'a Python object'}, "
                "which cannot be read again by itself. Give the new file."
            )
        recorded = record.source["selection"]
        return read_recorded(
            self.connection, recorded, stored_edges=record.edges, parameters=parameters
        )


def _recorded_options(record: Record, file: Path) -> dict[str, Any]:
    """Those that a graph was read with. Those of its layout serve only a file of the same kind."""
    source: Mapping[str, Any] = record.source
    if "file" not in source:
        return {}
    # Schema 1 kept them among the other keys.
    options = source.get("options", {k: source[k] for k in (*_LAYOUT, "mutual") if k in source})
    is_alike = Path(source["file"]).suffix == file.suffix
    return {key: value for key, value in options.items() if is_alike or key not in _LAYOUT}


def _definition(isolation: Isolation) -> Definition | None:
    return Definition(**isolation) if isolation else None
