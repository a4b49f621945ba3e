"""Tell a torn end of Neo4j's transaction log from damage that would cost acknowledged commits.

Neo4j cannot: it refuses both or cuts the log at both, and it takes some damage for the file's end.
So the part that recovery will replay is read here first. Nothing here writes.

A transaction is a start record, its commands, and a commit record that ends in the CRC-32C of them
all. It is acknowledged only once that record is on the disk. So a fault is a torn end exactly if no
commit record follows it.
"""

import re
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from crc32c import crc32c

_HEADER_BYTES = 128
_VERSION = b"\x14"  # Opens every record that Neo4j 5.26 writes.
_START_MARK, _COMMIT_MARK = _VERSION + b"\x01", _VERSION + b"\x05"
# The file's number and the offset to replay from, the last transaction before that, a checksum.
_CHECKPOINT = struct.Struct("<2xQQ88xQ114xI")
_START = struct.Struct("<2xQ12xQ")  # A time, and the transaction's number.
_COMMIT = struct.Struct("<2sQQI")  # The mark, that number, a time, the checksum.
_TIMES = range(10**11, 2**42)  # In milliseconds: from 1973 to 2109.


class Fault(NamedTuple):
    file: Path
    offset: int
    lost_commits: int
    """At least so many would go if the log were cut here: 0 for a torn end."""

    @property
    def later_files(self) -> list[Path]:
        return _series(self.file.parent, self.file.stem, int(self.file.suffix[1:]) + 1)


def first_fault(folder: Path) -> Fault | None:
    """None if one database's log is whole, or is of a release that only Neo4j itself can check."""
    if not (checkpoint := _last_checkpoint(folder)):
        return None
    first_file, offset, last_stored = checkpoint
    files = _series(folder, "neostore.transaction.db", first_file)
    # Commands can look like a commit record, but hardly with both a number and a time that fit.
    numbers = range(1, last_stored + 2 + sum(f.stat().st_size for f in files) // _COMMIT.size)
    last = None
    for place, file in enumerate(files, 1):
        data = _read(file, offset)
        sound, last = _sound_part(data, numbers, last)
        rest, later = data[sound:], files[place:]
        if rest if later else rest.strip(b"\0"):  # The last file may have zeros set aside.
            lost = _finished_in(rest, numbers)
            lost += sum(_finished_in(_read(other, _HEADER_BYTES), numbers) for other in later)
            return Fault(file, offset + sound, lost)
        offset = _HEADER_BYTES
    return None


def _last_checkpoint(folder: Path) -> tuple[int, int, int] | None:
    for file in reversed(_series(folder, "checkpoint")):
        data, size = _read(file, _HEADER_BYTES), _CHECKPOINT.size
        for start in reversed(range(0, len(data) - size + 1, size)):
            number, offset, last_stored, checksum = _CHECKPOINT.unpack_from(data, start)
            if crc32c(data[start : start + size - 4]) == checksum:
                return (number, offset, last_stored) if data.startswith(_VERSION, start) else None
    return None


def _sound_part(data: bytes, numbers: range, last: int | None) -> tuple[int, int | None]:
    """Where the unbroken run of transactions that follows number `last` ends, and its last one."""
    sound = summed = running_sum = 0
    for end, number, checksum in _commit_records(data, numbers):
        running_sum, summed = crc32c(memoryview(data)[summed : end - 4], running_sum), end - 4
        if running_sum == checksum and last in (None, number - 1):
            sound, summed, running_sum, last = end, end, 0, number
    return sound, last


def _commit_records(data: bytes, numbers: range) -> Iterator[tuple[int, int, int]]:
    """The end, number and checksum of all that looks like one."""
    for mark in re.finditer(_COMMIT_MARK, data):
        if (end := mark.start() + _COMMIT.size) <= len(data):
            _, number, time, checksum = _COMMIT.unpack_from(data, mark.start())
            if number in numbers and time in _TIMES:
                yield end, number, checksum


def _finished_in(rest: bytes, numbers: range) -> int:
    """How many commits were acknowledged in what follows the sound part."""
    found = len({number for _, number, _ in _commit_records(rest, numbers)})
    if found == 1 and _is_written_twice(rest):
        return 0
    return found or int(_ends_in_damaged_commit(rest))


def _is_written_twice(rest: bytes) -> bool:
    """When a full disk fails a commit halfway, Neo4j writes it again, whole, as it stops."""
    again = rest.find(rest[: _START.size], 1)
    return rest.startswith(_START_MARK) and again > 0 and rest.startswith(rest[:again], again)


def _ends_in_damaged_commit(rest: bytes) -> bool:
    """Two of its three fields are as the start record leads one to expect."""
    if len(rest) < _START.size + _COMMIT.size:
        return False
    started, expected = _START.unpack_from(rest)
    mark, number, time, _ = _COMMIT.unpack(rest[-_COMMIT.size :])
    return sum([mark == _COMMIT_MARK, number == expected, abs(time - started) < 10**9]) >= 2


def _series(folder: Path, name: str, first: int = 0) -> list[Path]:
    numbered = {f: int(f.suffix[1:]) for f in folder.glob(f"{name}.*") if f.suffix[1:].isdecimal()}
    return sorted((file for file in numbered if numbered[file] >= first), key=numbered.__getitem__)


def _read(file: Path, offset: int) -> bytes:
    with file.open("rb") as opened:
        opened.seek(offset)
        return opened.read()
