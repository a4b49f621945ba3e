"""Find, contract, generate and read, beside NetworKit, igraph, SciPy and pandas."""

from collections.abc import Callable
from typing import Any

import igraph
import networkit as nk
import numpy as np
import pandas as pd
import peers
from inputs import Input
from measure import Timing, compare, median, require_same
from scipy.sparse import csr_array

import isoclique as ic


def search(given: Input) -> None:
    graph, name = given.graph, given.name
    theirs = given.networkit
    ic.hierarchy([(0, 1), (1, 2)]).records()  # loads the compiled kernels

    def fresh() -> ic.Graph:
        return ic.Graph(graph.indptr, graph.indices, graph.ids)  # with no degrees cached

    found = median(lambda: ic.find_cliques(fresh()))
    listed = median(lambda: peers.maximal_cliques(theirs))
    require_same("find", list(found.result), peers.isolated(theirs, listed.result))
    compare("Find", name, found, "NetworKit `MaximalCliques`", listed, given.target(100))
    if not given.is_small:
        ones = np.ones(len(graph.indices))
        matrix = csr_array((ones, graph.indices, graph.indptr.astype(np.int32)))
        product = median(lambda: matrix @ ones[: matrix.shape[1]])
        compare("Find", name, found, "one SciPy sparse product", product, 0.5)
    wider = median(lambda: ic.find_cliques(fresh(), c=3))
    require_same("find at c = 3", list(wider.result), peers.isolated(theirs, listed.result, 3))
    compare("Find, c = 3", name, wider, "NetworKit `MaximalCliques`", listed, given.target(5))
    listed.result = None

    ours = median(lambda: ic.hierarchy(fresh()).records())
    levels = given.networkit_levels
    require_same("all levels", ours.result, levels.result[0])
    compare("All levels", name, ours, "NetworKit per level", levels, given.target(100))


def reading(given: Input) -> None:
    path, name = given.file, given.name
    ic.read(path)
    ours = median(lambda: ic.read(path))
    peer, theirs = _fastest(
        NetworKit=lambda: peers.read_networkit(path),
        igraph=lambda: igraph.Graph.Read_Edgelist(str(path), directed=False),
    )
    require_same("edges read", ours.result.edge_count, _edge_count(theirs.result))
    compare("Read integer ids", name, ours, peer, theirs, given.target(8))

    text_path = path.with_suffix(".csv")
    with text_path.open("w") as file:
        file.write("source,target\n")
        for a, b in zip(*(ends.tolist() for ends in given.graph.edges()), strict=True):
            file.write(f"example.org/page/{a:x},example.org/page/{b:x}\n")

    def with_pandas(engine: Any) -> Any:
        table = pd.read_csv(text_path, engine=engine)
        return pd.factorize(pd.concat([table["source"], table["target"]], ignore_index=True))

    ic.read(text_path)
    ours = median(lambda: ic.read(text_path))
    peer, theirs = _fastest(
        **{f"pandas ({e} engine)": lambda e=e: with_pandas(e) for e in ("c", "pyarrow")}
    )
    codes, ids = theirs.result
    counts = ours.result.vertex_count, ours.result.edge_count
    require_same("text ids read", counts, (len(ids), len(codes) // 2))
    compare("Read text ids", name, ours, peer, theirs, given.target(2))


def generators(n: int, target: float) -> None:
    name, edges = f"n = {n:,}", 3 * n
    p = 2 * edges / n / (n - 1)
    law = np.arange(3, n, dtype=float) ** -2.5

    def configuration(build: Callable[[list[int]], Any]) -> Any:
        degrees = np.random.default_rng(1).choice(np.arange(3, n), n, p=law / law.sum())
        degrees[0] += degrees.sum() % 2
        return build(degrees.tolist())

    attachment = _fastest(
        NetworKit=lambda: nk.generators.BarabasiAlbertGenerator(3, n).generate(),
        igraph=lambda: igraph.Graph.Barabasi(n, 3),
    )
    uniform = _fastest(
        NetworKit=lambda: nk.generators.ErdosRenyiGenerator(n, p).generate(),
        igraph=lambda: igraph.Graph.Erdos_Renyi(n, p=p),
    )
    counted = _fastest(igraph=lambda: igraph.Graph.Erdos_Renyi(n, m=edges))
    configured = _fastest(
        igraph=lambda: configuration(lambda d: igraph.Graph.Degree_Sequence(d).simplify()),
        NetworKit=lambda: configuration(lambda d: nk.generators.ChungLuGenerator(d).generate()),
    )
    prime = ic.barabasi_albert(n, 3, seed=1)
    for path, make, (peer, theirs), per_edge in [
        ("Barabási-Albert", lambda: ic.barabasi_albert(n, 3, seed=1), attachment, False),
        ("G(n,p)", lambda: ic.gnp(n, p, seed=1), uniform, False),
        ("G(n,N)", lambda: ic.gnm(n, edges, seed=1), counted, False),
        ("Power law", lambda: ic.power_law(n, 2.5, seed=1), configured, False),
        ("Copying", lambda: ic.copying(n, 3, 0.5, seed=1), attachment, True),
        ("Expansion", lambda: ic.expand(prime, 0.5, seed=1), attachment, True),
    ]:
        make()
        ours = median(make)
        scale = ours.result.edge_count / _edge_count(theirs.result)
        if per_edge:
            peer, theirs = (
                f"{peer} BA, per edge",
                Timing(theirs.seconds * scale, theirs.peak, theirs.runs),
            )
        else:  # the graphs are random, so only their sizes can agree
            require_same(f"size of {path}", 0.85 < scale < 1.15, True)
        compare(path, name, ours, peer, theirs, target)


def _fastest(**candidates: Callable[[], Any]) -> tuple[str, Timing]:
    timings = {name: median(work, seconds=2) for name, work in candidates.items()}
    return min(timings.items(), key=lambda item: item[1].seconds)


def _edge_count(graph: Any) -> int:
    return int(graph.ecount() if isinstance(graph, igraph.Graph) else graph.numberOfEdges())
