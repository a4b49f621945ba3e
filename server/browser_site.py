"""Neo4j Browser as the local server serves it: with our style and guide, and no outside hosts."""

import shutil
import zipfile
from importlib.resources import files
from pathlib import Path

from ..loader.files import whole_file
from . import jars
from .home import Home
from .pinned import read_list
from .settings import HOST, Launch

# The Browser command that applies each file at sign-in.
_COMMANDS = {"style.grass": "style", "guide.html": "play"}


def published_files() -> dict[str, str]:
    """File name -> text, for what the local server publishes under /browser/."""
    folder = files("isoclique.cypher")
    return {n: (folder / n).read_text("utf-8") for n in _COMMANDS if (folder / n).is_file()}


def browsed_file(home: Path) -> Path:
    """Tells the guide, which is a fixed page, what graph to use. Cypher reads it with LOAD CSV."""
    return Home(home).instance / "import" / "isoclique-browsed.csv"


def remember_browsed(home: Path, name: str) -> None:
    escaped = name.replace("\\", "\\\\").replace('"', '""')  # LOAD CSV unescapes both
    with whole_file(browsed_file(home)) as draft:
        draft.write_text(f'"{escaped}"\n', "utf-8")


def browser_jar(published: dict[str, str]) -> Path:
    """Browser's jar with our files added, since the server serves one `browser/` folder only."""
    folder = jars.fetch(jars.BROWSER)
    jar = folder / f"isoclique-{jars.fingerprint(published)}.zip"
    if not jar.exists():
        with whole_file(jar) as draft:
            shutil.copyfile(folder / read_list(jars.BROWSER)[0].name, draft)
            with zipfile.ZipFile(draft, "a") as archive:
                for name, text in published.items():
                    archive.writestr(f"browser/{name}", text)
    return jar


def browser_settings(launch: Launch, published: dict[str, str]) -> dict[str, str]:
    bolt, site = f"{HOST}:{launch.bolt_port}", f"http://{HOST}:{launch.http_port}"
    commands = [f"{_COMMANDS[n]} {site}/browser/{n}" for n in published if n in _COMMANDS]
    return {
        "browser.post_connect_cmd": "; ".join(commands),
        "browser.remote_content_hostname_whitelist": HOST,
        # Without this the page asks outside hosts for scripts and fonts, even with telemetry off.
        "dbms.security.http_static_content_security_policy_header": (
            "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; "
            "base-uri 'none'; object-src 'none'; frame-ancestors 'none'; "
            f"connect-src 'self' ws://{bolt} http://{bolt}"
        ),
    }
