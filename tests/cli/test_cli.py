import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import isoclique as ic
from support.reference import SHARED, shared_file

ROOT = Path(__file__).resolve().parents[2]
INPUTS = ROOT / "tests" / "inputs"
EXPECTED_GRAPHS = SHARED / "graphs" / "expected.json"
PUBLIC_GRAPHS = json.loads(EXPECTED_GRAPHS.read_text()) if EXPECTED_GRAPHS.exists() else {"any": []}
AWKWARD_INPUTS = json.loads((INPUTS / "expected.json").read_text())


@pytest.mark.parametrize("name", PUBLIC_GRAPHS)
def test_public_graphs_give_their_records(cli, db, name):
    words = ["run", shared_file(f"graphs/{name}"), "--json", "--no-report"]
    assert cli(*words, "--in-memory")["levels"] == PUBLIC_GRAPHS[name]
    if name != "cnr-2000.txt.gz":  # see the next test
        stored = cli(*words)
        assert stored["levels"] == PUBLIC_GRAPHS[name]
        assert db[stored["name"]].hierarchy().records() == PUBLIC_GRAPHS[name]


@pytest.mark.neo4j
def test_a_web_crawl_goes_through_a_new_database(cli, tmp_path, monkeypatch):
    crawl = shared_file("graphs/cnr-2000.txt.gz")
    monkeypatch.setenv("ISOCLIQUE_HOME", str(tmp_path / "home"))
    try:
        assert cli("run", crawl, "--json", "--no-report")["levels"] == PUBLIC_GRAPHS[crawl.name]
        with ic.connect() as stored:
            assert stored["cnr-2000"].hierarchy().records() == PUBLIC_GRAPHS[crawl.name]
    finally:
        ic.LocalServer().stop()


@pytest.mark.parametrize("name", AWKWARD_INPUTS)
def test_awkward_inputs_through_neo4j(cli, db, name):
    expected = AWKWARD_INPUTS[name]
    words = ["run", INPUTS / name, "--name", "g", "--json", "--no-report"]
    if "error" in expected:
        assert expected["error"] in cli(*words, fails=True)
        assert db.records() == []
        return
    level = cli(*words)["levels"][0]
    assert all(level[key] == expected[key] for key in ("vertices", "edges", "cliques"))
    assert db["g"].to_graph(0) == ic.read(INPUTS / name)


def test_run_without_a_file_compares_a_model_with_theory(cli, db, server):
    out = cli("run")
    assert "agrees" in out
    assert "differs" not in out
    assert server.status().browser in out
    assert Path(re.search("Report: (.*)", out)[1]).stat().st_size > 10_000
    assert server.password not in out


def test_a_run_can_be_repeated_but_never_overwrites(cli, db):
    first = cli("run", "two.txt", "--json")
    assert cli("run", "two.txt", "--json") == first
    assert len(cli("run", "two.txt", "--json", "--min-size", 3)["levels"]) == 2
    cli("query", "CREATE (:Vertex {graph: 'two', id: 99})")
    assert "--replace" in cli("run", "two.txt", fails=True)
    assert "1 added vertex" in cli("run", "two.txt", "--replace", fails=True)
    assert cli("run", "two.txt", "--json", "--replace", "--force")["levels"] == first["levels"]


def test_the_job_step_by_step(cli, db):
    assert cli("load", "two.txt", "--name", "g", "--json")["edges"] == 7
    found = cli("find", "g", "--json")
    assert [clique["members"] for clique in found["cliques"]] == [[1, 2, 3], [4, 5, 6]]
    assert cli("find", "two.txt", "--json") == found
    assert "4 | 5 | 6" in cli("find", "g", "-o", "found.csv")
    assert len(Path("found.csv").read_text().splitlines()) == 7
    assert cli("contract", "g", "--levels", 1, "--json")["level"] == 1
    assert [level["vertices"] for level in cli("contract", "g", "--json")["levels"]] == [6, 2, 1]
    assert len(cli("analyze", "g", "--json", "--out", "report")["levels"]) == 3
    assert Path("report/report.html").exists()
    cli("export", "g", "-o", "level.graphml", "--level", 1)
    assert ic.read("level.graphml") == ic.as_graph([(1, 4)])
    cli("export", "g", "-o", "cliques.csv", "--table", "cliques")
    assert len(Path("cliques.csv").read_text().splitlines()) == 9
    count = "MATCH (c:Clique {graph: $g}) WHERE c.level <= $n RETURN count(c) AS cliques"
    assert cli("query", count, "-p", "g=g", "-p", "n=1", "--json") == [{"cliques": 2}]
    cli("restore", "g", "--level", 1)
    assert [(row["name"], row["level"]) for row in cli("list", "--json")] == [("g", 1)]
    cli("drop", "g")
    assert cli("list", "--json") == []


def test_the_users_own_data(cli, db):
    cli("query", "CREATE (:P {k: 'a'})-[:T]->(:P {k: 'b'})")
    own = ["--label", "P", "--type", "T", "--key", "k", "--json"]
    assert cli("find", *own, "--write", "ring")["cliques"][0]["members"] == ["a", "b"]
    assert db.rows("MATCH (p:P) RETURN collect(p.ring) AS rings") == [{"rings": ["L1:a", "L1:a"]}]
    assert cli("run", *own, "--name", "ran")["levels"][1]["vertices"] == 1
    assert cli("load", *own, "--name", "loaded")["edges"] == 1
    assert cli("expand", *own, "--mu", 0.5, "-o", "out.csv")["edges"] == 1


@pytest.mark.parametrize(
    "model",
    [["ba"], ["gnp", "--p", 0.05], ["gnm", "--edges", 900], ["copying", "--d", 4], ["power-law"]],
    ids=lambda words: words[0],
)
def test_a_printed_seed_repeats_the_graph(cli, model):
    words = ["generate", *model, "--n", 200, "--mu", 0.5, "--json"]
    made = cli(*words, "-o", "one.graphml", "--planted", "truth.csv")
    cli(*words, "-o", "other.graphml", "--seed", made["source"]["seed"])
    assert ic.read("one.graphml") == ic.read("other.graphml")
    assert ic.read("one.graphml").edge_count == made["edges"]
    assert Path("truth.csv").exists()


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("run absent.txt", "absent.txt"),
        ("run two.txt --c 0", "above 0"),
        ("run --mutual", "--mutual"),
        ("run two.txt --wrong", "--wrong"),
        ("find absent", "neither a file nor a stored graph"),
        ("load two.txt", "--name"),
        ("contract absent", "No graph is named"),
        ("generate ba --n 10", "-o FILE"),
        ("generate ba --n many -o x.txt", "--n"),
        ("generate ba --n 100 --mu 1.5 -o x.txt", "depth"),
        ("generate ba --n 100 -o absent/x.txt", "absent"),
        ("query NONSENSE", "NONSENSE"),
    ],
)
def test_a_mistake_gets_one_line_and_leaves_nothing(cli, db, words, cause):
    assert cause in cli(*words.split(), fails=True)
    assert db.records() == []
    assert [path.name for path in Path().iterdir()] == ["two.txt"]


def test_another_server_is_chosen_by_variables(cli, db, server, monkeypatch, tmp_path):
    monkeypatch.setenv("ISOCLIQUE_HOME", str(tmp_path / "unused"))
    monkeypatch.setenv("NEO4J_URI", server.status().bolt)
    monkeypatch.setenv("NEO4J_PASSWORD", "not the secret")
    refusal = cli("list", fails=True)
    assert "NEO4J_PASSWORD" in refusal
    assert "not the secret" not in refusal
    monkeypatch.setenv("NEO4J_PASSWORD", server.password)
    cli("run", "two.txt")
    assert db["two"].level == 2
    assert ic.LocalServer().is_blank


def test_ids_cannot_steer_the_terminal(cli):
    Path("odd.csv").write_text("source,target\n[red]a,\x1b[2Jb\n")
    assert "\\x1b[2Jb | [red]a" in cli("find", "odd.csv")


@pytest.mark.slow
def test_ids_outside_the_terminals_encoding_are_escaped(tmp_path):
    file = tmp_path / "names.csv"
    file.write_text("source,target\nZoë,東京\n", "utf-8")
    command = [sys.executable, "-m", "isoclique.cli", "find", file]
    ended = subprocess.run(
        command, env=os.environ | {"PYTHONIOENCODING": "cp1252"}, capture_output=True, check=True
    )
    assert r"Zoë | \u6771\u4eac" in ended.stdout.decode("cp1252")


@pytest.mark.slow
def test_the_shell_completes_commands_and_options():
    def offered(typed):
        words = {"COMP_WORDS": typed, "COMP_CWORD": str(typed.count(" "))}
        variables = os.environ | words | {"_ISOCLIQUE_COMPLETE": "complete_bash"}
        command = [sys.executable, "-m", "isoclique.cli"]
        return subprocess.run(command, env=variables, capture_output=True, text=True).stdout.split()

    assert offered("isoclique con") == ["contract"]
    assert offered("isoclique run --in-m") == ["--in-memory"]


@pytest.mark.slow
def test_a_job_whose_kernels_are_cached_loads_no_linear_algebra(tmp_path):
    """Loading a kernel that uses `np.cumsum`, `max` or the like would, for a tenth of a second."""
    ic.write(ic.expand(ic.barabasi_albert(300, 3, seed=1), 0.5, seed=1), file := tmp_path / "g.txt")
    job = ["run", str(file), "--in-memory", "--no-report"]
    script = f"import sys, isoclique.cli.main as m; assert m.main({job}) == 0; print(*sys.modules)"
    for _ in "compiling", "loading":
        loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "numba" in loaded
    assert "scipy.linalg" not in loaded


def test_help_and_completion_load_no_heavy_library():
    script = "import sys, isoclique.cli.main; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout
    assert "typer" in loaded
    assert not {"numpy", "numba", "pandas", "neo4j"} & set(loaded.split())
