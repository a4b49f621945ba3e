"""Questions to a stored graph. They take no lock, and never answer from a half-made level."""

from collections.abc import Callable

from ..core import progress
from ..core.cliques import Cliques, find_cliques
from ..core.definition import DEFAULT, Definition
from ..core.errors import StoredGraphError
from ..core.forest import Forest
from ..core.graph import Graph
from ..core.hierarchy import Hierarchy, hierarchy
from ..core.limits import release_pages
from ..core.quotient import quotient
from ..server.connection import Connection
from ..store.catalogue import ready_record, standing_record
from ..store.migrations import is_outdated, migrate
from ..store.record import Record
from ..store.snapshot import read_snapshot
from ..store.writer import writing


def undisturbed[Answer](
    connection: Connection, name: str, ask: Callable[[Record], Answer]
) -> Answer:
    """`ask`'s answer, provided that no command wrote the graph meanwhile."""
    record = ready_record(connection, name)
    if is_outdated(record):
        with writing(connection, name) as writer:
            migrate(writer, standing_record(connection, name))
        record = ready_record(connection, name)

    def confirm() -> None:
        if ready_record(connection, name).revision != record.revision:
            raise StoredGraphError(f"Graph {name!r} changed while it was being read. Try again.")

    try:
        with progress.task("Reading the graph"):
            answer = ask(record)
    except Exception:
        confirm()  # another command's work in progress looks like damage
        raise
    confirm()
    return answer


def stored_level(connection: Connection, name: str, level: int | None) -> Graph:
    """By default, the graph as it now stands."""
    if level:
        return stored_hierarchy(connection, name).graph_at(level)
    graph, forest, _ = _read(connection, name)
    return graph if level == 0 else _at_top(graph, forest)


def stored_cliques(connection: Connection, name: str, definition: Definition | None) -> Cliques:
    graph, forest, recorded = _read(connection, name)
    return find_cliques(_at_top(graph, forest), definition or recorded)


def stored_hierarchy(connection: Connection, name: str) -> Hierarchy:
    """The levels that are stored, with their distributions."""
    graph, forest, definition = _read(connection, name)
    return hierarchy(graph, definition, levels=0, recorded=forest)


def _read(connection: Connection, name: str) -> tuple[Graph, Forest, Definition]:
    def read(record: Record) -> tuple[Graph, Forest, Definition]:
        snapshot = read_snapshot(connection, record)
        snapshot.require_no_loss()
        forest = snapshot.whole_forest(record.level)
        return snapshot.base.graph, forest, record.definition or DEFAULT

    answer = undisturbed(connection, name, read)
    release_pages()
    return answer


def _at_top(graph: Graph, forest: Forest) -> Graph:
    return quotient(graph, forest, forest.depth) if forest.depth else graph
