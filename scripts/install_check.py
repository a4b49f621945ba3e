"""Install isoclique as a user would, from a wheel and from git, and run the job in each.

    python scripts/install_check.py

Each installation gets a clean environment and home, outside the checkout, in a path with a space,
with no Java on the PATH. Started as root, the script runs the product as `nobody`, for which
`--python` must name an interpreter that everyone may run. The second run gets a proxy that refuses
every connection, so it passes only if it needs no network.
"""

import argparse
import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[1]
IS_ROOT = hasattr(os, "geteuid") and os.geteuid() == 0
UV = [sys.executable, "-m", "uv"]


def install(requirement: str, folder: Path, python: str) -> Path:
    subprocess.run([*UV, "venv", "--quiet", "--python", python, folder], check=True)
    command = [*UV, "pip", "install", "--quiet", "--link-mode=copy", "--python", folder]
    subprocess.run([*command, requirement], check=True)
    return folder / ("Scripts" if os.name == "nt" else "bin")


def run_job(programs: Path, home: Path) -> None:
    home.mkdir()
    if IS_ROOT:
        shutil.chown(home, "nobody")
    environment = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("NEO4J_", "ISOCLIQUE_", "XDG_", "JAVA_", "NUMBA_"))
    } | {
        "HOME": str(home),
        "PATH": str(programs),
        "ISOCLIQUE_HOME": str(home / "database"),
        "ISOCLIQUE_CACHE": str(home / "cache"),
    }

    def isoclique(*words: str, **variables: str) -> str:
        return subprocess.run(
            [programs / "isoclique", *words],
            cwd=home,
            env=environment | variables,
            user="nobody" if IS_ROOT else None,
            stdout=subprocess.PIPE,
            text=True,
            check=True,
        ).stdout

    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))  # bound and never listening
        proxy = f"http://127.0.0.1:{closed.getsockname()[1]}"
        offline = {"https_proxy": proxy, "http_proxy": proxy, "no_proxy": "127.0.0.1"}
        try:
            first = json.loads(isoclique("run", "--json"))
            isoclique("server", "stop")
            second = json.loads(isoclique("run", "--json", **offline))
            isoclique("check", "model", **offline)
        finally:
            isoclique("server", "stop")
    recovered_prime = first["levels"][-1]["vertices"] == 20_000
    if not (recovered_prime and second["levels"] == first["levels"]):
        sys.exit(f"Wrong levels from {programs}")
    if not Path(second["report"]).is_file():
        sys.exit(f"No report from {programs}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--python", default=sys.executable)
    python = parser.parse_args().python
    with tempfile.TemporaryDirectory(prefix="isoclique install ") as scratch:
        folder = Path(scratch)
        folder.chmod(0o755)
        clone = folder / "clone"
        subprocess.run(["git", "clone", "--quiet", CHECKOUT, clone], check=True)
        subprocess.run([*UV, "build", "--quiet", "--wheel", "-o", folder, clone], check=True)
        (wheel,) = folder.glob("*.whl")
        for kind, url in ("wheel", wheel.as_uri()), ("git", f"git+{CHECKOUT.as_uri()}"):
            programs = install(f"isoclique @ {url}", folder / f"from {kind}", python)
            run_job(programs, folder / f"home for {kind}")
            print(f"From {kind}: passed")


if __name__ == "__main__":
    main()
