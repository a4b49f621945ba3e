"""Bring a stored graph up to date with its source, writing only the difference."""

from collections.abc import Callable
from typing import Any

from neo4j import ManagedTransaction

from ..core import progress
from ..core.compiled import Int64s, in_threads
from ..core.graph import Graph
from ..core.hierarchy import hierarchy
from ..store.annotations import annotated_cliques, work_in_the_way
from ..store.difference import Difference
from ..store.form import Form
from ..store.former import note_members
from ..store.move import move
from ..store.record import Record, State
from ..store.snapshot import Snapshot, read_snapshot
from ..store.writer import Writer, update_record
from .changes import Changes, list_changes
from .selection.own_graph import OwnGraph
from .sources import to_store


def refresh(
    writer: Writer, record: Record, read_source: Callable[[], Graph | OwnGraph], force: bool
) -> Changes:
    """Contract as before: down to the prime network, or by as many levels, or not at all."""

    def read_stored() -> Snapshot:
        with progress.task("Reading the graph"):
            snapshot = read_snapshot(writer.connection, record, for_writing=True)
            if not force and record.state is not State.REFRESHING:
                snapshot.require_no_loss()
        return snapshot

    def plan(stored: Snapshot | None = None) -> tuple[Form, bool]:
        base = to_store(read_source(), record.attached and record.key is not None, stored)
        with progress.task("Finding cliques"):
            levels = None if record.prime else record.level
            rule = record.definition
            planned = hierarchy(base.graph, rule, levels=levels) if rule else None
        return Form.of(base, planned), bool(planned and planned.is_complete)

    if record.attached and record.key is None:  # the user's nodes keep their stored numbers
        snapshot = read_stored()
        form, prime = plan(snapshot)
    else:
        steps: list[Callable[[], Any]] = [plan, read_stored]
        (form, prime), snapshot = in_threads(lambda step: step(), steps)
    difference = Difference(snapshot, form, keeps_level_zero=False)
    retired = renew(writer, difference, record, force, keep_former=True, prime=prime)
    return list_changes(difference, retired)


def renew(
    writer: Writer,
    difference: Difference,
    record: Record,
    force: bool,
    *,
    keep_former: bool,
    prime: bool = True,
) -> Int64s:
    """Move to a form with a new level 0, and return the cliques that became former groups.

    `record` is the stored one, or that with the definition which the form was planned under.
    """
    with progress.task("Comparing"):
        difference.work_out()
        retiring = annotated_cliques(difference) if keep_former else difference.going[:0]
        if not force:
            work = work_in_the_way(difference, keep_former=keep_former)
            work.refuse(f"Refreshing graph {record.name!r}")
    read = difference.form.base.provenance()
    # Until the end, what either reading has is ours.
    begun = {key: getattr(record, key) or read[key] for key in ("named", "has_arcs", "attached")}
    attributes = {one.property: one for one in (*record.attributes, *read["attributes"])}
    begun |= {"attributes": list(attributes.values()), "source": read["source"]}
    begun |= {"definition": record.definition, "prime": record.prime, "state": State.REFRESHING}

    def begin(transaction: ManagedTransaction) -> Record:
        note_members(transaction, difference, retiring)
        return update_record(transaction, record, **begun)

    record = writer.write(begin)
    move(writer, difference, retiring)
    done = read | difference.form.totals() | {"prime": prime, "held": None}
    writer.update(record, state=State.READY, **done)
    return retiring
