"""Analyse many graphs, definitions and seeds in one go."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from isoclique.analysis.statistics.evidence import Evidence
from isoclique.analysis.survey import figure_inches, plot_survey, survey_row
from isoclique.core import progress
from isoclique.core.definition import Definition
from isoclique.core.errors import InputError
from isoclique.core.graph import Graph
from isoclique.core.hierarchy import hierarchy
from isoclique.core.parameters import whole
from isoclique.loader.files import FilePath, require_distinct, require_folder, whole_file
from isoclique.loader.objects import GraphLike, as_graph
from isoclique.loader.write import TABLE_FORMATS, format_for, write_table
from isoclique.models import barabasi_albert, expand
lazy from isoclique.analysis.report.plots import figure_bytes

type Several[Value] = Iterable[Value] | Value
_FIGURE_FORMATS = ("svg", "pdf", "png")
_NO_MODEL = dict.fromkeys(("mu", "a", "n", "m"))


class _Subject(NamedTuple):
    """A graph that is not yet in memory, so that only one ever is."""

    name: str
    parameters: dict[str, Any]
    make: Callable[[], Graph]
    seeds: list[int]


def survey(
    graphs: GraphLike | Sequence[GraphLike] | Mapping[str, GraphLike] = (),
    *,
    c: Several[float] = 1.0,
    strict: Several[bool] = False,
    min_size: Several[int] = 2,
    stars: Several[bool] = False,
    missing: Several[int] = 0,
    ignore_hubs: Several[bool] = False,
    largest_component: Several[bool] = False,
    mu: Several[float] = (),
    a: Several[float] = 1.0,
    n: Several[int] = 20_000,
    m: Several[int] = 3,
    seed: Several[int] = 1,
    rewirings: int | None = None,
    cutoff: int | None = None,
    reader: Callable[[Any], Graph] = as_graph,
    output: FilePath | None = None,
    figure: FilePath | None = None,
    force: bool = False,
) -> pd.DataFrame:
    """Ask of many graphs whether their cliques nest, and whether that is self-similar.

    Each argument from `c` to `seed` takes one value or several, and each combination gets a row.

    Args:
        graphs: One graph or path, a list of them, or a dict of them by name.
        c, strict, min_size, stars, missing, ignore_hubs: The fields of `Definition`.
        largest_component: Whether to keep only that. `[False, True]` gives a row for each.
        mu: Add model graphs, in which a vertex of degree k became a clique with chance mu / k^a.
        a: That exponent.
        n, m: The vertices of the Barabási-Albert graph that is expanded, and the edges of each.
        seed: Of a model graph, and of the random graphs that any graph is compared with.
        rewirings: How many random graphs. By default fewer for a larger graph.
        cutoff: The least clique size that is fitted. By default 3, where the theory starts.
        reader: What turns each of `graphs` into a `Graph`, such as `read` with options.
        output: Also write the table to this CSV, TSV or Parquet file.
        figure: Also draw it, as `plot_survey` does, to this SVG, PDF or PNG file.
        force: Write even over a file that a graph is read from.

    Example:
        >>> table = ic.survey({"random": ic.gnp(500, 0.01, seed=1)}, mu=0.5, n=500, rewirings=4)
        >>> table[["graph", "nested", "hierarchy"]].values.tolist()
        [['random', 'No', 'No'], ['model', 'Yes', 'Unclear']]
    """
    fields = _combinations(
        c=c, strict=strict, min_size=min_size, stars=stars, missing=missing, ignore_hubs=ignore_hubs
    )
    definitions = [Definition(**own) for own in fields]
    seeds, named = [whole(own, "The seed") for own in _listed(seed)], _named(graphs)
    subjects = [_Subject(name, _NO_MODEL, partial(reader, own), seeds) for name, own in named]
    subjects += [
        _Subject("model", own, partial(_model_graph, **own, seed=own_seed), [own_seed])
        for own, own_seed in product(_combinations(mu=mu, a=a, n=n, m=m), seeds)
    ]
    components = _listed(largest_component)
    total = sum(len(subject.seeds) for subject in subjects) * len(definitions) * len(components)
    if total == 0:
        raise InputError("There is nothing to survey. Give a graph, or --mu (mu=) for a model.")
    _require_files([own for _, own in named], output, figure, force)
    analyse, rows = partial(Evidence, rewirings=rewirings, cutoff=cutoff), []
    with progress.task("Surveying", total) as advance:
        for subject in subjects:
            with progress.silence() as notes:
                graph = subject.make()
            for note in notes:  # they say how a file was understood
                progress.note(note)
            require_distinct([output, figure], graph.read_from, force=force)
            with progress.silence():
                for row in _rows(subject, graph, components, definitions, analyse):
                    rows.append(row)
                    advance(1)
            del graph  # before the next one is made
    table = pd.DataFrame(rows).astype({"c": float, "n": "Int64", "m": "Int64"})
    table = table.astype({name: float for name in table if table[name].isna().all()})
    _write(table, output, figure)
    return table


def _rows(
    subject: _Subject,
    given: Graph,
    components: list[bool],
    definitions: list[Definition],
    analyse: Callable[..., Evidence],
) -> Iterator[dict[str, Any]]:
    for largest in components:
        graph = given.largest_component() if largest else given
        component = "largest" if largest or graph.source.get("largest_component") else "whole"
        about = {"graph": subject.name, "component": component, **subject.parameters}
        for definition in definitions:
            levels = hierarchy(graph, definition)
            for seed in subject.seeds:
                yield about | {"seed": seed} | survey_row(analyse(levels, seed))


def _model_graph(mu: float, a: float, n: int, m: int, seed: int) -> Graph:
    return expand(barabasi_albert(n, m, seed=seed), mu, a=a, seed=seed)


def _listed(values: Any) -> list[Any]:
    """As plain Python values, which JSON can hold."""
    several = isinstance(values, Iterable) and not isinstance(values, str)
    return [np.asarray(value).item() for value in (values if several else [values])]


def _combinations(**choices: Any) -> list[dict[str, Any]]:
    combined = product(*map(_listed, choices.values()))
    return [dict(zip(choices, values, strict=True)) for values in combined]


def _named(graphs: Any) -> list[tuple[str, Any]]:
    """A file goes by its name, or by its whole path where another has that name too."""
    if isinstance(graphs, Mapping):
        return [(str(name), graph) for name, graph in graphs.items()]
    given = list(graphs) if isinstance(graphs, list | tuple | Iterator) else [graphs]
    names = [Path(own).name if _is_path(own) else None for own in given]
    return [
        (f"graph {place}" if not name else name if names.count(name) == 1 else str(own), own)
        for place, (name, own) in enumerate(zip(names, given, strict=True), 1)
    ]


def _is_path(graph: Any) -> bool:
    return isinstance(graph, str | os.PathLike)


def _require_files(
    graphs: list[Any], output: FilePath | None, figure: FilePath | None, force: bool
) -> None:
    """A mistyped name ends the survey before it starts, rather than hours into it."""
    for path in filter(_is_path, graphs):
        if path != "-" and not Path(path).expanduser().exists():
            raise InputError(f"There is no file {path}. Check its name.")
    require_distinct([output, figure], graphs, force=force)
    if output is not None:
        format_for(output, None, TABLE_FORMATS)
    if figure is not None:
        require_folder(figure)
        if _suffix(figure) not in _FIGURE_FORMATS:
            raise InputError(f"Cannot draw to {figure}. End its name in .svg, .pdf or .png.")


def _write(table: pd.DataFrame, output: FilePath | None, figure: FilePath | None) -> None:
    if output is not None:
        write_table(table, output)
    if figure is not None:
        drawn = figure_bytes(partial(plot_survey, table), _suffix(figure), figure_inches(table))
        with whole_file(figure) as draft:
            draft.write_bytes(drawn)


def _suffix(path: FilePath) -> str:
    return Path(path).suffix.lower().removeprefix(".")
