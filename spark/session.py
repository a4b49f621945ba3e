"""Get a Spark session, and release what a job leaves in it."""

import atexit
import logging
import os
import re
import shutil
import subprocess
import sys
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib.util import find_spec
from typing import Any

lazy from py4j.protocol import Py4JJavaError
lazy from pyspark import SparkConf, SparkContext, StorageLevel
lazy from pyspark.errors import PySparkException
lazy from pyspark.java_gateway import launch_gateway
lazy from pyspark.sql import SparkSession

from ..core import errors, progress
from ..core.errors import InputError, SparkError
from ..core.limits import usable_memory

_OURS = re.compile(r"^isoclique\.core\.errors\.(\w+): (.*)", re.MULTILINE)
_CAUSES = re.compile(r"^(?:Caused by)?:? ?[\w.]*(?:Error|Exception): (.*)", re.MULTILINE)
_ON_THIS_MACHINE = {
    "spark.driver.host": "127.0.0.1",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.ui.enabled": "false",
}
_GET_JAVA = "Install a full Java 17 or later, such as default-jre-headless, or set JAVA_HOME."


def session_for(master: str | None) -> Any:
    """The user's own session if there is one. A new one lasts as long as the process."""
    if find_spec("pyspark") is None:
        raise SparkError('Spark is not installed. In a clone, run `pip install ".[spark]"`.')
    if own := SparkSession.getActiveSession():
        return own
    if master is None:
        raise InputError("No Spark session is running. Start one, or give a master.")
    with progress.task("Starting Spark"), explained():
        return _start(master)


def _start(master: str) -> Any:
    if not (os.environ.get("JAVA_HOME") or shutil.which("java")):
        raise SparkError(f"Spark needs Java, and there is none. {_GET_JAVA}")
    settings = SparkConf(loadDefaults=False).setMaster(master).setAppName("isoclique")
    settings.set("spark.driver.maxResultSize", "0")  # what the driver takes is checked beforehand
    if master.startswith("local"):
        os.environ.setdefault("PYSPARK_PYTHON", sys.executable)  # the one that has isoclique
        os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")
        settings.setAll(_ON_THIS_MACHINE.items())
    if master.partition("[")[0] == "local":  # the driver is its own executor
        settings.set("spark.driver.memory", f"{max(usable_memory() // 4 >> 20, 1024)}m")
    # A failure comes back as an exception, so Spark's running commentary says nothing more.
    warnings.filterwarnings("ignore", module="pyspark")
    logging.getLogger("DataFrameQueryContextLogger").disabled = True
    gateway = launch_gateway(settings, {"stderr": subprocess.DEVNULL, "stdout": subprocess.DEVNULL})
    atexit.register(_end, gateway)
    session = SparkSession(SparkContext(gateway=gateway, conf=settings))
    atexit.register(session.stop)
    return session


def _end(gateway: Any) -> None:
    """Java deletes Spark's temporary files as it ends, so wait for that."""
    if gateway.proc:
        gateway.proc.stdin.close()
        gateway.proc.wait()


@contextmanager
def explained() -> Iterator[None]:
    """Turn Spark's pages of stack traces into one line. The whole stays as the cause."""
    try:
        yield
    except (Py4JJavaError, PySparkException) as error:
        text = str(error)
        if ours := _OURS.search(text):  # raised on an executor
            raise getattr(errors, ours[1])(ours[2]) from error
        *_, cause = text.strip().partition("\n")[0], *_CAUSES.findall(text)
        raise SparkError(f"Spark failed: {cause.rstrip('.')}. {_remedy(text)}") from error


def _remedy(failure: str) -> str:
    if "No module named" in failure:
        return "Install isoclique[spark] on the executors too."
    if "JAVA_GATEWAY_EXITED" in failure:
        return _GET_JAVA
    return "Check the master, the path and the executors' logs."


class Scratch(ExitStack):
    """What one job keeps in the cluster. All of it is released when the job ends."""

    def __init__(self, session: Any) -> None:
        super().__init__()
        if ".connect." in type(session).__module__:
            raise SparkError("Spark Connect has no RDDs. Use a classic session.")
        self.session, self.context = session, session.sparkContext

    def keep[Data](self, data: Data) -> Data:
        """Hold an RDD or a DataFrame on the executors' disks once it is computed."""
        kept: Any = data
        self.callback(kept.persist(StorageLevel.DISK_ONLY).unpersist, blocking=True)
        return data

    def share(self, value: Any) -> Any:
        """Send a value to each executor once. They read it as `.value`."""
        broadcast = self.context.broadcast(value)
        self.callback(broadcast.destroy)
        return broadcast
