"""How writes are cut into transactions, and in what order those run."""

import random
import time

import numpy as np
import pytest

import isoclique as ic
from isoclique.core.forest import Forest
from isoclique.store.batches import NO_TIES, Writes, batches
from isoclique.store.writer import Writer

GRAPHS = {
    "random": ic.gnm(2000, 6000, seed=1),
    "clique": ic.gnm(100, 4950, seed=1),
    "star": ic.as_graph([(5000, n) for n in range(5000)]),
}


def batch_of(kinds, new_nodes, forest, lanes, size, ties=NO_TIES):
    parts = batches(kinds, new_nodes, ties, forest, lanes, size)
    every = np.concatenate(parts)
    assert np.array_equal(np.sort(every), np.arange(sum(len(kind.sources) for kind in kinds)))
    assert all((np.diff(part) > 0).all() for part in parts)
    return np.repeat(np.arange(len(parts)), list(map(len, parts)))[np.argsort(every)]


def loaded(graph, forest, lanes, size):
    """The batch of each node, and of each edge."""
    nodes = np.arange(len(forest.parent), dtype=np.int32)
    kinds = [Writes(nodes, nodes, None), Writes(*graph.edges(), None)]
    return np.split(batch_of(kinds, len(nodes), forest, lanes, size), [len(nodes)])


@pytest.mark.parametrize("lanes", [1, 2, 4])
@pytest.mark.parametrize("shape", GRAPHS)
def test_a_batch_uses_only_its_own_nodes_and_those_that_are_committed(shape, lanes):
    graph = GRAPHS[shape]
    nodes, edges = loaded(graph, Forest.flat(graph.vertex_count), lanes, 200)
    for ends in graph.edges():
        age = edges - nodes[ends]
        assert ((age == 0) | (age >= lanes)).all()
    assert np.bincount(np.concatenate((nodes, edges))).max() <= 400


def test_a_scattered_group_is_created_with_its_links():
    corners = np.random.default_rng(1).permutation(3000).reshape(-1, 3)
    graph = ic.as_graph([(a, b) for row in corners.tolist() for a in row for b in row if a < b])
    nodes, edges = loaded(graph, ic.hierarchy(graph).forest, 2, 700)  # 7 writes a triangle
    assert edges.max() == 9
    assert all(np.array_equal(nodes[ends], edges) for ends in graph.edges())


def test_tied_links_share_a_batch():
    graph = ic.gnm(1000, 3000, seed=1)
    ties = tuple(np.random.default_rng(1).integers(3000, size=(2, 1000)))
    batch = batch_of([Writes(*graph.edges(), None)], 0, Forest.flat(1000), 2, 50, ties)
    assert np.array_equal(batch[ties[0]], batch[ties[1]])
    assert len(set(batch)) > 40


@pytest.fixture(params=[2, 4])
def writer(request, monkeypatch):
    monkeypatch.setattr("isoclique.core.compiled.thread_count", lambda: request.param)
    return Writer(None, "g", "token", request.param)


def test_in_order_an_item_begins_once_all_a_turn_before_it_have_ended(writer):
    ended, pauses = set(), random.Random(1).choices([0, 0.005], [4, 1], k=60)

    def work(item, lane):
        missing = set(range(item - writer.lanes + 1)) - ended
        time.sleep(pauses[item])
        ended.add(item)
        return missing

    assert writer.in_lanes(work, range(60), in_order=True) == [set()] * 60


def test_in_order_nothing_is_built_on_an_item_that_failed(writer):
    begun = []

    def work(item, lane):
        begun.append(item)
        if item == 9:
            time.sleep(0.02)
            raise ic.ServerError("full")

    with pytest.raises(ic.ServerError, match="full"):
        writer.in_lanes(work, range(60), in_order=True)
    assert max(begun) < 9 + writer.lanes
