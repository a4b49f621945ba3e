"""Each stored graph's record: its name, state, level and provenance."""

import json
import shlex
import uuid
from dataclasses import asdict, dataclass, field, fields
from enum import StrEnum
from typing import Any, Self

from ..core.definition import Definition
from ..core.errors import InputError, StoredGraphError
from ..core.graph import Graph
from ..cypher import statement
from ..server.connection import Connection

SCHEMA_VERSION = 1
INCOMING = " (incoming)"  # ends the name of a graph that is being loaded to replace another
_LONGEST_NAME = 100


class State(StrEnum):
    READY = "ready"
    LOADING = "loading"
    REPLACING = "replacing"
    CONTRACTING = "contracting"
    RESTORING = "restoring"
    DROPPING = "dropping"


def new_revision() -> str:
    return uuid.uuid4().hex


@dataclass(frozen=True)
class Record:
    name: str
    state: State
    vertices: int
    edges: int
    """Level 0's size when it was loaded, or when its contraction began."""
    source: dict[str, Any]
    named: bool
    """Whether vertices have labels beside their ids."""
    has_arcs: bool
    level: int = 0
    """The last whole level. Cliques above it belong to an unfinished command."""
    definition: Definition | None = None
    revision: str = field(default_factory=new_revision)
    """Changes with every update, so that a reader can tell that a writer came between."""
    schema: int = SCHEMA_VERSION

    @classmethod
    def of(cls, graph: Graph, name: str) -> Self:
        return cls(
            name,
            State.LOADING,
            graph.vertex_count,
            graph.edge_count,
            json.loads(json.dumps(graph.source)),
            named=graph.labels is not None,
            has_arcs=graph.arcs is not None,
        )

    @classmethod
    def from_properties(cls, stored: dict[str, Any]) -> Self:
        try:
            if stored["schema"] > SCHEMA_VERSION:
                raise StoredGraphError(
                    f"Graph {stored['name']!r} is stored in schema version {stored['schema']}, and "
                    f"this isoclique knows up to {SCHEMA_VERSION}. Upgrade isoclique."
                )
            known = {key.name: stored[key.name] for key in fields(cls) if key.name in stored}
            known = decoded(known) | {"state": State(stored["state"])}
            return cls(**known)
        except (KeyError, TypeError, ValueError) as error:
            raise StoredGraphError(
                f"The IsocliqueGraph node of {stored.get('name')!r} is damaged ({error}). "
                "Undo the edit with Cypher."
            ) from error

    def properties(self) -> dict[str, Any]:
        values = as_properties(**{key.name: getattr(self, key.name) for key in fields(self)})
        return {key: value for key, value in values.items() if value is not None}


def as_properties(**values: Any) -> dict[str, Any]:
    """Fields of a record as Neo4j can hold them, which is without maps."""
    if "state" in values:
        values["state"] = str(values["state"])
    if "source" in values:
        values["source"] = json.dumps(values["source"])
    if values.get("definition"):
        values["definition"] = json.dumps(asdict(values["definition"]), default=float)
    return values


def decoded(stored: dict[str, Any]) -> dict[str, Any]:
    """The reverse of `as_properties`. A newer schema's record is left as it is."""
    if stored["schema"] != SCHEMA_VERSION:
        return stored | {"state": f"schema {stored['schema']}"}
    values = stored | {"source": json.loads(stored["source"])}
    if "definition" in stored:
        values["definition"] = Definition(**json.loads(stored["definition"]))
    return values


def check_name(name: str) -> None:
    if not (0 < len(name) <= _LONGEST_NAME and name.isprintable() and name == name.strip()):
        raise InputError(
            f"{name!r} cannot name a graph. Use 1 to {_LONGEST_NAME} printable characters, "
            "with no space at either end."
        )
    if name.endswith(INCOMING):
        raise InputError(f"Names that end in {INCOMING!r} are kept for --replace. Use another.")


def stored_records(connection: Connection, names: list[str] | None = None) -> list[dict[str, Any]]:
    """Records as they are stored, whatever their schema version."""
    return [row["record"] for row in connection.read(statement("store/read_records"), names=names)]


def records_of(connection: Connection, name: str) -> tuple[Record | None, Record | None]:
    """The graph of this name, and the one that is to replace it."""
    names = [name, name + INCOMING]
    found = {row["name"]: Record.from_properties(row) for row in stored_records(connection, names)}
    return found.get(names[0]), found.get(names[1])


def ready_record(connection: Connection, name: str) -> Record:
    """The record of a graph that is whole."""
    record, incoming = records_of(connection, name)
    if incoming and incoming.state is State.REPLACING:
        record = incoming
    if record is None:
        raise missing(name)
    if record.state is not State.READY:
        command = {
            State.CONTRACTING: f"isoclique contract {shlex.quote(name)}",
            State.RESTORING: f"isoclique restore {shlex.quote(name)} --level {record.level}",
            State.DROPPING: f"isoclique drop {shlex.quote(name)}",
        }.get(record.state, "the command that loaded it")
        raise StoredGraphError(
            f"Graph {name!r} is unfinished ({record.state}). "
            f"Wait for the command that is at work on it, or repeat: {command}"
        )
    return record


def missing(name: str) -> StoredGraphError:
    return StoredGraphError(f"No graph is named {name!r}. `isoclique list` shows the stored ones.")
