"""`isoclique survey` and `ic.survey`."""

from pathlib import Path

import networkx as nx
import pandas as pd
import pytest
from matplotlib.figure import Figure

import isoclique as ic
from isoclique.cli.main import main

QUICK = "--rewirings", 2


def test_a_row_says_what_the_analysis_of_that_graph_says():
    (row,) = ic.survey(mu=0.5, n=1_500, seed=3, rewirings=2).to_dict("records")
    graph = ic.expand(ic.barabasi_albert(1_500, 3, seed=3), 0.5, seed=3)
    found = ic.analyze(graph, seed=3, rewirings=2).to_dict()
    said = {own["key"]: own["answer"] for own in found["conclusions"] if own["key"] != "theory"}
    assert {key: row[key] for key in said} == said
    assert (row["vertices"], row["edges"]) == (graph.vertex_count, graph.edge_count)
    assert (row["gap"], row["fitted_mu"]) == (found["gap"]["value"], found["mu"]["mu"])
    assert row["size_exponent"] - row["degree_exponent"] == pytest.approx(row["gap"])


def test_each_combination_gets_a_row(cli):
    rows = cli(
        "survey",
        "two.txt",
        "--c",
        "0.1,1",
        "--mu",
        0.5,
        "--n",
        40,
        "--seed",
        "1-2",
        *QUICK,
        "--json",
    )
    assert [(row["graph"], row["mu"], row["c"], row["seed"]) for row in rows] == [
        *(("two.txt", None, c, seed) for c in (0.1, 1) for seed in (1, 2)),
        *(("model", 0.5, c, seed) for seed in (1, 2) for c in (0.1, 1)),
    ]
    assert [row["cliques"] for row in rows[:4]] == [0, 0, 2, 2]
    assert rows[4]["edges"] == rows[5]["edges"] != rows[6]["edges"]


def test_what_a_reader_notes_is_passed_on(cli, capsys):
    assert main(["find", "two.txt"]) == 0
    notes = capsys.readouterr().err
    assert "two.txt" in notes
    assert main(["survey", "two.txt", "--rewirings", "2"]) == 0
    assert capsys.readouterr().err == notes


def test_the_largest_component_gets_a_row_of_its_own(cli):
    Path("three.txt").write_text(Path("two.txt").read_text() + "7 8\n8 9\n7 9\n")
    lines = cli("survey", "three.txt", "--with-largest-component", *QUICK).splitlines()
    assert lines[2].split()[:3] == ["three.txt", "9", "3"]
    assert lines[3].split()[:5] == ["three.txt,", "largest", "component", "6", "2"]


def test_files_of_one_name_go_by_their_paths_and_take_reading_options(cli):
    for folder in "x", "y":
        Path(folder).mkdir()
        Path(folder, "g.txt").write_text("1 2\n2 1\n2 3\n")
    rows = cli("survey", "x/g.txt", "y/g.txt", "--mutual", *QUICK, "--json")
    assert [(row["graph"], row["edges"]) for row in rows] == [("x/g.txt", 1), ("y/g.txt", 1)]


def test_a_table_of_vertices_is_not_written_over(cli, capsys):
    Path("nodes.csv").write_text("id,team\n1,a\n")
    assert main(["survey", "two.txt", "--nodes", "nodes.csv", "-o", "nodes.csv"]) == 1
    assert "would destroy it" in capsys.readouterr().err
    assert Path("nodes.csv").read_text() == "id,team\n1,a\n"


def test_a_selection_is_surveyed(cli, db):
    db.rows("CREATE (a:P)-[:K]->(:P)-[:K]->(:P)-[:K]->(a)")
    rows = cli("survey", "--label", "P", "--min-size", "3,4", *QUICK, "--json")
    assert [(row["graph"], row["cliques"]) for row in rows] == [("selection", 1), ("selection", 0)]


def test_the_table_and_the_figure_are_written(cli):
    Path("two.txt").rename("$a$.txt")
    cli("survey", "$a$.txt", "--c", "1,2", *QUICK, "-o", "rows.csv", "--figure", "rows.svg")
    assert pd.read_csv("rows.csv")["c"].tolist() == [1, 2]
    assert "$a$.txt, c = 2" in Path("rows.svg").read_text(encoding="utf-8")


def test_the_figure_marks_each_rows_share():
    table = ic.survey({"ring": nx.ring_of_cliques(4, 4)}, mu=0.5, n=300, seed=[1, 2], rewirings=2)
    ax = ic.plot_survey(table, Figure().add_subplot())
    marks = sorted((y, x) for own in ax.collections for x, y in own.get_offsets().tolist())
    assert [label.get_text() for label in ax.get_yticklabels()] == ["ring", "model, mu = 0.5"]
    assert marks == sorted(zip([0, 0, 1, 1], 100 * table["nested_share"], strict=True))


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([], "nothing to survey"),
        (["two.txt", "gone.txt"], "no file gone.txt"),
        (["two.txt", "--c", "1;2"], "--c is '1;2'"),
        (["two.txt", "--label", "P"], "not both"),
        (["two.txt", "--c", "0"], "c is 0"),
        (["--mu", "0.5", "--n", "20,000"], "--n is '20,000'"),
        (["two.txt", "--n", "50"], "give --mu too"),
        (["two.txt", "--seed", "3-1"], "must ascend"),
        (["two.txt", "-o", "two.txt"], "would destroy it"),
        (["two.txt", "--figure", "rows.gif"], ".svg, .pdf or .png"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_lost(cli, words, cause):
    before = Path("two.txt").read_text()
    assert cause in cli("survey", *words, fails=True)
    assert Path("two.txt").read_text() == before
