"""The commands that make a graph."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, BadParameter, Option, Typer

import isoclique as ic
lazy from isoclique.exports import require_destination
lazy from isoclique.loader.files import require_distinct

from .options import Force, Json, Replace, Seed, database, with_groups
from .output import print_note
from .source import Source, graph_line, show_graph

app = Typer(no_args_is_help=True, help="Generate a model graph; --mu expands it.")
Vertices = Annotated[int, Option("--n", help="The number of vertices, before any expansion.")]


@dataclass
class Expansion:
    mu: Annotated[
        float | None, Option(help="Turn a vertex of degree k into a clique with chance mu / k^a.")
    ] = None
    a: Annotated[float, Option("--a", help="The exponent in that chance.")] = 1.0
    attach: Annotated[
        Literal["one-each", "random"], Option(help="Which members take the outgoing edges.")
    ] = "one-each"
    max_depth: Annotated[int | None, Option(help="Limit the nesting; mu >= 1 needs it.")] = None
    reduce: Annotated[
        bool, Option("--reduce", help="First contract the input to its prime network.")
    ] = False
    seed: Seed = None

    def check(self) -> None:
        if self.mu is None and self != Expansion(seed=self.seed):
            raise BadParameter("--a, --attach, --max-depth and --reduce need --mu")

    def of(self, graph: ic.Graph) -> ic.Graph:
        if self.mu is None:
            return graph
        # A model's drawn seed serves the expansion too, so that one number repeats the command.
        seed = graph.source.get("seed") if self.seed is None else self.seed
        options: dict[str, Any] = vars(self) | {"seed": seed}
        return ic.expand(graph, **options)


@dataclass
class Destination:
    output: Annotated[
        Path | None, Option("--output", "-o", help="Write it to this file; - for standard output.")
    ] = None
    name: Annotated[str | None, Option(help="Store it in Neo4j under this name.")] = None
    replace: Replace = False
    planted: Annotated[
        Path | None, Option(metavar="FILE", help="Write each vertex's planted clique per level.")
    ] = None
    force: Force = False
    as_json: Json = False

    def check(self, inputs: Sequence[object]) -> None:
        if self.output is None and self.name is None:
            raise BadParameter("say where the graph goes: -o FILE or --name NAME")
        require_distinct([self.output, self.planted], inputs, force=self.force)
        if self.output:
            require_destination(self.output)
        if self.planted:
            require_destination(self.planted, table="membership")


def _deliver(
    make: Callable[[], ic.Graph],
    expansion: Expansion,
    to: Destination,
    inputs: Sequence[object] = (),
    directed: bool = False,
) -> None:
    expansion.check()
    to.check(inputs)
    if to.planted and expansion.mu is None:
        raise BadParameter("--planted needs --mu")
    graph = expansion.of(make())
    if to.name is not None:
        database().load(graph, to.name, replace=to.replace, force=to.force)
    if to.output:
        ic.write(graph, to.output, directed=directed, force=to.force)
    if to.planted:
        ic.export_planted(graph, to.planted, force=to.force)
    seed = graph.source.get("expansion", graph.source)["seed"]
    subject = f"{to.name or to.output} (seed {seed})"
    if str(to.output) == "-":
        print_note(graph_line(subject, graph))
    else:
        show_graph(subject, graph, to.as_json, name=to.name, file=to.output)


@app.command()
@with_groups
def ba(
    n: Vertices,
    m: Annotated[int, Option("--m", help="The edges that each new vertex brings.")] = 3,
    *,
    expansion: Expansion,
    to: Destination,
) -> None:
    """Barabási-Albert preferential attachment.

    Example: isoclique generate ba --n 100000 --m 3 --mu 0.5 --seed 1 --name model
    """
    _deliver(lambda: ic.barabasi_albert(n, m, seed=expansion.seed), expansion, to)


@app.command()
@with_groups
def gnp(
    n: Vertices,
    p: Annotated[float, Option("--p", help="The chance of each edge.")],
    *,
    expansion: Expansion,
    to: Destination,
) -> None:
    """G(n,p): each pair is linked independently.

    Example: isoclique generate gnp --n 10000 --p 0.001 -o random.txt
    """
    _deliver(lambda: ic.gnp(n, p, seed=expansion.seed), expansion, to)


@app.command()
@with_groups
def gnm(
    n: Vertices,
    edges: Annotated[int, Option("--edges", "--m", help="The number of edges.")],
    *,
    expansion: Expansion,
    to: Destination,
) -> None:
    """G(n,N): a given number of edges, placed uniformly.

    Example: isoclique generate gnm --n 10000 --edges 50000 -o random.txt
    """
    _deliver(lambda: ic.gnm(n, edges, seed=expansion.seed), expansion, to)


@app.command()
@with_groups
def copying(
    n: Vertices,
    d: Annotated[int, Option("--d", help="The links that each new vertex brings.")] = 1,
    alpha: Annotated[float, Option(help="The chance that a link is not copied.")] = 0.5,
    directed: Annotated[
        bool, Option("--directed", help="Write the links as drawn: with directions and repeats.")
    ] = False,
    *,
    expansion: Expansion,
    to: Destination,
) -> None:
    """The linear-growth copying model.

    Example: isoclique generate copying --n 100000 --d 7 --alpha 0.3 --name copied
    """
    if directed and expansion.mu is not None:
        raise BadParameter("an expansion has no directions, so give --directed or --mu")
    _deliver(lambda: ic.copying(n, d, alpha, seed=expansion.seed), expansion, to, directed=directed)


@app.command()
@with_groups
def power_law(
    n: Vertices,
    exponent: Annotated[float, Option("--exponent", "--gamma", help="Of the degrees.")] = 2.5,
    min_degree: Annotated[int, Option(help="The lowest degree drawn.")] = 3,
    max_degree: Annotated[int | None, Option(help="The highest degree drawn.")] = None,
    *,
    expansion: Expansion,
    to: Destination,
) -> None:
    """The configuration model on power-law degrees.

    Example: isoclique generate power-law --n 100000 --exponent 2.5 --mu 0.5 -o model.txt.gz
    """
    degrees: dict[str, Any] = {"min_degree": min_degree, "max_degree": max_degree}
    _deliver(lambda: ic.power_law(n, exponent, seed=expansion.seed, **degrees), expansion, to)


@with_groups
def expand(
    file: Annotated[str | None, Argument(metavar="[FILE]", help="The prime graph.")] = None,
    *,
    expansion: Expansion,
    to: Destination,
    source: Source,
) -> None:
    """Plant nested isolated cliques in any graph.

    Example: isoclique expand prime.txt --mu 0.5 --seed 1 -o expanded.txt
    """
    if expansion.mu is None:
        raise BadParameter("give --mu, such as --mu 0.5")

    _deliver(lambda: source.graph(file), expansion, to, inputs=[file, source.nodes])
