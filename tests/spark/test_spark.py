"""Two executor processes give the answer that one process gives in memory."""

import json
import threading
from contextlib import suppress
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import psutil
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import isoclique as ic
from support.reference import SHARED, shared_file

pytestmark = pytest.mark.filterwarnings("ignore:PySpark does not yet fully support")


def table_of(*graphs):
    """The graphs side by side, as one table of edges."""
    starts = np.cumsum([0, *(graph.vertex_count for graph in graphs)])
    ends = np.hstack(
        [np.array(g.edges()) + start for g, start in zip(graphs, starts, strict=False)]
    )
    return pa.table({"source": ends[0], "target": ends[1]})


def scattered(table):
    """With ids that put neighbours into different blocks."""
    ids = np.random.default_rng(1).permutation(max(np.max(end) for end in table.columns) + 1)
    return pa.table({name: ids[table[name]] * 1_000 - 5_000 for name in table.column_names})


def model(n=400, seed=1):
    return ic.expand(ic.barabasi_albert(n, 3, seed=seed), 0.6, seed=seed)


def assert_same(on_spark, in_memory):
    assert on_spark.records() == in_memory.records()
    assert on_spark.forest == in_memory.forest
    assert on_spark.degree_distribution.equals(in_memory.degree_distribution)
    assert on_spark.graph.summary() == in_memory.graph.summary()


@pytest.fixture(autouse=True)
def nothing_stays_cached(request):
    yield
    if "spark" in request.fixturenames:
        assert not request.getfixturevalue("spark").sparkContext._jsc.getPersistentRDDs()


@pytest.mark.parametrize(
    "definition",
    [{"c": 2, "strict": True}, {"stars": True}, {"missing": 2, "c": 2, "ignore_hubs": True}],
    ids=str,
)
def test_every_kind_of_group_with_no_row_fetched_ahead(spark, definition, monkeypatch):
    monkeypatch.setattr("isoclique.spark.cluster.FIRST_ALLOWANCE", 0)
    tree = ic.barabasi_albert(200, 1, seed=1)
    caves = ic.as_graph(nx.relaxed_caveman_graph(20, 7, 0.1, seed=1))
    table = scattered(table_of(model(60), tree, caves))
    on_spark = ic.hierarchy(spark.createDataFrame(table), 2, **definition)
    assert on_spark.depth == 2
    assert_same(on_spark, ic.hierarchy(table, 2, **definition))
    if not definition.get("stars"):  # which end at that level
        with pytest.raises(ic.InputError, match="needs all edges"):
            ic.analyze(on_spark, rewirings=0)


def test_the_public_graphs(spark, tmp_path):
    names = json.loads(shared_file("graphs/expected.json").read_text())
    table = table_of(*(ic.read(SHARED / "graphs" / name) for name in names))
    # From a file: `createDataFrame` would ship every row inside the small executors' tasks.
    pq.write_table(table, path := str(tmp_path / "edges.parquet"))
    assert_same(ic.hierarchy(spark.read.parquet(path)), ic.hierarchy(table))


def test_a_hub_and_a_long_strip_take_few_jobs(spark, tmp_path):
    hub = ic.Graph.from_edges(10**6 + 1, np.zeros(10**6, int), np.arange(1, 10**6 + 1))
    strip = ic.as_graph([(n, n + step) for n in range(2001) for step in (1, 2)][:-1])
    table = scattered(table_of(hub, strip))
    pq.write_table(table, path := str(tmp_path / "edges.parquet"))
    frame = spark.read.parquet(path)
    spark.sparkContext.setJobGroup("strip", "")
    on_spark = ic.hierarchy(frame)
    jobs = spark.sparkContext.statusTracker().getJobIdsForGroup("strip")
    spark.sparkContext.setLocalProperty("spark.jobGroup.id", None)
    assert_same(on_spark, ic.hierarchy(table))
    assert on_spark.depth > 400
    assert 5 < len(jobs) < 30


def test_text_ids_come_back_as_dataframes_even_if_an_executor_is_killed(spark, monkeypatch):
    from isoclique.spark.cluster import ClusterGraph

    search, killed = ClusterGraph.search, []

    def kill_an_executor():
        executors = []
        for child in psutil.Process(spark.sparkContext._gateway.proc.pid).children():
            with suppress(psutil.NoSuchProcess):  # Spark also runs brief shell commands
                executors += [child] * ("ExecutorBackend" in " ".join(child.cmdline()))
        assert len(executors) == 2
        executors[0].kill()
        killed.append(executors[0].pid)

    def search_through_a_kill(*arguments):
        threading.Timer(0.05, kill_an_executor).start()
        return search(*arguments)

    monkeypatch.setattr(ClusterGraph, "search", search_through_a_kill)
    edges = "é" + ic.to_pandas(model()).astype(str)
    edges.iloc[0, 0] = "L1:x"
    on_spark, in_memory = ic.hierarchy(spark.createDataFrame(edges)), ic.hierarchy(edges)
    assert killed
    assert_same(on_spark, in_memory)
    membership = on_spark.membership().toArrow().to_pandas().set_index("vertex").sort_index()
    pd.testing.assert_frame_equal(membership, in_memory.membership())
    cliques = on_spark.cliques().toArrow().to_pydict()
    assert cliques["clique"] == in_memory.cliques().index.tolist()
    assert list(map(tuple, cliques["members"])) == in_memory.cliques().members.tolist()
    for needs_all_edges in (lambda: on_spark.graph_at(1), lambda: ic.to_scipy(on_spark.graph)):
        with pytest.raises(ic.InputError, match="needs all edges"):
            needs_all_edges()


def test_integers_past_64_bits_keep_their_order(spark):
    ids = [str(n) for n in (-(10**30), -92, -17, -5, 0, 9, 10, 10**30)]
    path = pd.DataFrame({"from": ids[:-1], "to": ids[1:]})
    found = ic.find_cliques(spark.createDataFrame(path)).to_spark().collect()
    assert [tuple(row.members) for row in found] == list(ic.find_cliques(path))


def test_commands_read_csv_and_parquet_as_in_memory(spark, cli):
    arcs = ic.to_pandas(model(100)).set_axis(["from", "to"], axis=1)
    back = arcs.sample(frac=0.95, random_state=1).set_axis(["to", "from"], axis=1)
    arcs = pd.concat([arcs, back, pd.DataFrame({"from": [3], "to": [3]})])
    arcs.insert(0, "amount", np.arange(len(arcs)) / 4)
    arcs.to_csv("pay.csv", sep=";", index=False)
    arcs.to_parquet("pay.parquet", index=False)
    rank = ["rank", "pay.csv", "--weight", "amount", "--mutual", "--json"]
    ranked = cli(*rank, "--spark", "local")
    assert ranked["groups"] == cli(*rank)["groups"]
    assert ranked["source"]["columns"] == ["from", "to"]
    assert ranked["groups"]
    run = ["run", "pay.parquet", "--json", "--rewirings", 5]
    done, in_memory = cli(*run, "--spark", "local", "--out", "o"), cli(*run, "--in-memory")
    for key in "levels", "input", "fits", "mu", "notable":
        assert done[key] == in_memory[key]
    assert {"report.html", "groups.csv"} <= {file.name for file in Path("o").iterdir()}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (None, "does not exist"),
        ("Payments of May\nsource,target\na,b\nb,c\n", "no plain table"),
        ("20 1 2\n40 2 3\n60 1 3\n", "--columns"),
    ],
)
def test_a_file_that_spark_would_misread_is_refused(spark, cli, text, cause):
    if text:
        Path("edges.csv").write_text(text)
    error = cli("find", "edges.csv", "--spark", "local", fails=True)
    assert cause in error
    assert not text or "/edges.csv" not in error  # the path of a temporary copy


def test_a_worker_takes_all_its_input_before_it_gives_any():
    from isoclique.spark.blocks import _once_all_have_come

    coming = iter(range(1000))
    given = _once_all_have_come(coming)
    assert (next(given), list(coming)) == (0, [])
    assert list(given) == list(range(1, 1000))


def test_a_missing_end_far_down_is_refused(spark):
    frame = spark.range(10**5, numPartitions=1).selectExpr(
        "id AS source", "nullif(id + 1, 99999) AS target"
    )
    with pytest.raises(ic.InputError, match="1 rows that lack an end"):
        ic.find_cliques(frame)


def test_without_spark_the_error_says_what_to_install(cli, monkeypatch):
    monkeypatch.setattr("isoclique.spark.session.find_spec", lambda name: None)
    assert ".[spark]" in cli("find", "two.txt", "--spark", "local", fails=True)
    assert "--directed" in cli("find", "two.txt", "--spark", "local", "--directed", fails=True)
