"""The local Neo4j: one server for each home folder, which stays up between commands."""

import os
import re
import shutil
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import psutil

from ..core import progress
from ..core.errors import ServerError
from . import browser, jars, java, settings
from .home import ANSWERING, DATABASE, USERNAME, Home
from .settings import HOST, Launch

_START_SECONDS = 600  # Recovery after a crash replays the transaction log.
_STOP_SECONDS = 120


@dataclass(frozen=True)
class Status:
    """Memory is in bytes. The fields from `pid` on are None while no server runs."""

    running: bool
    home: str
    username: str
    password_file: str
    pid: int | None = None
    bolt: str | None = None
    browser: str | None = None
    heap: int | None = None
    page_cache: int | None = None


class LocalServer:
    """`home` defaults to ISOCLIQUE_HOME, then to the user's data folder.

    `heap` and `page_cache` are sizes such as "4g". `release` and `plugins` are lists of jars, as
    scripts/pin_jars.py writes them. All four apply when this object launches the server.
    """

    def __init__(
        self,
        home: Path | str | None = None,
        *,
        heap: str | None = None,
        page_cache: str | None = None,
        release: Path | None = None,
        plugins: Sequence[Path] = (),
    ) -> None:
        self._home = Home(home)
        self.home = self._home.path
        self._memory = heap, page_cache
        self._release = Path(release or os.environ.get("ISOCLIQUE_JARS") or jars.NEO4J)
        self._plugins = plugins
        self._server_tag = f"server-{jars.fingerprint(str(self.home))}"
        self._importer_tag = f"importer-{jars.fingerprint(str(self.home))}"

    @property
    def password(self) -> str:
        return self._home.password()

    @property
    def is_blank(self) -> bool:
        """No database has ever been created in this home, and no server runs."""
        return not self._home.has_database(DATABASE) and not java.find(self._server_tag)

    def status(self) -> Status:
        process, launch = java.find(self._server_tag), self._home.last_launch()
        fixed = str(self.home), USERNAME, str(self._home.password_file)
        if not process or not launch:
            return Status(bool(process), *fixed, pid=process.pid if process else None)
        return Status(
            True,
            *fixed,
            pid=process.pid,
            bolt=f"bolt://{HOST}:{launch.bolt_port}",
            browser=f"http://{HOST}:{launch.http_port}/browser/",
            heap=launch.heap,
            page_cache=launch.page_cache,
        )

    def start(self) -> Status:
        """Return once the server answers queries, launching it unless it runs already."""
        with self._home.locked():
            process = java.find(self._server_tag)
            if process and not self._home.last_launch():
                raise ServerError(
                    f"{self.home} was emptied while its Neo4j ran. Run `isoclique server stop`."
                )
            # One that was found may be on its way out.
            if not (process and self._answers(process)):
                if not self._answers(self._launch()):
                    raise _failure("Neo4j did not start", self._home.log(), self._home.log_file)
                progress.note(
                    "Started a local Neo4j and left it running. `isoclique server stop` stops it."
                )
            self._home.finish_launch()
            return self.status()

    def stop(self) -> bool:
        """Return once the server is gone. False if none ran."""
        if not java.find(self._server_tag):
            return False
        with self._home.locked(), progress.task("Stopping Neo4j"):
            if process := java.find(self._server_tag):
                java.end(process, _STOP_SECONDS)
        return True

    def import_csv(self, write_files: Callable[[Path], list[str]]) -> bool:
        """Fill a blank home with the offline importer. False, with nothing done, for any other.

        `write_files` writes into the folder that it is given, and returns the importer's
        arguments, in which paths may be relative to that folder.
        """
        if not self.is_blank:
            return False
        with self._home.locked():
            if not self.is_blank:
                return False
            self._home.discard_half_made()
            self._discard_imports()
            try:
                stage = Path(tempfile.mkdtemp(prefix="staging-", dir=self._home.instance))
                self._import(stage, write_files(stage))
                self._publish(stage / "data")
            finally:
                self._discard_imports()
        return True

    def _import(self, stage: Path, arguments: list[str]) -> None:
        heap, page_cache = settings.memory(*self._memory, dict(self._own_settings()))
        self._home.write(stage / "conf" / "neo4j.conf", "db.tx_log.preallocate=false\n")
        command = [f"-Xmx{heap}", "-cp", str(jars.fetch(self._release) / "*")]
        command += ["org.neo4j.cli.AdminTool", "database", "import", "full", DATABASE]
        command += [f"--max-off-heap-memory={max(page_cache, 2**29)}", *arguments]
        log = self._home.instance / "import.log"
        with progress.task("Importing into Neo4j"):
            if java.spawn(self._importer_tag, command, stage, log).wait():
                raise _failure("Neo4j's importer failed", log.read_text("utf-8", "replace"), log)

    def _publish(self, data: Path) -> None:
        """One rename, so that the home is blank before it and whole after it."""
        if self._home.data.exists():
            shutil.rmtree(self._home.data)
        data.rename(self._home.data)

    def _discard_imports(self) -> None:
        """An importer whose command was killed writes on, but only to its own staging folder."""
        if orphan := java.find(self._importer_tag):
            java.end(orphan, 0)
        for stage in self._home.instance.glob("staging-*"):
            shutil.rmtree(stage, ignore_errors=True)

    def _own_settings(self) -> list[tuple[str, str]]:
        return settings.own_settings(self._home.settings_file)

    def _launch(self) -> psutil.Process:
        instance = self._home.instance
        own, last = self._own_settings(), self._home.last_launch()
        memory = settings.memory(*self._memory, dict(own))
        published = browser.published_files()
        folders = [jars.fetch(listing) for listing in (self._release, *self._plugins)]
        classpath = [*(folder / "*" for folder in folders), browser.browser_jar(published)]
        bolt_port = settings.free_port(last.bolt_port if last else None)
        http_port = settings.free_port(last.http_port if last else None, other_than=bolt_port)
        launch = Launch(bolt_port, http_port, *memory)
        self._discard_imports()
        (instance / "import").mkdir(exist_ok=True)
        text = settings.configuration(launch, browser.browser_settings(launch, published), own)
        self._home.write(instance / "conf" / "neo4j.conf", text)
        self._home.begin_launch(launch)
        command = [f"-Xmx{launch.heap}", "-cp", os.pathsep.join(map(str, classpath))]
        command += ["org.neo4j.server.CommunityEntryPoint", f"--home-dir={instance}"]
        command += [f"--config-dir={instance / 'conf'}", "--console-mode"]
        return java.spawn(self._server_tag, command, instance, self._home.log_file)

    def _answers(self, process: psutil.Process) -> bool:
        """Wait until it does, or is gone. Its own log tells; an open port may be a stranger's."""

        def ready() -> bool:
            log = self._home.log()
            return ANSWERING in log and "Stopping..." not in log

        if ready():
            return java.is_alive(process)
        deadline = time.monotonic() + _START_SECONDS
        with progress.task("Starting Neo4j"):
            while (alive := java.is_alive(process)) and not ready():
                if time.monotonic() > deadline:
                    raise ServerError(
                        f"Neo4j is still starting after {_START_SECONDS} s. See "
                        f"{self._home.log_file}, then try again or run `isoclique server stop`."
                    )
                time.sleep(java.POLL_SECONDS)
        return alive


def _failure(what: str, log: str, file: Path) -> ServerError:
    """Java names the deepest cause last."""
    causes = re.findall(r"(?:Caused by: \S+|ERROR|Error|error:|Exception:) +(.+)", log)
    cause = (causes or log.strip().splitlines() or ["it was ended from outside"])[-1]
    return ServerError(f"{what}: {cause[:300].strip(' .')}. See {file}, and try again.")
