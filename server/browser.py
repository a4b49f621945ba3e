"""Neo4j Browser: serve it with our style and guide, and link to it."""

import shutil
import zipfile
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote, urlencode, urlsplit

from filelock import FileLock

from ..core.errors import ServerError
from . import jars
from .settings import HOST, Launch

if TYPE_CHECKING:
    from .connection import Connection

# The Browser command that applies each file at sign-in.
_COMMANDS = {"style.grass": "style", "guide.html": "play"}
_WEB_SETTINGS = "SHOW SETTINGS YIELD name, value WHERE name STARTS WITH 'server.http'"


def published_files() -> dict[str, str]:
    """File name -> text, for what the local server publishes under /browser/."""
    from importlib.resources import files

    folder = files("isoclique.cypher")
    return {n: (folder / n).read_text("utf-8") for n in _COMMANDS if (folder / n).is_file()}


def browser_jar(published: dict[str, str]) -> Path:
    """Browser's jar with our files added, since the server serves one `browser/` folder only."""
    folder = jars.fetch(jars.BROWSER)
    jar = folder / f"isoclique-{jars.fingerprint(published)}.zip"
    with FileLock(folder / "lock"):
        if not jar.exists():
            original = folder / jars.read_list(jars.BROWSER)[0].name
            partial = shutil.copyfile(original, folder / "isoclique.part")
            with zipfile.ZipFile(partial, "a") as archive:
                for name, text in published.items():
                    archive.writestr(f"browser/{name}", text)
            partial.replace(jar)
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


def browser_url(connection: "Connection", query: str | None = None) -> str:
    """A link that fills in Browser's connection form and editor. It holds no password."""
    address = urlsplit(connection.uri)
    user = f"{quote(connection.username, safe='')}@" if connection.username else ""
    # Whether a certificate is trusted is for the web browser to say.
    fields = {"dbms": f"{address.scheme.replace('+ssc', '+s')}://{user}{address.netloc}"}
    if connection.database and not connection.local:
        fields["db"] = connection.database
    if query:
        # Browser decodes the link before it splits it, so these two go as Cypher's own escapes.
        fields |= {"cmd": "edit", "arg": query.replace("&", r"\u0026").replace("#", r"\u0023")}
    return f"{_page(connection)}?{urlencode(fields, quote_via=quote)}"


def _page(connection: "Connection") -> str:
    if connection.local:
        return str(connection.local.start(with_browser=True).browser)
    address = urlsplit(connection.uri)
    host = str(address.hostname)
    if host.endswith(".neo4j.io"):  # Aura serves no Browser of its own.
        return "https://browser.neo4j.io/"
    told: dict[str, str] = {}
    with suppress(ServerError):  # Not every user may see the settings.
        told = {row["name"]: row["value"] for row in connection.read(_WEB_SETTINGS)}
    secure = told.get("server.https.enabled", str("+" in address.scheme)).lower() == "true"
    scheme, usual_port = ("https", "7473") if secure else ("http", "7474")
    port = told.get(f"server.{scheme}.advertised_address", usual_port).rpartition(":")[2]
    return f"{scheme}://{f'[{host}]' if ':' in host else host}:{port}/browser/"
