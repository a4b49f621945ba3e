"""Download jars from a Maven repository. A jar appears in its folder checked, or not at all."""

import hashlib
import os
from functools import partial
from multiprocessing.pool import ThreadPool
from pathlib import Path

import requests
from jgo.constants import MAVEN_CENTRAL_URL  # All that jgo supplies is this address.
from requests.adapters import HTTPAdapter
from urllib3 import Retry

from ..core import progress
from ..core.errors import ServerError
from ..loader.files import whole_file
from .pinned import Jar

_CONNECTIONS = 8
_TOO_OFTEN = (403, 429)  # Repositories answer either to a client that they throttle.
# Waits as long as Retry-After says, or else for 0, 2, 4, 8 and 16 s. A dead network gets 2 s.
_RETRY = Retry(
    total=5,
    connect=2,
    read=2,
    other=0,
    backoff_factor=1,
    status_forcelist=(*_TOO_OFTEN, 500, 502, 503, 504),
    retry_after_max=120,
    raise_on_status=False,
)
_REMEDY = "Check the network, or set ISOCLIQUE_MAVEN_URL to a Maven mirror, and try again."
_BE_PATIENT = (
    "The repository, or a proxy, keeps turning the requests down. "
    "Wait some minutes, or set ISOCLIQUE_MAVEN_URL to a Maven mirror."
)


def download_all(jars: list[Jar], folder: Path, description: str) -> None:
    repository = (os.environ.get("ISOCLIQUE_MAVEN_URL") or MAVEN_CENTRAL_URL).rstrip("/")
    largest_first = sorted(jars, key=lambda jar: -jar.size)
    with (
        progress.task(description, sum(jar.size for jar in jars)) as advance,
        requests.Session() as session,
        ThreadPool(_CONNECTIONS) as pool,  # Unlike an executor, it is not waited for after Ctrl-C.
    ):
        session.mount(repository, HTTPAdapter(max_retries=_RETRY))
        download = partial(_download, session, repository, advance)
        for jar, content in pool.imap_unordered(download, largest_first):
            with whole_file(folder / jar.name) as draft:
                draft.write_bytes(content)


def _download(
    session: requests.Session, repository: str, advance: progress.Advance, jar: Jar
) -> tuple[Jar, bytearray]:
    failed, content = f"Could not download {jar.path.rpartition('/')[2]}", bytearray()
    try:
        with session.get(f"{repository}/{jar.path}", stream=True, timeout=(10, 60)) as response:
            if not response.ok:
                remedy = _BE_PATIENT if response.status_code in _TOO_OFTEN else _REMEDY
                raise ServerError(f"{failed}: HTTP status {response.status_code}. {remedy}")
            for chunk in response.iter_content(2**16):
                content += chunk
                advance(len(chunk))
                if len(content) > jar.size:
                    break
    except requests.RequestException as error:
        # Its text would repeat the address, which may hold a mirror's password.
        raise ServerError(
            f"{failed}: the connection failed ({type(error).__name__}). {_REMEDY}"
        ) from None
    if hashlib.sha256(content).hexdigest() != jar.sha256:
        raise ServerError(f"{failed}: what arrived has the wrong SHA-256 sum. {_REMEDY}")
    return jar, content
