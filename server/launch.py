"""Launch the server's process in a locked home, and wait until it answers."""

import os
import re
import shutil
import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import psutil

from ..core import progress
from ..core.errors import ServerError
from . import archive, browser_site, importer, jars, java, settings
from .home import Home
from .pinned import read_list
from .settings import Launch

_START_SECONDS = 600  # Recovery after a crash replays the transaction log.


def launch(
    home: Home,
    release: Path,
    plugins: Sequence[Path],
    memory: tuple[int, int],
    once: dict[str, str],
) -> psutil.Process:
    """`release` and `plugins` are lists of jars, and `memory` is the heap and the page cache.

    `once` holds settings for this launch alone.
    """
    java.runtime()  # Nothing is downloaded for a machine that cannot run it.
    instance, own, last = home.instance, home.own_settings(), home.last_launch()
    programs = [jars.fetch(release), *_install_plugins(instance / "plugins", plugins)]
    published = browser_site.published_files()
    classpath = [programs[0] / "*", *programs[1:], browser_site.browser_jar(published)]
    version = _version(release)
    home.claim_for(version)
    importer.discard_leftovers(home)
    (instance / "import").mkdir(exist_ok=True)
    browser_site.browsed_file(home.path).touch()

    bolt_port = settings.free_port(last.bolt_port if last else None)
    http_port = settings.free_port(last.http_port if last else None, other_than=bolt_port)
    given = Launch(bolt_port, http_port, *memory)
    for_browser, long_term = browser_site.browser_settings(given, published), version[0] == 5
    text = settings.configuration(given, for_browser | once, own, long_term=long_term)
    home.write(instance / "conf" / "neo4j.conf", text)

    command = archive.flags("server", programs)
    command += [value for name, value in own if name == settings.JVM_FLAGS]
    command += ["-cp", os.pathsep.join(map(str, classpath))]
    command += [f"org.neo4j.server.{'CommunityEntryPoint' if long_term else 'Neo4jCommunity'}"]
    command += [f"--home-dir={instance}", f"--config-dir={instance / 'conf'}", "--console-mode"]
    home.begin_launch(given)
    return java.spawn(home.tag("server"), given.heap, command, instance, home.log_file)


def wait_for(home: Home, process: psutil.Process, *, with_browser: bool) -> bool:
    """Return once the server serves. False if it ends first."""
    ready = partial(home.serves, process, with_browser=with_browser)
    if not ready():
        deadline = time.monotonic() + _START_SECONDS
        with progress.task("Starting Neo4j"):
            while java.is_alive(process) and not ready():
                if time.monotonic() > deadline:
                    raise ServerError(
                        f"Neo4j is still starting after {_START_SECONDS} s. See "
                        f"{home.log_file}, then try again or run `isoclique server stop`."
                    )
                time.sleep(java.POLL_SECONDS)
    return java.is_alive(process)


def _version(release: Path) -> tuple[int, ...]:
    for jar in read_list(release):
        if found := re.match(r"org/neo4j/neo4j/(\d+(?:\.\d+)*)", jar.path):
            return tuple(map(int, found[1].split(".")))
    raise ServerError(f"{release} lists no Neo4j. Make it with scripts/pin_jars.py.")


def _install_plugins(folder: Path, listings: Sequence[Path]) -> list[Path]:
    """Returns their part of the classpath, with the jars that the user put in the same folder.

    Pinned jars are named where they lie in the cache, so that all homes can share one archive.
    """
    folder.mkdir(exist_ok=True)
    for jar in folder.glob("pinned-*.jar"):
        jar.unlink()
    added = sorted(folder.glob("*.jar"))
    pinned = [jar for listing in listings for jar in sorted(jars.fetch(listing).glob("*.jar"))]
    for jar in pinned:
        shutil.copyfile(jar, folder / f"pinned-{jar.name}")
    return pinned + added
