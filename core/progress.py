"""Where long jobs say how far they are. Silent until an interface installs a listener."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

Advance = Callable[[float], None]


class Listener:
    """Passes on warnings alone. The command line overrides every method."""

    @contextmanager
    def task(self, description: str, total: float | None) -> Iterator[Advance]:
        yield lambda amount: None

    def note(self, message: str) -> None:
        pass

    def warn(self, message: str) -> None:
        warnings.warn(message, stacklevel=4)


class _Holder(Listener):
    def __init__(self, earlier: Listener) -> None:
        self.notes: list[str] = []
        self._earlier = earlier

    def warn(self, message: str) -> None:
        self._earlier.warn(message)

    def note(self, message: str) -> None:
        self.notes.append(message)


_listener = Listener()


def listen(listener: Listener) -> None:
    global _listener
    _listener = listener


@contextmanager
def silence() -> Iterator[list[str]]:
    """For steps whose bars would cost more than they do. Gives the notes that it holds back."""
    earlier, holder = _listener, _Holder(_listener)
    listen(holder)
    try:
        yield holder.notes
    finally:
        listen(earlier)


def task(description: str, total: float | None = None) -> AbstractContextManager[Advance]:
    """A step of `total` units, or of unknown length. Any thread may advance it."""
    return _listener.task(description, total)


def note(message: str) -> None:
    """One line that the user should know, and that is not a result."""
    _listener.note(message)


def warn(message: str) -> None:
    """A note that a Python caller must see too, because the result lacks something."""
    _listener.warn(message)
