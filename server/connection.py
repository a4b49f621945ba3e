"""One way to talk to any Neo4j: the local one, an address, or a driver that the user holds."""

import logging
import os
import random
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Self

import neo4j
from neo4j.api import BookmarkManager
lazy import py2neo

from ..core import progress
from ..core.errors import InputError, ServerError
from . import failures
from .address import Address, parse
from .interruption import Metadata, in_session
from .local import LocalServer

Row = dict[str, Any]

_jitter = random.SystemRandom()  # Leaves the user's seeded `random` alone.
# With no handler at all, Python prints the driver's warnings. We report its errors ourselves.
logging.getLogger("neo4j").addHandler(logging.NullHandler())


class Connection:
    """Safe to share between threads, and with forked processes.

    Each transaction sees all that finished before it began. `source` is an address, or a driver
    of the user's. With `announce`, the first write names the server in a note.
    """

    def __init__(
        self,
        source: Address | neo4j.Driver,
        database: str | None = None,
        *,
        local: LocalServer | None = None,
        announce: bool = False,
    ) -> None:
        self._address = source if isinstance(source, Address) else None
        self._drivers = {} if isinstance(source, Address) else {os.getpid(): source}
        self.uri = source.uri if isinstance(source, Address) else _uri_of(source)
        self.username = self._address and self._address.username
        self.database = database
        self.local = local
        self._announce = announce
        self._closed = False
        self._in_use_by: list[int] = []  # a process id for each open session
        self._bookmarks: BookmarkManager | None = self.driver.execute_query_bookmark_manager
        try:  # Fail now if anything is wrong, and learn the default database to save look-ups.
            summary = self._run("RETURN 1", None).summary
        except BaseException:
            self.close()
            raise
        self.database = database or summary.database
        if isinstance(self.driver, neo4j.BoltDriver):
            # A single server shows every finished commit. With a bookmark, a transaction would
            # also wait for other threads' commits that are still under way.
            self._bookmarks = None

    @property
    def driver(self) -> neo4j.Driver:
        """This process's own: two that shared a socket would get each other's answers."""
        if os.getpid() not in self._drivers:
            if not self._address:
                raise ServerError(
                    "A neo4j.Driver cannot be shared with a forked process. "
                    "Connect inside the worker, or give ic.connect the address instead."
                )
            self._drivers.setdefault(os.getpid(), _open_driver(self._address))
        return self._drivers[os.getpid()]

    def read(self, query: str, /, **params: Any) -> list[Row]:
        return self.transact(lambda tx: _rows(tx.run(query, params)), write=False)

    def write(self, query: str, /, **params: Any) -> list[Row]:
        return self.transact(lambda tx: _rows(tx.run(query, params)))

    def transact[T](
        self, work: Callable[[neo4j.ManagedTransaction], T], *, write: bool = True
    ) -> T:
        """Run `work` in one transaction. It may be repeated, even after it has committed."""

        def attempt(session: neo4j.Session, tag: Metadata) -> T:
            metadata = (getattr(work, "metadata", None) or {}) | tag
            tagged = neo4j.unit_of_work(metadata, getattr(work, "timeout", None))(work)
            return (session.execute_write if write else session.execute_read)(tagged)

        if write:
            self._name_server()
        return self._persist(attempt, failures.patience)

    def run(
        self, query: str, parameters: dict[str, Any] | None = None
    ) -> tuple[list[str], list[neo4j.Record]]:
        """Run a statement once, in auto-commit mode, as `CALL ... IN TRANSACTIONS` needs."""
        records, summary, columns = self._run(query, parameters)
        may_write = summary.query_type in ("w", "rw") and not summary.plan
        if may_write or summary.counters.contains_updates or summary.counters.system_updates:
            self._name_server()
        return columns, records

    def close(self) -> None:
        """The server stays up, and a driver that the user gave stays open.

        Ours cannot be closed beneath another thread, such as one that Ctrl-C left behind. So the
        last session to end closes it.
        """
        self._closed = True
        is_idle = os.getpid() not in self._in_use_by
        if self._address and is_idle and (driver := self._drivers.get(os.getpid())):
            driver.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Connection to {self.uri}, database {self.database}>"

    def _run(self, query: str, parameters: dict[str, Any] | None) -> neo4j.EagerResult:
        def attempt(session: neo4j.Session, tag: Metadata) -> neo4j.EagerResult:
            return session.run(neo4j.Query(query, tag), parameters).to_eager_result()

        return self._persist(attempt, failures.patience_before_sending)

    def _persist[T](
        self, attempt: Callable[[neo4j.Session, Metadata], T], patience: Callable[[Any], float]
    ) -> T:
        """Repeat `attempt` for as many seconds as `patience` gives to the error that it raises."""
        first_failure, pause = None, 0.005
        while True:
            try:
                return in_session(self._session, attempt)
            except failures.DRIVER_ERRORS as error:
                first_failure = first_failure or time.monotonic()
                if time.monotonic() - first_failure >= patience(error):
                    password = self._address and self._address.password
                    raise failures.explain(
                        error, self.uri, self.database, local=bool(self.local), password=password
                    ) from error
            # Random, or the two sides of a deadlock would meet again.
            time.sleep(pause * _jitter.uniform(0.5, 1.5))
            pause = min(2 * pause, 0.5)

    @contextmanager
    def _session(self) -> Iterator[neo4j.Session]:
        self._in_use_by.append(os.getpid())
        try:
            if self._closed:
                raise ServerError("This connection is closed. Connect again.")
            with self.driver.session(
                database=self.database,
                bookmark_manager=self._bookmarks,
                notifications_min_severity="OFF",
                fetch_size=-1,
                # The driver would wait as long for a dead server as for a deadlock. We retry.
                max_transaction_retry_time=-1,
            ) as session:
                yield session
        finally:
            self._in_use_by.remove(os.getpid())
            if self._closed:
                self.close()

    def _name_server(self) -> None:
        announce, self._announce = self._announce, False
        if announce:
            progress.note(f"Writing to database {self.database} at {self.uri}, from NEO4J_URI.")


def _rows(result: neo4j.Result) -> list[Row]:
    """`Record.data` would walk every item of every list."""
    keys = result.keys()
    return [dict(zip(keys, record, strict=True)) for record in result]


def connect(
    target: str | neo4j.Driver | py2neo.Graph | LocalServer | None = None,
    *,
    username: str | None = None,
    password: str | None = None,
    database: str | None = None,
) -> Connection:
    """Connect to `target`, else to NEO4J_URI, else to the local server, started if need be."""
    configured = os.environ.get("NEO4J_URI", "").strip()
    chosen = (configured or LocalServer()) if target is None else target
    if isinstance(chosen, neo4j.Driver):
        return Connection(chosen, database)
    address, usual_database = _login_for(chosen, configured)
    return Connection(
        address._replace(
            username=username or address.username or "neo4j", password=password or address.password
        ),
        database or usual_database,
        local=chosen if isinstance(chosen, LocalServer) else None,
        announce=target is None and bool(configured),
    )


def _login_for(target: Any, configured: str) -> tuple[Address, str | None]:
    """The address with its user and password, and the database, as far as `target` tells them."""
    if isinstance(target, LocalServer):
        return Address(str(target.start().bolt), password=target.password), "neo4j"
    if isinstance(target, str):
        address = parse(target)
        # Credentials that were set for one server are not sent to another.
        variables = os.environ if configured in ("", target.strip(), address.uri) else {}
        return address._replace(
            username=address.username or variables.get("NEO4J_USERNAME", ""),
            password=address.password or variables.get("NEO4J_PASSWORD", ""),
        ), variables.get("NEO4J_DATABASE") or None
    from_py2neo = any(kind.__module__.startswith("py2neo") for kind in type(target).__mro__)
    if from_py2neo and hasattr(target, "service"):
        profile = target.service.profile
        address = parse(f"{profile.scheme}://{profile.address}")
        return address._replace(username=profile.user, password=profile.password), target.name
    raise InputError(
        f"Cannot connect to a {type(target).__name__}. "
        "Give an address, a neo4j.Driver or a py2neo.Graph."
    )


def _open_driver(address: Address) -> neo4j.Driver:
    try:
        return neo4j.GraphDatabase.driver(
            address.uri + address.routing,
            auth=(address.username, address.password) if address.password else None,
            connection_timeout=5,
            telemetry_disabled=True,
        )
    except failures.DRIVER_ERRORS:  # The driver's message would repeat the whole address.
        raise InputError(f"{address.uri} cannot take what follows its `?`. Remove that.") from None


def _uri_of(driver: neo4j.Driver) -> str:
    security = "+s" if driver.encrypted else ""
    if isinstance(driver, neo4j.Neo4jDriver):
        return f"neo4j{security}://{driver.initial_addresses[0]}"
    assert isinstance(driver, neo4j.BoltDriver)
    return f"bolt{security}://{driver.address}"
