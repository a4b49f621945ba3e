"""Writes to one stored graph: under its lease, in bounded transactions, each taking effect once."""

import itertools
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any

import numpy as np
from neo4j import ManagedTransaction
from neo4j.exceptions import ConstraintError

from ..core import progress
from ..core.compiled import Int64s, blocks, in_threads, stop_flag, thread_count
from ..core.errors import ServerError, StoredGraphError
from ..cypher import statement
from ..server.connection import Connection
from .lease import lease, transact_in_lane
from .record import Record, as_properties, new_revision

BATCH = 10_000
"""Nodes or relationships per transaction."""
_MOST_LANES = 4
_PATIENCE_SECONDS = 0.1  # between looks at Ctrl-C


class Writer:
    def __init__(self, connection: Connection, name: str, token: str, lanes: int) -> None:
        self.connection = connection
        self.name = name
        self._token = token
        self.lanes = lanes
        self._steps = itertools.count(1)

    def write[Result](self, work: Callable[[ManagedTransaction], Result], lane: int = 1) -> Result:
        """One transaction. The driver may retry it after a commit whose answer was lost."""
        step = next(self._steps)
        attempts: list[Result] = []

        def once(transaction: ManagedTransaction) -> Result:
            entered = transaction.run(
                statement("store/enter_lane"), token=self._token, lane=lane, step=step
            ).value()
            if entered in ([], [None]):  # null: deleted while this waited for it
                raise StoredGraphError(
                    f"Another command took over graph {self.name!r} while this one was silent. "
                    "Repeat this one when that has ended."
                )
            if entered[0]:
                attempts.append(work(transaction))
            return attempts[-1]

        return transact_in_lane(self.connection, self._token, lane, once)

    def write_each[Item, Result](
        self,
        description: str,
        work: Callable[[ManagedTransaction, Item], Result],
        items: Sequence[Item],
        *,
        after: Sequence[int] | None = None,
    ) -> list[Result]:
        """A transaction per item, several at a time."""
        with progress.task(description, len(items)) as advance:

            def one(item: Item, lane: int) -> Result:
                result = self.write(lambda transaction: work(transaction, item), lane)
                advance(1)
                return result

            return self.in_lanes(one, items, after=after)

    def in_lanes[Item, Result](
        self,
        work: Callable[[Item, int], Result],
        items: Sequence[Item],
        *,
        after: Sequence[int] | None = None,
    ) -> list[Result]:
        """Each lane takes a stretch of the items: neighbouring ones would fight over nodes.

        With `after`, a free lane takes the next item instead, and begins item i once the first
        `after[i]` have ended.
        """
        if len(items) <= 1:
            return [work(item, 1) for item in items]
        queue, ended = iter(range(len(items))), [threading.Event() for _ in items]
        cuts = np.linspace(0, len(items), self.lanes + 1).astype(int)
        results: list[Any] = [None] * len(items)
        failures: list[Exception] = []

        def follow(lane: int) -> None:
            known = 0  # to have ended
            for place in queue if after else range(cuts[lane], cuts[lane + 1]):
                while after and known < after[place] and not (failures or stop_flag()[0]):
                    known += ended[known].wait(_PATIENCE_SECONDS)
                if failures or stop_flag()[0]:
                    return
                try:
                    results[place] = work(items[place], lane + 1)
                    ended[place].set()
                except Exception as error:  # raised once all lanes rest, as clearing up may follow
                    failures.append(error)

        in_threads(follow, range(self.lanes))
        if failures:
            raise failures[0]
        return results

    def write_batches[Result](
        self, description: str, work: Callable[[ManagedTransaction, slice], Result], count: int
    ) -> list[Result]:
        """A transaction for each stretch of `count` writes."""
        cuts = [slice(*cut) for cut in blocks(count, BATCH)]
        return self.write_each(description, work, cuts) if count else []

    def change_nodes(self, description: str, how: str, nodes: Int64s, **values: Any) -> None:
        """Run a statement on each batch of nodes, which are given by internal id."""
        text = statement(f"store/{how}")
        self.write_batches(
            description,
            lambda tx, cut: tx.run(text, values, nodes=nodes[cut].tolist()).consume(),
            len(nodes),
        )

    def repeat(self, how: str, lane: int = 1, **values: Any) -> None:
        """Run a statement that does up to `$limit` writes and counts them, until none is left."""
        text, done = statement(f"store/{how}"), BATCH
        while done == BATCH:
            (done,) = self.write(lambda tx: tx.run(text, values, limit=BATCH).value(), lane)

    def update(self, record: Record, **changes: Any) -> Record:
        return self.write(lambda transaction: update_record(transaction, record, **changes))


@contextmanager
def writing(connection: Connection, name: str) -> Iterator[Writer]:
    lanes = min(thread_count(), _MOST_LANES)
    with lease(connection, name, lanes) as token:
        try:
            yield Writer(connection, name, token, lanes)
        except ServerError as error:
            if isinstance(error.__cause__, ConstraintError):
                _name_constraint(connection, name, error)
            raise


def _name_constraint(connection: Connection, name: str, error: ServerError) -> None:
    """isoclique makes no constraint, so one that refuses a write is the user's."""
    with suppress(ServerError):  # listing them takes a right that not every user has
        if rows := connection.read(statement("store/read_constraints")):
            named = " or ".join(f"{row['name']!r} on {row['subject']}" for row in rows)
            raise StoredGraphError(
                f"Your constraint {named} keeps graph {name!r} from being stored. "
                "Drop the constraint, use another database, or work with --in-memory."
            ) from error


def update_record(transaction: ManagedTransaction, record: Record, **changes: Any) -> Record:
    changes["revision"] = new_revision()
    transaction.run(
        statement("store/update_record"), name=record.name, changes=as_properties(**changes)
    ).consume()
    return replace(record, **changes)


def run_checked(transaction: ManagedTransaction, text: str, expected: int, **values: Any) -> None:
    """Run a write that names nodes by internal id, and roll back unless all were as expected."""
    if expected and transaction.run(text, values).value() != [expected]:
        raise edited()


def edited() -> StoredGraphError:
    return StoredGraphError(
        "The graph was edited while this command wrote to it. Repeat the command."
    )
