"""Tell a report's own files from the user's, so that a new report destroys no one's work.

The page and the record each hold their own checksum, and the record lists those of the other files.
A report without checksums, which is of an older release, cannot show an edit and counts as ours.
"""

import hashlib
import json
import re
from collections.abc import Iterable
from pathlib import Path

from ...core.errors import InputError
from ...loader.files import FilePath, checksum

PAGE, RECORD = "report.html", "reproduce.json"
SEAL = "isoclique sha256:"
"""What a text must hold for `sealed` to put its checksum after."""

_SEALED = re.compile(f"({SEAL})([0-9a-f]{{64}})".encode())
# Only an unsealed page has both its legends in HTML and this header.
_OLDER_PAGE = (b"\n.legend .dashes {", b'<header><p class="brand">isoclique report</p>')
_TABLES = "conclusions levels degrees sizes fits chance nesting notable groups members ties"
_FIGURES = "sizes degrees chance nesting deepest"
_USUAL = [PAGE, RECORD, *(f"{name}.csv" for name in _TABLES.split())]
_USUAL += [f"{name}.{suffix}" for name in _FIGURES.split() for suffix in ("svg", "pdf")]


def sealed(text: str) -> bytes:
    content = text.encode(errors="replace")
    digest = hashlib.sha256(content).hexdigest()
    return content.replace(SEAL.encode(), f"{SEAL}{digest}".encode(), 1)


def require_room(folder: FilePath, *, force: bool = False, names: Iterable[str] = _USUAL) -> None:
    """Refuse if a report in `folder` would replace or delete a file that is, by now, the user's.

    By default `names` are the files that nearly every report has, for a check before the work.
    """
    folder = Path(folder).expanduser()
    if not force:
        earlier = earlier_files(folder)
        paths = [folder / name for name in dict.fromkeys([*names, *earlier])]
        _refuse([path for path in paths if _holds_work(path, earlier)], "folder")


def require_room_for_page(path: FilePath, *, force: bool = False) -> None:
    path = Path(path).expanduser()
    if not force and _has_content(path) and not _is_our_page(path):
        _refuse([path], "path")


def earlier_files(folder: Path) -> dict[str, str | None]:
    """The files in `folder` that its record lists, each with its checksum if that was noted."""
    try:
        record = json.loads((folder / RECORD).read_bytes())
        listed = record["files"] if "isoclique" in record["versions"] else []
        checksums = dict(record.get("checksums", {}))
        return {p.name: checksums.get(p.name) for p in folder.iterdir() if p.name in listed}
    except OSError, ValueError, KeyError, TypeError:
        return {}


def _holds_work(path: Path, earlier: dict[str, str | None]) -> bool:
    if not _has_content(path):
        return False
    if path.name == PAGE:
        return not _is_our_page(path)
    if path.name not in earlier:
        return True
    if path.name == RECORD:
        return any(earlier.values()) and not _is_intact(path.read_bytes())
    return earlier[path.name] is not None and earlier[path.name] != checksum(path)


def _has_content(path: Path) -> bool:
    return path.is_file() and path.stat().st_size > 0


def _is_our_page(path: Path) -> bool:
    content = path.read_bytes()
    return _is_intact(content) or all(mark in content for mark in _OLDER_PAGE)


def _is_intact(content: bytes) -> bool:
    seal = _SEALED.search(content)
    unsealed = _SEALED.sub(rb"\1", content, count=1)
    return seal is not None and hashlib.sha256(unsealed).hexdigest() == seal[2].decode()


def _refuse(paths: list[Path], place: str) -> None:
    if paths:
        count, them = ("1 file", "it") if len(paths) == 1 else (f"{len(paths)} files", "them")
        names = ", ".join(path.name for path in paths[:5]) + ", ..." * (len(paths) > 5)
        raise InputError(
            f"The report would destroy {count} in {paths[0].parent} that you made or edited: "
            f"{names}. Move {them}, choose another {place}, or give --force (force=True)."
        )
