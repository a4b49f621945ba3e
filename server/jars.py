"""Fetch the jars of a pinned list into the cache. A jar appears there checked, or not at all."""

import csv
import hashlib
import os
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from filelock import FileLock
from platformdirs import user_cache_path

from ..core import progress
from ..core.errors import ServerError

if TYPE_CHECKING:
    import requests

NEO4J = Path(__file__).with_name("neo4j.tsv")
BROWSER = Path(__file__).with_name("browser.tsv")
_CONNECTIONS = 8
_REMEDY = "Check the network, or set ISOCLIQUE_MAVEN_URL to a Maven mirror, and try again."


class Jar(NamedTuple):
    path: str  # Within a Maven repository.
    size: int
    sha256: str

    @property
    def name(self) -> str:
        """Two groups may publish the same file name, so the sum tells them apart."""
        return f"{self.path.rpartition('/')[2].removesuffix('.jar')}-{self.sha256[:8]}.jar"


def cache_folder() -> Path:
    chosen = os.environ.get("ISOCLIQUE_CACHE") or user_cache_path("isoclique", appauthor=False)
    return Path(chosen).expanduser().resolve()


def read_list(listing: Path) -> list[Jar]:
    rows = csv.DictReader(listing.read_text("utf-8").splitlines(), delimiter="\t")
    return [Jar(row["path"], int(row["bytes"]), row["sha256"]) for row in rows]


def fetch(listing: Path) -> Path:
    """The folder that holds the jars of `listing`. Only missing ones need the network."""
    jars = read_list(listing)
    folder = cache_folder() / f"{listing.stem}-{fingerprint(*(jar.sha256 for jar in jars))}"
    if _missing(jars, folder):
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / "lock"):
            if missing := _missing(jars, folder):
                _download_all(missing, folder, f"Downloading {listing.stem}, once")
    return folder


def classpath(folder: Path) -> str:
    return os.pathsep.join([str(folder / "unsigned" / "*"), str(folder / "*")])


def fingerprint(*parts: object) -> str:
    """A short name for a cached thing, which changes with whatever it was made from."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:12]


def _missing(jars: list[Jar], folder: Path) -> list[Jar]:
    sizes = {file.name: file.stat().st_size for file in folder.glob("*.jar")}
    return [jar for jar in jars if sizes.get(jar.name) != jar.size]


def _download_all(jars: list[Jar], folder: Path, description: str) -> None:
    import requests
    from jgo.constants import MAVEN_CENTRAL_URL
    from requests.adapters import HTTPAdapter
    from urllib3 import Retry

    repository = (os.environ.get("ISOCLIQUE_MAVEN_URL") or MAVEN_CENTRAL_URL).rstrip("/")
    retries = Retry(3, backoff_factor=0.2, status_forcelist=(429, 500, 502, 503, 504))
    with (
        progress.task(description, sum(jar.size for jar in jars)) as advance,
        requests.Session() as session,
        ThreadPoolExecutor(_CONNECTIONS) as pool,
    ):
        session.mount(repository, HTTPAdapter(max_retries=retries))
        largest_first = sorted(jars, key=lambda jar: -jar.size)
        # The first failure, or Ctrl-C, cancels the downloads that have not begun.
        list(pool.map(lambda j: _download(session, repository, j, folder, advance), largest_first))


def _download(
    session: "requests.Session", repository: str, jar: Jar, folder: Path, advance: progress.Advance
) -> None:
    import requests

    failed = f"Could not download {jar.path.rpartition('/')[2]}"
    partial = folder / f"{jar.name}.part"
    digest = hashlib.sha256()
    try:
        with (
            session.get(f"{repository}/{jar.path}", stream=True, timeout=(10, 60)) as response,
            partial.open("wb") as file,
        ):
            if not response.ok:
                raise ServerError(f"{failed}: HTTP status {response.status_code}. {_REMEDY}")
            for chunk in response.iter_content(2**16):
                file.write(chunk)
                digest.update(chunk)
                advance(len(chunk))
                if file.tell() > jar.size:
                    break
        if digest.hexdigest() != jar.sha256:
            raise ServerError(f"{failed}: what arrived has the wrong SHA-256 sum. {_REMEDY}")
        _copy_without_signature(partial, folder / "unsigned" / jar.name)
        partial.replace(folder / jar.name)
    except requests.RequestException as error:
        # Its text would repeat the address, which may hold a mirror's password.
        raise ServerError(
            f"{failed}: the connection failed ({type(error).__name__}). {_REMEDY}"
        ) from None
    finally:
        partial.unlink(missing_ok=True)


def _copy_without_signature(jar: Path, copy: Path) -> None:
    """Java checks a signed jar at every start and archives none of it. We have checked its sum."""
    with zipfile.ZipFile(jar) as signed:
        if any(name.startswith("META-INF/") and name.endswith(".SF") for name in signed.namelist()):
            copy.parent.mkdir(exist_ok=True)
            with zipfile.ZipFile(copy.with_suffix(".part"), "w") as unsigned:
                for name in signed.namelist():
                    if not name.startswith("META-INF/"):
                        unsigned.writestr(name, signed.read(name))
            copy.with_suffix(".part").replace(copy)
