"""Wait for Neo4j in a way that Ctrl-C ends, here and on the server."""

import threading
import time
import uuid
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import AbstractContextManager, suppress

import neo4j

from ..core.errors import ServerError
from .failures import DRIVER_ERRORS

Metadata = dict[str, str]

_SECONDS_TO_TERMINATE = 1.0  # A server that has stalled must not hold up Ctrl-C.
_TERMINATE = (
    "SHOW TRANSACTIONS YIELD transactionId AS abandoned, metaData "
    "WHERE metaData.isocliqueCall = $isocliqueCall "
    "TERMINATE TRANSACTIONS abandoned YIELD message RETURN count(*)"
)


def in_session[T](
    open_session: Callable[[], AbstractContextManager[neo4j.Session]],
    use: Callable[[neo4j.Session, Metadata], T],
) -> T:
    """Call `use` with a session, and the metadata by which its transaction can be found and ended.

    The main thread only waits: Ctrl-C amid the driver's reading would corrupt its buffers.
    """
    tag = {"isocliqueCall": uuid.uuid4().hex}

    def call() -> T:
        with open_session() as session:
            return use(session, tag)

    def terminate() -> None:
        # Repeated, since the transaction may not have begun yet.
        with suppress(ServerError, *DRIVER_ERRORS), open_session() as session:
            while not outcome.done():
                session.run(_TERMINATE, tag).consume()
                time.sleep(0.05)

    if threading.current_thread() is not threading.main_thread():
        return call()
    outcome = _in_background(call)
    try:
        return outcome.result()
    except KeyboardInterrupt:
        _in_background(terminate)
        wait([outcome], _SECONDS_TO_TERMINATE)
        raise


def _in_background[T](work: Callable[[], T]) -> Future[T]:
    """An executor would hold the process until the work ends."""
    outcome: Future[T] = Future()

    def attend() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=attend, daemon=True).start()
    return outcome
