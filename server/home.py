"""The folder of one local server: its password, its store and the record of its last start."""

import hashlib
import json
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

import psutil
from filelock import FileLock, Timeout

from ..core import progress
from ..core.errors import ServerError
from ..loader.files import whole_file
from . import jars, java, settings
from .folders import explaining_disk_errors, home_folder
from .settings import Launch

USERNAME = "neo4j"
DATABASE = "neo4j"
# What the server prints before it touches a database, once it takes queries, and as it goes.
_STARTING, _ANSWERING, _STOPPING = "Starting...", "Bolt enabled on", "Stopping..."


class Home:
    def __init__(self, path: Path | str | None) -> None:
        self.path = home_folder(path)
        # All that is ever replaced or deleted lies in here, whatever else the home holds.
        self.instance = self.path / "instance"
        self.data = self.instance / "data"
        self.password_file = self.path / "password"
        self.log_file = self.instance / "console.log"
        self._launch_file = self.instance / "launch.json"
        # Lists the databases that a start is creating, until that start is seen to succeed.
        self._creating_file = self.instance / "creating.json"
        self._lock = FileLock(self.instance / "lock")

    def tag(self, role: str) -> str:
        """What marks this home's "server" or "importer" among the machine's processes."""
        return f"{role}-{jars.fingerprint(str(self.path))}"

    def process(self, role: str = "server") -> psutil.Process | None:
        return java.find(self.tag(role))

    def serves(self, process: psutil.Process, *, with_browser: bool = False) -> bool:
        """We ask the process for its ports, since one that is merely open may be a stranger's."""
        launch, ports = self.last_launch(), java.listening_ports(process)
        if not launch or (launch.http_port if with_browser else launch.bolt_port) not in ports:
            return False
        return _STOPPING not in self._log()

    def own_settings(self) -> list[tuple[str, str]]:
        return settings.own_settings(self.path / "settings.conf")

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Exclude other threads and processes. The system frees the lock when its holder dies."""
        with explaining_disk_errors(self.path):
            self.instance.mkdir(0o700, parents=True, exist_ok=True)
            try:
                held = self._lock.acquire(timeout=1)
            except Timeout:
                with progress.task("Waiting for another command to finish with the local Neo4j"):
                    held = self._lock.acquire()
            with held:
                yield

    def write(self, file: Path, text: str) -> None:
        """Replace a file whole, readable by its owner only."""
        file.parent.mkdir(0o700, parents=True, exist_ok=True)
        with whole_file(file) as draft:
            draft.unlink()  # Made anew, so that nobody else can have opened it.
            with open(draft, "xb", opener=partial(os.open, mode=0o600)) as out:
                out.write(text.encode())
                out.flush()
                os.fsync(out.fileno())

    def _log(self) -> str:
        """What the server has printed since it was last launched, unless that was deleted."""
        return self.log_file.read_text("utf-8", "replace") if self.log_file.exists() else ""

    def last_launch(self) -> Launch | None:
        with suppress(FileNotFoundError, ValueError, TypeError):
            return Launch(**json.loads(self._launch_file.read_bytes()))
        return None

    def password(self) -> str:
        with self.locked():
            if not self.password_file.exists():
                if self.has_database("system"):
                    raise ServerError(
                        f"{self.password_file} is missing. Put it back, or stop the server and "
                        "delete the two folders instance/data/*/system: the graphs are kept."
                    )
                self.write(self.password_file, secrets.token_hex(16) + "\n")
            return self.password_file.read_text("utf-8-sig").strip()

    def has_database(self, name: str) -> bool:
        return (self.data / "databases" / name).exists() and name not in self._half_made()

    def claim_for(self, release: tuple[int, ...]) -> None:
        """An older Neo4j would take a newer one's log for a torn one, and cut it."""
        file = self.instance / "release.json"
        last = tuple(json.loads(file.read_bytes())) if file.exists() else ()
        if last > release and self.has_database(DATABASE):
            newer, older = (".".join(map(str, version)) for version in (last, release))
            raise ServerError(
                f"{self.path} has run Neo4j {newer}, and cannot go back to {older}. "
                "Use that release, or set ISOCLIQUE_HOME to another folder."
            )
        if last != release:
            self.write(file, json.dumps(release))

    def cut_logs(self) -> set[Path]:
        """What has been cut from Neo4j's transaction logs, because it could not be read."""
        return set(self.data.glob("*/*/corrupted-*/*.zip"))

    def begin_launch(self, launch: Launch) -> None:
        self.discard_half_made()
        new = [name for name in ("system", DATABASE) if not self.has_database(name)]
        if "system" in new:
            self.write(self.data / "dbms" / "auth.ini", _initial_user(self.password()))
        self.log_file.write_bytes(b"")
        self.write(self._launch_file, json.dumps(launch._asdict()))
        if new:
            self.write(self._creating_file, json.dumps(new))

    def finish_launch(self) -> None:
        self._creating_file.unlink(missing_ok=True)

    def discard_half_made(self) -> None:
        """Call only while no server runs."""
        for name in self._half_made():
            for part in self.data.glob(f"*/{name}"):
                shutil.rmtree(part)
        self.finish_launch()

    def _half_made(self) -> list[str]:
        """Databases whose creation was cut short. They never took a query, so they are empty."""
        with suppress(FileNotFoundError):
            if _STARTING in (log := self._log()) and _ANSWERING not in log:
                return list(json.loads(self._creating_file.read_bytes()))
        return []


def _initial_user(password: str) -> str:
    """The line that `neo4j-admin dbms set-initial-password` writes, without starting Java."""
    salt, rounds = secrets.token_bytes(32), 1024
    digest = salt + password.encode()
    for _ in range(rounds):
        digest = hashlib.sha256(digest).digest()
    return f"{USERNAME}:SHA-256,{digest.hex()},{salt.hex()},{rounds}:\n"
