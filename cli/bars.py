"""Progress bars and notes, on standard error."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

lazy from rich.console import Console
lazy from rich.progress import (
    BarColumn,
    Progress,
    TaskProgressColumn,
    TextColumn,
    TimeElapsedColumn,
)

from ..core.progress import Advance, Listener
from .output import print_note, printable


class Bars(Listener):
    """Bars vanish when their step ends, and a pipe or log gets none."""

    def __init__(self) -> None:
        self._progress: Progress | None = None
        self._lock = threading.Lock()

    @contextmanager
    def task(self, description: str, total: float | None) -> Iterator[Advance]:
        if not sys.stderr.isatty():
            yield lambda amount: None
            return
        with self._lock:
            progress = self._progress = self._progress or _start()
            task = progress.add_task(printable(description), total=total)
        try:
            yield lambda amount: progress.advance(task, amount)
        finally:
            with self._lock:
                progress.remove_task(task)
                if not progress.tasks:
                    progress.stop()
                    self._progress = None

    def note(self, message: str) -> None:
        print_note(message)

    warn = note


def _start() -> Progress:

    progress = Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
    progress.start()
    return progress
