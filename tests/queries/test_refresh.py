"""`refresh` leaves what a new load and contraction would, and keeps what the user added."""

import itertools
import random
from dataclasses import replace
from functools import partialmethod

import networkx as nx
import pyarrow as pa
import pytest

import isoclique as ic
from isoclique.core.definition import DEFAULT
from isoclique.store import batches, relationships, writer
from isoclique.store.creation import Creation
from support.commands import batched_modules
from support.reference import clumpy
from support.stored_form import Killed, dump, killed_after, with_data

RINGS = [
    pair for first in (1, 11, 21) for pair in itertools.combinations(range(first, first + 3), 2)
]
CLIQUES = (
    "MATCH (c:Clique) RETURN c.id AS id, c.verdict AS verdict, elementId(c) AS node ORDER BY id"
)
FORMER = (
    "MATCH (f:FormerClique) RETURN f.id AS id, f.former_members AS members, f.verdict AS verdict"
)


def edited(network, rng):
    network = network.copy()
    network.remove_edges_from(rng.sample(list(network.edges), 3))
    network.remove_node(rng.choice(list(network)))
    ends = [*network, max(network) + 1, min(network) - 1]
    network.add_edges_from(rng.sample(ends, 2) for _ in range(3))
    return network


def assert_as_if_new(db, graph, definition=DEFAULT):
    db.load_and_contract(graph, "anew", definition)
    assert dump(db, "g") == dump(db, "anew")
    rows = db.rows("MATCH (r:IsocliqueGraph) RETURN r {.*, name: 0, revision: 0, read_at: 0} AS r")
    assert rows[0] == rows[1]
    db["anew"].drop()


@pytest.mark.parametrize(("seed", "definition"), [(1, {}), (2, {"c": 2}), (3, {"stars": True})])
def test_after_random_edits_it_leaves_what_a_new_load_would(db, seed, definition):
    rng, network, definition = (
        random.Random(seed),
        clumpy(seed, clumps=25),
        ic.Definition(**definition),
    )
    db.load_and_contract(network, "g", definition)
    for shape in "plain", "data", "data", "text", "plain":
        network = edited(network, rng)
        graph = ic.as_graph(nx.union(network, nx.Graph(["xy"])) if shape == "text" else network)
        graph = with_data(graph, seed) if shape == "data" else graph
        db["g"].refresh(graph)
        assert_as_if_new(db, graph, definition)
    assert db["g"].check().ok


def test_killed_after_any_write_it_is_finished_by_a_repeat(db):
    old = with_data(ic.as_graph(RINGS), 1)
    new = with_data(ic.as_graph([(str(a), str(b)) for a, b in [*RINGS[1:], (1, "x")]]), 2)
    forms = []
    for writes in itertools.count():
        db.load_and_contract(old, "g", DEFAULT, replace=True, force=True)
        db.rows("MATCH (c:Clique) SET c.verdict = 'fraud'")
        was_killed = killed_after(writes, lambda: db["g"].refresh(new))
        if writes and was_killed:
            with pytest.raises(ic.StoredGraphError, match="isoclique refresh g FILE"):
                db["g"].contract()
        db["g"].refresh(new)
        db.rows("MATCH (f:FormerClique) REMOVE f.former_since")
        forms.append(dump(db, "g"))
        if not was_killed:
            break
    assert len(forms) > 8
    assert all(form == forms[-1] for form in forms)
    assert db.rows(FORMER) == [{"id": "L1:1", "members": [1, 2, 3], "verdict": "fraud"}]


def test_killed_while_one_lane_is_ahead_it_is_finished_by_a_repeat(db, monkeypatch):
    """A folded link can then list vertices that are not there yet, and a clique lack members."""
    monkeypatch.setattr(batches, "BATCH", 60)
    monkeypatch.setattr(writer, "thread_count", lambda: 2)
    old, new = clumpy(1, clumps=3), ic.expand(ic.barabasi_albert(12, 3, seed=1), 0.7, seed=1)
    db.load_and_contract(new, "g", DEFAULT)
    due, in_lanes, waiting = dump(db, "g"), writer.Writer.in_lanes, []

    def overtaking(self, late, work, items, *, after=None):
        if after is None:
            return in_lanes(self, work, items)
        waiting[:] = items[late + 1 :]
        for place, item in enumerate(items):
            if place != late and after[place] <= late:
                work(item, 1)
        raise Killed

    for late in itertools.count():
        db["g"].refresh(old)
        with monkeypatch.context() as patch, pytest.raises(Killed):
            patch.setattr(writer.Writer, "in_lanes", partialmethod(overtaking, late))
            db["g"].refresh(new)
        db["g"].refresh(new)
        assert dump(db, "g") == due
        if not waiting:
            break
    assert late > 5


def test_only_the_difference_is_written(db, monkeypatch):
    network = clumpy(3, clumps=80)
    db.load_and_contract(network, "g", DEFAULT)
    written, add, run_checked = [], Creation.add_relationships, relationships.run_checked

    def adding(creation, kind, sources, *arguments, **values):
        written.append(len(sources))
        add(creation, kind, sources, *arguments, **values)

    def deleting(transaction, text, count, **values):
        written.append(count)
        run_checked(transaction, text, count, **values)

    monkeypatch.setattr(Creation, "add_relationships", adding)
    monkeypatch.setattr(relationships, "run_checked", deleting)
    assert db["g"].refresh(network).edges["added"] == sum(written) == 0
    db["g"].refresh(nx.union(network, nx.Graph([(-1, -2)])))
    assert sum(written) == 3  # a link and two memberships


@pytest.mark.parametrize("edit", ["DETACH DELETE v", "SET v.graph = 'mine'"])
def test_nothing_is_linked_to_a_vertex_that_left_the_graph_meanwhile(db, monkeypatch, edit):
    db.load([(1, 2)], "g")
    send = Creation.send

    def overtaken(*arguments):
        db.rows(f"MATCH (v:Vertex {{graph: 'g', id: 2}}) {edit}")
        send(*arguments)

    grown = [(1, 2), (2, 3), (3, 4)]
    with monkeypatch.context() as patch, pytest.raises(ic.StoredGraphError, match="was edited"):
        patch.setattr(Creation, "send", overtaken)
        db["g"].refresh(grown)
    assert db.rows("MATCH (v:Vertex) WHERE v.id > 2 RETURN v") == []
    db["g"].refresh(grown)
    assert db["g"].to_graph() == ic.as_graph(grown)


def test_groups_are_listed_and_those_with_work_on_them_are_kept(db):
    db.load_and_contract([*RINGS, (41, 42)], "g", DEFAULT)
    db.rows("MATCH (c:Clique) WHERE c.size = 3 SET c.verdict = c.id CREATE (:Case)-[:ON]->(c)")
    unchanged = db.rows(CLIQUES)[0]
    changes = db["g"].refresh([*RINGS[:6], (10, 11), (10, 12), (10, 13), (31, 32)])
    assert changes.new == [{"id": "L1:31", "level": 1, "members": [31, 32]}]
    (changed,) = changes.changed
    assert [changed[key] for key in ("id", "was", "joined", "left")] == ["L1:10", "L1:11", [10], []]
    assert [(group["id"], group["kept"]) for group in changes.gone] == [
        ("L1:21", True),
        ("L1:41", False),
    ]
    assert changes.vertices == {"added": 3, "removed": 5, "total": 9}
    assert db.rows(CLIQUES)[0] == unchanged
    assert db.rows(FORMER + " ORDER BY id") == [
        {"id": "L1:11", "members": [11, 12, 13], "verdict": "L1:11"},
        {"id": "L1:21", "members": [21, 22, 23], "verdict": "L1:21"},
    ]
    ties = db.rows("MATCH (:FormerClique)-[r]-() RETURN type(r) AS type")
    assert ties == [{"type": "ON"}] * 2
    assert db["g"].check().ok
    with pytest.raises(ic.StoredGraphError, match="2 former groups"):
        db["g"].drop()
    db["g"].drop(force=True)
    assert dump(db, "g") == ([], [])


def test_notes_outlast_new_weights_and_are_not_overwritten_by_a_new_attribute(db):
    graph = ic.as_graph(RINGS)
    stored = db.load(with_data(graph, 1), "g")
    db.rows("MATCH (v {id: 1})-[l:LINK]->({id: 2}) SET l.note = 'mine', v.verdict = 'mine'")
    stored.refresh(replace(graph, weights=graph.edges()[0] + 7.0))
    noted = "MATCH (v)-[l:LINK {note: 'mine'}]->() RETURN l.weight AS weight, properties(v) AS v"
    assert db.rows(noted) == [{"weight": 7, "v": {"graph": "g", "id": 1, "verdict": "mine"}}]
    with pytest.raises(ic.StoredGraphError, match="yours: 1 property"):
        stored.refresh(replace(graph, attributes=pa.table({"verdict": ["theirs"] * 9})))


def test_it_contracts_as_far_as_before(db):
    network = clumpy(7, clumps=30)
    stored = db.load(RINGS, "g")
    assert stored.refresh(network).level == 0
    stored.contract(1)
    assert stored.refresh(network).level == 1
    stored.contract()
    stored.refresh(RINGS)
    assert stored.refresh(network).level == ic.hierarchy(network).depth > 1


@pytest.mark.parametrize(("key", "attach"), [("k", False), ("k", True), (None, False)])
def test_a_selection_is_read_again(db, key, attach):
    link = "UNWIND $pairs AS p MERGE (a:P {k: p[0]}) MERGE (b:P {k: p[1]}) CREATE (a)-[:R]->(b)"
    db.rows(link + " SET a.name = 'p' + a.k, b.name = 'p' + b.k", pairs=RINGS)
    stored = db.load(db.select("P", "R", key=key), "g", attach=attach)
    stored.contract()
    # Without a key, the ids are Neo4j's, which come in no fixed order.
    triangles = "MATCH (c:Clique {size: 3}) RETURN c.id, c.name, elementId(c) ORDER BY c.id"
    kept = [row for row in db.rows(triangles) if row["c.name"] not in ("p1", "p2", "p3")]
    db.rows("MATCH (p:P) WHERE p.k < 10 DETACH DELETE p")
    db.rows(link, pairs=[(31, 32)])
    changes = stored.refresh()
    assert (len(changes.new), len(changes.changed), len(changes.gone)) == (1, 0, 1)
    assert len(kept) == 2 and db.rows(triangles) == kept
    assert db.rows("MATCH (n {name: 'p1'}) RETURN n") == []
    attached = db.rows("MATCH (:Vertex)-[:STANDS_FOR]->(p) RETURN p.k AS k ORDER BY k")
    due = [11, 12, 13, 21, 22, 23, 31, 32] if attach or key is None else []
    assert [row["k"] for row in attached] == due
    stored.drop()


def test_many_small_batches_leave_the_same(db, monkeypatch):
    for module in batched_modules():
        monkeypatch.setattr(module, "BATCH", 25)
    db.load_and_contract(with_data(ic.as_graph(clumpy(1, clumps=30)), 1), "g", DEFAULT)
    other = with_data(ic.as_graph(clumpy(2, clumps=30)), 1)
    db["g"].refresh(other)
    assert_as_if_new(db, other)
    assert db["g"].refresh(nx.Graph()).vertices["total"] == 0
    assert db.rows("MATCH (n:Vertex) RETURN n") == []
