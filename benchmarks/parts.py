"""The parts of the benchmark, with the inputs and sizes that each takes by default."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import commands
import formats as other_formats
import in_database
import in_memory
import inputs
import near_cliques
import on_spark
import rings
import scale
import web_scale
from measure import comparison_heading, heading, row

USUAL = ["sizes", "search", "read", "generate", "start", "database"]
PARTS: dict[str, Callable[[Setting], None]] = {}


@dataclass
class Setting:
    folder: Path
    named: list[str] | None
    tiny: bool

    def inputs(self, *usual: str) -> list[inputs.Input]:
        return inputs.choose(self.named or (["tiny"] if self.tiny else list(usual)), self.folder)

    def size(self, usual: int, tiny: int) -> int:
        return tiny if self.tiny else usual


def part(function: Callable[[Setting], None]) -> Callable[[Setting], None]:
    PARTS[function.__name__.replace("_", "-")] = function
    return function


@part
def sizes(setting: Setting) -> None:
    """The inputs of the other usual parts."""
    heading("Input", "Vertices", "Edges")
    for given in setting.inputs("small", "model-1m", "shuffled-1m", "crawl-1m", "cnr-2000"):
        row(given.name, f"{given.graph.vertex_count:,}", f"{given.graph.edge_count:,}")


@part
def search(setting: Setting) -> None:
    """Find and all levels, in memory."""
    comparison_heading()
    for given in setting.inputs("model-1m", "shuffled-1m", "cnr-2000"):
        in_memory.search(given)


@part
def read(setting: Setting) -> None:
    """Edge lists with integer and text ids."""
    comparison_heading()
    for given in setting.inputs("shuffled-1m", "cnr-2000"):
        in_memory.reading(given)


@part
def generate(setting: Setting) -> None:
    """The models."""
    comparison_heading()
    in_memory.generators(setting.size(1_000_000, 20_000))


@part
def start(setting: Setting) -> None:
    """Whole commands on a small graph."""
    commands.start_up(*setting.inputs("small")[:1])


@part
def database(setting: Setting) -> None:
    """Load, find, contract and the whole job, in Neo4j."""
    in_database.prepare(setting.folder)
    comparison_heading()
    for given in setting.inputs("model-1m", "shuffled-1m", "crawl-1m"):
        in_database.database(given)


@part
def upkeep(setting: Setting) -> None:
    """Analyze, export, check, restore and drop a stored graph."""
    for given in setting.inputs("model-1m"):
        in_database.upkeep(given)


@part
def formats(setting: Setting) -> None:
    """Write and read five file formats."""
    for given in setting.inputs("model-1m"):
        commands.formats(given)


@part
def more_formats(setting: Setting) -> None:
    """Read workbooks and other exports, beside their libraries alone."""
    other_formats.formats(setting.folder, setting.size(1_000_000, 2000))


@part
def near(setting: Setting) -> None:
    """Near-cliques, and two very dense searches."""
    comparison_heading()
    for given in setting.inputs("cnr-2000"):
        near_cliques.search(given)
    near_cliques.dense(setting.size(30, 7))


@part
def slow_commands(setting: Setting) -> None:
    """The first run, which compiles, and verify."""
    commands.slow_commands(*setting.inputs("small")[:1])


@part
def growth(setting: Setting) -> None:
    """Ten times the edges on awkward shapes, in memory."""
    scale.growth_in_memory(setting.folder, setting.size(2_000_000, 20_000))


@part
def database_growth(setting: Setting) -> None:
    """The same in Neo4j."""
    scale.growth_in_database(setting.folder, setting.size(40_000, 200))


@part
def small_heap(setting: Setting) -> None:
    """A strip, a hub and a large clique with 1 GB of heap."""
    scale.small_heap(setting.folder, setting.size(1_000_000, 1000))


@part
def largest(setting: Setting) -> None:
    """20 million edges into Neo4j, and back."""
    scale.largest(setting.folder, setting.size(3_700_000, 1000))


@part
def crawl(setting: Setting) -> None:
    """A crawl of 99 million edges, beside WebGraph."""
    web_scale.crawl(setting.folder, setting.size(36, 1))


@part
def large_model(setting: Setting) -> None:
    """A model graph of 100 million edges, in memory."""
    web_scale.model(setting.folder, setting.size(18_600_000, 1000))


@part
def billion(setting: Setting) -> None:
    """A crawl of a billion edges. Needs 24 GiB."""
    web_scale.billion(setting.folder, setting.size(368, 1))


@part
def billion_commands(setting: Setting) -> None:
    """Find, rank and export on that crawl."""
    web_scale.billion_commands(setting.folder, setting.size(368, 1))


@part
def spark(setting: Setting) -> None:
    """A crawl of 99 million edges on Spark, and ten times the edges. Needs the spark extra."""
    on_spark.crawl(setting.folder, setting.size(36, 1), setting.size(2, 1))


@part
def spark_driver(setting: Setting) -> None:
    """The driver's memory with five times the edges on the same vertices."""
    on_spark.driver_memory(setting.folder, setting.size(1_000_000, 1000))


@part
def rank(setting: Setting) -> None:
    """Rank, beside Leiden."""
    rings.speed(inputs.SHARED_GRAPHS / ("CA-GrQc.txt" if setting.tiny else "cnr-2000.txt.gz"))


@part
def planted_rings(setting: Setting) -> None:
    """How many planted rings each method finds."""
    for path in rings.GRAPHS[: setting.size(len(rings.GRAPHS), 1)]:
        rings.quality(path, rings.SEEDS[: setting.size(len(rings.SEEDS), 1)])
