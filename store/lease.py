"""The right to write one graph, held in the database so that it binds every machine.

A writer creates its lock and then looks for others. Of two that race, at least one sees the other
and steps back, so no constraint is needed. A lock is broken when its process is gone from this
machine, or when its heartbeat has stopped.
"""

import getpass
import itertools
import os
import random
import socket
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import psutil
from neo4j import ManagedTransaction, unit_of_work
from neo4j.exceptions import IncompleteCommit

from ..core import progress
from ..core.errors import ServerError, StoredGraphError
from ..cypher import statement
from ..server.connection import Connection

HEARTBEAT_SECONDS = 3.0
LEASE_SECONDS = 30.0
PATIENCE_SECONDS = 40.0  # outlasts the lease, so that only a live holder turns a writer away
_LOST_ANSWERS = 3
_SECONDS_AFTER_CTRL_C = 1.0

_held_here: set[str] = set()
_jitter = random.SystemRandom()  # two writers that seeded `random` alike would keep colliding


@contextmanager
def lease(connection: Connection, graph: str, lanes: int) -> Iterator[str]:
    """Hold `graph`, and yield the token that each write must show."""
    token = uuid.uuid4().hex
    released = threading.Event()
    failure = None
    _held_here.add(token)
    try:
        _acquire(connection, graph, token, lanes)
        threading.Thread(target=_beat, args=(connection, token, released), daemon=True).start()
        yield token
    except BaseException as error:
        failure = error
        raise
    finally:
        released.set()
        _held_here.discard(token)
        leaving = threading.Thread(target=_release, args=(connection, token, failure), daemon=True)
        leaving.start()
        leaving.join(_SECONDS_AFTER_CTRL_C if isinstance(failure, KeyboardInterrupt) else None)


def _release(connection: Connection, token: str, failure: BaseException | None) -> None:
    if isinstance(failure, ServerError | KeyboardInterrupt):
        _end_transactions(connection, token)  # one may be open, and would hold up the release
    with suppress(ServerError):  # the next writer breaks it
        _change_lock(connection, "release_lock", token=token)


def transact_in_lane[Result](
    connection: Connection, token: str, lane: int, work: Callable[[ManagedTransaction], Result]
) -> Result:
    """Run `work` in a transaction that a retry, or the next writer, can find and end.

    The server may not learn for hours that a connection is dead, and keeps its locks until then.
    """
    attempts = itertools.count()
    tag = {"isoclique": token, "lane": lane, "attempt": 0}

    @unit_of_work(metadata=tag)
    def attempt(transaction: ManagedTransaction) -> Result:
        number = next(attempts)
        tag["attempt"] = number + 1
        if number:
            _end_transactions(connection, token, lane, number)
        return work(transaction)

    return _transact_until_answered(connection, attempt)


def _transact_until_answered[Result](
    connection: Connection, work: Callable[[ManagedTransaction], Result]
) -> Result:
    """The driver does not repeat a commit whose answer was lost. Ours are safe to repeat."""
    for _ in range(_LOST_ANSWERS):
        try:
            return connection.transact(work)
        except ServerError as error:
            if not isinstance(error.__cause__, IncompleteCommit):
                raise
    return connection.transact(work)


def _end_transactions(
    connection: Connection, token: str, lane: int | None = None, attempt: int = 0
) -> None:
    with suppress(ServerError):  # it takes a right that not every user has
        connection.run(
            statement("store/end_transactions"), {"token": token, "lane": lane, "attempt": attempt}
        )


def _change_lock(connection: Connection, name: str, **values: Any) -> None:
    """Change a lock, in a transaction that the server ends if this process stalls inside it."""

    @unit_of_work(timeout=LEASE_SECONDS)
    def change(transaction: ManagedTransaction) -> None:
        transaction.run(statement(f"store/{name}"), values).consume()

    _transact_until_answered(connection, change)


def _acquire(connection: Connection, graph: str, token: str, lanes: int) -> None:
    holder = {
        "graph": graph,
        "user": _user(),
        "host": socket.gethostname(),
        "pid": os.getpid(),
        "started": psutil.Process().create_time(),
    }
    deadline = time.monotonic() + PATIENCE_SECONDS
    told = False
    while True:
        _change_lock(connection, "request_lock", token=token, lanes=lanes, holder=holder)
        if not _live_rival(connection, graph, token):
            return
        _change_lock(connection, "release_lock", token=token)
        time.sleep(_jitter.uniform(0, 0.2))
        while rival := _live_rival(connection, graph, token):
            busy = (
                f"Graph {graph!r} is being written by {rival['user']} on {rival['host']} "
                f"(process {rival['pid']})"
            )
            if time.monotonic() > deadline:
                raise StoredGraphError(f"{busy}. Try again when that has ended.")
            if not told:
                progress.note(f"{busy}. Waiting up to {PATIENCE_SECONDS:.0f} s.")
                told = True
            time.sleep(_jitter.uniform(0.1, 0.4))


def _live_rival(connection: Connection, graph: str, token: str) -> dict[str, Any] | None:
    # Sent as a write, so that a cluster answers from its leader and not from a lagging copy.
    for row in connection.write(statement("store/read_locks"), graph=graph, token=token):
        holder: dict[str, Any] = row["holder"]
        if row["silence"] is None or "token" not in holder:
            continue  # released while it was being read
        if row["silence"] >= LEASE_SECONDS or _is_gone(holder):
            _end_transactions(connection, holder["token"])
            _change_lock(connection, "release_lock", token=holder["token"])
        elif holder["graph"] == graph:
            return holder
    return None


def _is_gone(holder: dict[str, Any]) -> bool:
    """A wrong yes is safe: the holder's next write finds its lock missing, and stops."""
    if holder["host"] != socket.gethostname():
        return False
    try:
        process = psutil.Process(holder["pid"])
        if abs(process.create_time() - holder["started"]) > 2:
            return True
        if process.pid == os.getpid():
            return holder["token"] not in _held_here
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
    except psutil.AccessDenied:
        return False


def _beat(connection: Connection, token: str, released: threading.Event) -> None:
    while not released.wait(HEARTBEAT_SECONDS):
        with suppress(ServerError):
            _change_lock(connection, "renew_lock", token=token)


def _user() -> str:
    try:
        return getpass.getuser()
    except KeyError, OSError:  # a container's user may have no name
        return "an unnamed user"
