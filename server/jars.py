"""The jars of a pinned list, and the cache that holds them."""

import hashlib
from pathlib import Path

from filelock import FileLock

from .folders import cache_folder
from .pinned import Jar, read_list
lazy from .download import download_all

NEO4J = Path(__file__).with_name("neo4j.tsv")
BROWSER = Path(__file__).with_name("browser.tsv")


def fetch(listing: Path) -> Path:
    """The folder that holds the jars of `listing`. Only missing ones need the network."""
    jars = read_list(listing)
    folder = cache_folder() / f"{listing.stem}-{fingerprint(*(jar.sha256 for jar in jars))}"
    if _missing(jars, folder):
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / "lock"):
            for draft in folder.glob(".*.part*"):  # Left by a kill.
                draft.unlink()
            if missing := _missing(jars, folder):
                download_all(missing, folder, f"Downloading {listing.stem}, once")
    return folder


def fingerprint(*parts: object) -> str:
    """A short name for a cached thing, which changes with whatever it was made from."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:12]


def _missing(jars: list[Jar], folder: Path) -> list[Jar]:
    sizes = {file.name: file.stat().st_size for file in folder.glob("*.jar")}
    return [jar for jar in jars if sizes.get(jar.name) != jar.size]
