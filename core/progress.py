"""Where long jobs say how far they are. Silent until an interface installs a listener."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

Advance = Callable[[float], None]


class Listener:
    """Ignores everything. The command line overrides both methods."""

    @contextmanager
    def task(self, description: str, total: float | None) -> Iterator[Advance]:
        yield lambda amount: None

    def note(self, message: str) -> None:
        pass


_listener = Listener()


def listen(listener: Listener) -> None:
    global _listener
    _listener = listener


@contextmanager
def silence() -> Iterator[None]:
    """For thousands of small steps, whose bars would cost more than they do."""
    earlier = _listener
    listen(Listener())
    try:
        yield
    finally:
        listen(earlier)


def task(description: str, total: float | None = None) -> AbstractContextManager[Advance]:
    """A step of `total` units, or of unknown length. Any thread may advance it."""
    return _listener.task(description, total)


def note(message: str) -> None:
    """One line that the user should know, and that is not a result."""
    _listener.note(message)
