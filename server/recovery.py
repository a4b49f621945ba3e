"""Decide what may be cut from Neo4j's transaction logs at a start, and say what was."""

import os
import re
import time
from zipfile import ZipFile

from ..core import progress
from ..core.errors import ServerError
from .home import DATABASE, Home
from .transaction_log import Fault, first_fault

# For what only Neo4j can see: missing files, damaged headers, the logs of other releases.
_LENIENT = {
    "internal.dbms.tx_log.fail_on_corrupted_log_files": "false",
    "db.recovery.fail_on_missing_files": "false",
}
_ABOUT_LOGS = re.compile("(?i)fail_on_(corrupted|missing)|(transaction|checkpoint) log|log file")


class Recovery:
    """Made before a launch, which it refuses if that would drop commits unasked."""

    def __init__(self, home: Home, *, accept_loss: bool) -> None:
        self._home = home
        self._cut_before = home.cut_logs()
        self._debug_log = home.instance / "logs" / "debug.log"
        self._logged_before = len(self._logged())
        databases = filter(home.has_database, (DATABASE, "system"))
        found = (first_fault(home.data / "transactions" / name) for name in databases)
        faults = [fault for fault in found if fault]
        for fault in faults:
            if fault.lost_commits and not accept_loss:
                raise self._refusal(
                    f"{fault.file} is damaged after byte {fault.offset:,}, and a start would lose "
                    f"at least {fault.lost_commits:,} finished commit(s)"
                )
        for fault in faults:
            _set_aside(fault)
        self._accept_loss = accept_loss
        self.settings = _LENIENT if accept_loss else {}

    def failure(self) -> ServerError | None:
        """Why the launch left a database closed. The server itself goes on running without it."""
        logged = self._logged()
        fresh = logged[self._logged_before :] if len(logged) >= self._logged_before else logged
        reasons = fresh.partition("Failed to start DatabaseId")[2]
        if not reasons:
            return None
        if _ABOUT_LOGS.search(reasons) and not self._accept_loss:
            return self._refusal(f"Neo4j cannot read its transaction log (see {self._debug_log})")
        return ServerError(
            f"Neo4j could not open its database. See {self._debug_log}, check the free disk "
            "space, or start it with a larger --heap."
        )

    def report(self) -> None:
        what = (
            "Neo4j's log was cut where it is damaged. Run `isoclique check` on each graph."
            if self._accept_loss
            else "Neo4j's log ended in a torn write, as a crash or a full disk leaves it."
        )
        for kept in self._home.cut_logs() - self._cut_before:
            progress.note(f"{what} That end is set aside in {kept}.")

    def _logged(self) -> str:
        return self._debug_log.read_text("utf-8", "replace") if self._debug_log.exists() else ""

    def _refusal(self, cause: str) -> ServerError:
        return ServerError(
            f"{cause}. Put back a copy of {self._home.data}, or give up what cannot be read with "
            "`isoclique server start --accept-loss` (accept_loss=True)."
        )


def _set_aside(fault: Fault) -> None:
    """Cut the log as Neo4j would, which can take damage for a length and run out of heap."""
    file, offset, later = fault.file, fault.offset, fault.later_files
    folder = file.with_name("corrupted-neostore.transaction.db")
    kept = folder / f"corrupted-{file.name}-{offset}-{time.time_ns()}.zip"
    try:
        folder.mkdir(exist_ok=True)
        with file.open("r+b") as log, kept.open("xb") as copy:
            log.seek(offset)
            with ZipFile(copy, "w") as archive:
                archive.writestr(file.name, log.read())
                for other in later:
                    archive.write(other, other.name)
            copy.flush()
            os.fsync(copy.fileno())
            for other in reversed(later):  # from the end, so that a kill leaves no gap
                other.unlink()
            log.truncate(offset)
    except OSError as error:
        raise ServerError(
            f"Cannot set aside the unreadable end of {file}: {error.strerror}. "
            "Check the free disk space, and try again."
        ) from None
