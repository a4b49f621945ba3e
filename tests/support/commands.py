"""Commands in processes of their own, forked from a warm one, which say how far they are.

A command ticks as each step begins or advances, and before each transaction and each commit.
"""

import gc
import io
import multiprocessing
import os
import signal
import sys
import tempfile
import threading
import time
import traceback
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from multiprocessing import forkserver
from pathlib import Path
from unittest.mock import patch

import isoclique as ic
from isoclique.cli import main as cli
from isoclique.core import progress
from isoclique.server import jars
from isoclique.server.connection import Connection
from isoclique.store import importer
from isoclique.store.form import Form, LevelZero

BATCH = 40
_PATIENCE_SECONDS = 600
_forking = multiprocessing.get_context("forkserver")


def batched_modules():
    """Those that hold a transaction's size, which a test lowers to get many transactions."""
    import isoclique.database
    import isoclique.queries.selection.marks  # noqa: F401

    store = ("isoclique.store", "isoclique.queries")
    modules = [module for name, module in sys.modules.items() if name.startswith(store)]
    return [module for module in modules if hasattr(module, "BATCH")]


class Command:
    """`isoclique ARGUMENTS`; or, for `fetch LISTING`, the download of those jars alone."""

    def __init__(self, arguments, environment=(), *, halt_in=None):
        """With `halt_in`, it stands still inside a transaction of that step, to be killed."""
        _start_fork_server()
        self.ticks, self.status, self.output = [], None, ""
        self._news, sender = _forking.Pipe(duplex=False)
        job = list(map(str, arguments)), {**os.environ, **dict(environment)}, halt_in, sender
        self._process = _forking.Process(target=_run, args=job, daemon=True)
        self._process.start()
        sender.close()
        self.pid = self._process.pid

    def reach(self, tick):
        """Wait for the tick of that number or kind. False if the command ends first."""

        def reached():
            return tick in dict(self.ticks) if isinstance(tick, str) else len(self.ticks) > tick

        while not reached() and self._listen():
            pass
        return reached()

    def is_under_way(self):
        while self.status is None and self._news.poll():
            self._listen()
        return self.status is None

    def wait(self):
        """The exit status; minus the signal's number if one ended it."""
        while self._listen():
            pass
        self._process.join()
        return self.status

    def _listen(self):
        if self.status is not None:
            return False
        if not self._news.poll(_PATIENCE_SECONDS):
            self._process.kill()
            raise TimeoutError(f"The command hangs after {self.ticks[-3:]}")
        try:
            kind, value = self._news.recv()
        except EOFError:
            self._process.join()
            kind, value = "end", (self._process.exitcode, "")
        if kind == "end":
            self.status, self.output = value
        else:
            self.ticks.append((kind, value))
        return self.status is None


def _start_fork_server():
    # Each child imports the main script again, and these are what that and a command would load.
    libraries = ["pandas", "networkx", "pytest", "requests", "rich.table", "scipy.sparse.csgraph"]
    ours = ["isoclique.job", "isoclique.queries.browse", "jgo.constants"]
    ours += ["isoclique.queries.check", "isoclique.queries.selection.marks"]
    _forking.set_forkserver_preload([*libraries, *ours, __name__])
    with patch.dict(os.environ, PYTHONPATH=str(Path(__file__).parents[1]), WARM_FORK_SERVER="1"):
        forkserver.ensure_running()


def _run(arguments, environment, halt_in, news):
    os.environ.clear()
    os.environ.update(environment)
    importer.FEWEST_EDGES = int(environment.get("FEWEST_EDGES_TO_IMPORT", importer.FEWEST_EDGES))
    for module in batched_modules():
        module.BATCH = BATCH
    advanced, transact = set(), Connection.transact
    speaking = threading.RLock()

    def tick(kind):
        with speaking:
            news.send((kind, time.monotonic()))

    def ticking(connection, work, **options):
        def watched(transaction):
            result = work(transaction)
            tick("commit")
            if halt_in in advanced and getattr(work, "metadata", None):
                tick("halted")
                time.sleep(_PATIENCE_SECONDS)
            return result

        watched.__dict__ = work.__dict__  # where the driver finds a timeout and metadata
        tick("transaction")
        return transact(connection, watched, **options)

    class Ticks(cli.Bars):
        @contextmanager
        def task(self, description, total):
            tick(description)
            yield lambda amount: (advanced.add(description), tick(description))

    Connection.transact, cli.Bars = ticking, Ticks
    output = io.StringIO()
    with redirect_stdout(output), redirect_stderr(output):
        try:
            signal.signal(signal.SIGINT, signal.default_int_handler)
            try:
                status = _fetch(arguments[1]) if arguments[0] == "fetch" else cli.main(arguments)
            finally:
                signal.signal(signal.SIGINT, signal.SIG_IGN)
        except KeyboardInterrupt:
            status = 130
        except Exception:
            status = 99
            traceback.print_exc()
    with speaking:
        news.send(("end", (status, output.getvalue())))


def _fetch(listing):
    progress.listen(cli.Bars())
    try:
        jars.fetch(Path(listing))
    except (ic.ServerError, OSError) as error:
        print(f"Error: {error}")
        return 1
    return 0


def _warm_up():
    """Load the compiled kernels once, rather than in every command."""
    batched_modules()
    with tempfile.TemporaryDirectory() as folder:
        ic.write(ic.expand(ic.gnm(20, 40, seed=1), 0.5, seed=1), Path(folder, "edges.txt"))
        levels = ic.hierarchy(ic.read(Path(folder, "edges.txt")))
    Form.of(LevelZero.of(levels.graph), levels).totals()
    gc.freeze()  # or each child's collector would touch, and so copy, every page


if os.environ.pop("WARM_FORK_SERVER", None):
    _warm_up()
