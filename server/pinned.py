"""A list of jars, each pinned by its size and its SHA-256 sum."""

import csv
from pathlib import Path
from typing import NamedTuple


class Jar(NamedTuple):
    path: str  # Within a Maven repository.
    size: int
    sha256: str

    @property
    def name(self) -> str:
        """Two groups may publish the same file name, so the sum tells them apart."""
        return f"{self.path.rpartition('/')[2].removesuffix('.jar')}-{self.sha256[:8]}.jar"


def read_list(listing: Path) -> list[Jar]:
    rows = csv.DictReader(listing.read_text("utf-8").splitlines(), delimiter="\t")
    return [Jar(row["path"], int(row["bytes"]), row["sha256"]) for row in rows]
