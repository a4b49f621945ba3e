"""No command deletes what the user made, or goes on after a loss, unless it is forced."""

from dataclasses import replace

import pyarrow as pa
import pytest

import isoclique as ic
from support.stored_form import dump, killed_after

EDGES = [(1, 2), (1, 3), (2, 3), (3, 4), (4, 5), (4, 6), (5, 6)]
TRIANGLES = ic.Definition(min_size=3)
CLIQUE = "MATCH (c:Clique {id: 'L1:1'}) "
VERTEX = "MATCH (v:Vertex {id: 1}) "
DELETING = {
    "restore": lambda db, **force: db["g"].restore(**force),
    "run": lambda db, **force: db.load_and_contract(EDGES, "g", ic.Definition(min_size=4), **force),
    "replace": lambda db, **force: db.load([(8, 9)], "g", replace=True, **force),
    "drop": lambda db, **force: db["g"].drop(**force),
    "refresh": lambda db, **force: db["g"].refresh(EDGES[2:], **force),
}


@pytest.fixture
def stored(db):
    db.load_and_contract(EDGES, "g", TRIANGLES)
    return db["g"]


def assert_refused(db, commands, message):
    before = dump(db)
    for command in commands:
        with pytest.raises(ic.StoredGraphError, match=message):
            DELETING[command](db)
    assert dump(db) == before


@pytest.mark.parametrize(
    ("edit", "counted"),
    [
        ("MATCH (c:Clique) SET c.verdict = 'fraud', c:Seen", "2 properties and 2 labels"),
        (CLIQUE + "SET c.name = 'ring A'", "1 property"),
        (CLIQUE + "CREATE (:Case)-[:FLAGS]->(c)-[:MEMBER_OF]->(:Gang)", "2 relationships"),
        (CLIQUE + "MATCH (d:Clique {id: 'L1:4'}) CREATE (c)-[:LIKE]->(d)", "1 relationship"),
        (CLIQUE + "MATCH (c)-[l:LINK]-() SET l.note = 'x'", "1 property"),
        (CLIQUE + "MATCH (c)<-[m:MEMBER_OF]-() SET m.role = 'x'", "3 properties"),
    ],
)
def test_work_on_cliques_is_counted(db, stored, edit, counted):
    db.rows(edit)
    assert_refused(db, ["restore", "run", "replace", "drop"], f"yours: {counted}\\..*--force")


@pytest.mark.parametrize(
    ("edit", "counted"),
    [
        (VERTEX + "CREATE (:Case)-[:FLAGS]->(v) SET v:Seen", "1 label and 1 relationship"),
        (VERTEX + "MATCH (v)-[l:LINK]-() SET l.note = 'x', v.note = 'y'", "3 properties"),
        (VERTEX + "MATCH (v)-[l:LINK]-() SET l.weight = 2.0", "edits by hand"),
        (VERTEX + "CREATE (v)-[:LINK]->(:Vertex {graph: 'g', id: 0})",
         "1 added vertex and 1 added edge"),
        (VERTEX + "CREATE (v)-[:LINK]->(v)", "1 added edge"),
        (VERTEX + "MATCH (v)-[l]->({id: 2}), (w {id: 5}) DELETE l CREATE (v)-[:LINK]->(w)",
         "edits by hand"),
    ],
)  # fmt: skip
def test_work_on_level_0_is_counted_even_after_a_contraction(db, stored, edit, counted):
    db.rows(edit)
    stored.restore()
    stored.contract()
    assert_refused(db, ["replace", "drop", "refresh"], f"yours: {counted}")


@pytest.mark.parametrize("command", ["restore", "run", "replace", "drop"])
def test_force_goes_on_and_leaves_the_users_own_nodes(db, stored, command):
    db.rows(CLIQUE + "SET c.verdict = 'fraud' CREATE (:Case)-[:FLAGS]->(c)")
    DELETING[command](db, force=True)
    assert db.rows("MATCH (n:Clique|Case) RETURN labels(n) AS labels") == [{"labels": ["Case"]}]


def test_a_clique_that_another_definition_also_takes_keeps_its_verdict(db, stored):
    db.rows(CLIQUE + "SET c.verdict = 'fraud' WITH c MATCH (c)-[l:LINK]-() SET l.note = 'x'")
    before = dump(db, "g")
    assert db.load_and_contract(EDGES, "g", ic.Definition()).depth == 2
    stored.restore(1)
    assert dump(db, "g") == before


def test_a_clique_that_the_user_renamed_is_work(db):
    graph = replace(ic.as_graph(EDGES), labels=pa.array("abcdef", pa.large_string()))
    db.load(graph, "g").contract(1)
    db.rows(CLIQUE + "SET c.name = 'ring A'")
    assert_refused(db, ["restore", "drop"], "yours: 1 property")


def test_clearing_up_deletes_no_work(db):
    assert killed_after(2, lambda: db.load(EDGES, "g"))
    db.rows(VERTEX + "SET v.note = 'x'")
    assert_refused(db, ["restore", "replace", "drop"], "yours: 1 property")


@pytest.mark.parametrize(
    ("edit", "lost"),
    [
        (CLIQUE + "DETACH DELETE c", "lost 1 clique and 1 original edge"),
        (CLIQUE + "MATCH (c)-[l:LINK]-() DELETE l", "lost 1 original edge"),
    ],
)
def test_a_loss_stops_every_command_until_one_is_forced(db, stored, edit, lost):
    db.rows(edit)
    assert_refused(db, ["restore", "run", "refresh"], lost)
    for action in stored.contract, stored.hierarchy, stored.find_cliques, stored.to_graph:
        with pytest.raises(ic.StoredGraphError, match=lost):
            action()
    assert not stored.check()
    stored.restore(force=True)
    assert stored.contract().graph.edge_count == 6
    assert stored.check()


def test_a_loss_is_undone_by_loading_the_source_again(db, stored):
    db.rows(CLIQUE + "DETACH DELETE c")
    assert db.load(EDGES, "g", replace=True).check()


def test_a_loss_during_an_interruption_is_named_too(db, stored):
    assert killed_after(1, stored.restore)
    db.rows(CLIQUE + "DETACH DELETE c")
    assert_refused(db, ["restore"], "lost 1 original edge")


def test_the_users_relationships_of_our_types_change_no_answer(db):
    graph = ic.copying(60, 2, 0.5, seed=1)
    stored = db.load(graph, "g")
    db.rows(
        "CREATE (mine:Mine) WITH mine MATCH (v:Vertex) CREATE (v)-[:LINK]->(mine), "
        "(v)-[:ARC]->(mine), (v)-[:MEMBER_OF]->(mine), (mine)-[:LINK]->(v)"
    )
    before = dump(db, "g")
    assert stored.contract(c=2).records() == ic.hierarchy(graph, c=2).records()
    assert stored.level > 0
    assert stored.check().ok
    assert len(stored.to_graph(0).arcs[0]) == len(graph.arcs[0])
    stored.restore()
    assert dump(db, "g") == before
    assert_refused(db, ["drop"], "yours: 240 relationships")


def test_replace_is_not_advised_for_an_unrelated_graph(db):
    db.rows("CREATE (:P {k: 1})-[:R]->(:P {k: 2})")
    db.load(db.select("P", key="k"), "mine")
    with pytest.raises(ic.StoredGraphError, match="is taken by Neo4j data") as refusal:
        db.load_and_contract(ic.gnm(9, 9, seed=1), "mine", TRIANGLES)
    assert "--replace" not in str(refusal.value)
