"""How writes are cut into transactions, and in what order those run."""

import random
import threading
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
    "model": ic.expand(ic.barabasi_albert(1000, 3, seed=1), 0.5, seed=1),
    "star": ic.as_graph([(5000, n) for n in range(5000)]),
}


def batch_of(kinds, new_nodes, forest, lanes, size, ties=NO_TIES):
    """Each write's batch, and how many batches must end before each batch."""
    parts, after = batches(kinds, new_nodes, ties, forest, lanes, size)
    every = np.concatenate(parts)
    assert np.array_equal(np.sort(every), np.arange(sum(len(kind.sources) for kind in kinds)))
    assert all(len(part) and (np.diff(part) > 0).all() for part in parts)
    assert all(count <= place for place, count in enumerate(after))
    batch = np.repeat(np.arange(len(parts)), list(map(len, parts)))[np.argsort(every)]
    return batch, np.array(after)


def loaded(graph, forest, lanes, size):
    """The batch of each node and of each edge, and how many must end before each batch."""
    nodes = np.arange(len(forest.parent), dtype=np.int32)
    kinds = [Writes(nodes, nodes, None), Writes(*graph.edges(), None)]
    batch, after = batch_of(kinds, len(nodes), forest, lanes, size)
    return *np.split(batch, [len(nodes)]), after


@pytest.mark.parametrize("lanes", [1, 2, 4])
@pytest.mark.parametrize("contracted", [False, True])
@pytest.mark.parametrize("shape", GRAPHS)
def test_a_batch_uses_only_its_own_nodes_and_those_that_are_committed(shape, contracted, lanes):
    graph = GRAPHS[shape]
    forest = ic.hierarchy(graph).forest if contracted else Forest.flat(graph.vertex_count)
    nodes, edges, after = loaded(graph, forest, lanes, 200)
    for ends in graph.edges():
        assert ((nodes[ends] == edges) | (nodes[ends] < after[edges])).all()
    assert np.bincount(np.concatenate((nodes, edges))).max() <= 400
    # All lanes have work, until the links of the star must wait for its centre.
    assert all(count <= max(place - lanes + 1, 0) for place, count in enumerate(after[:20]))


def test_a_scattered_group_is_created_with_its_links():
    corners = np.random.default_rng(1).permutation(3000).reshape(-1, 3)
    graph = ic.as_graph([(a, b) for row in corners.tolist() for a in row for b in row if a < b])
    nodes, edges, _ = loaded(graph, ic.hierarchy(graph).forest, 2, 700)  # 7 writes a triangle
    assert edges.max() == 9
    assert all(np.array_equal(nodes[ends], edges) for ends in graph.edges())


def test_what_is_inside_groups_shares_no_batch_with_the_links_between_them():
    graph = GRAPHS["model"]
    forest = ic.hierarchy(graph).forest
    _, edges, _ = loaded(graph, forest, 2, 200)
    sources, targets = (forest.holders(forest.depth)[ends] for ends in graph.edges())
    inside, between = set(edges[sources == targets]), set(edges[sources != targets])
    assert min(len(inside), len(between)) > 10
    assert not inside & between


def test_the_scattered_neighbours_of_a_node_are_created_together():
    leaves = np.arange(2000, 22000)
    graph = ic.Graph.from_edges(22000, leaves % 100, leaves)
    _, edges, _ = loaded(graph, Forest.flat(22000), 2, 1000)
    assert len(set(zip(graph.edges()[0], edges, strict=True))) < 200  # in vertex order: 4,000


def test_tied_links_share_a_batch():
    graph = ic.gnm(1000, 3000, seed=1)
    ties = tuple(np.random.default_rng(1).integers(3000, size=(2, 1000)))
    batch, _ = batch_of([Writes(*graph.edges(), None)], 0, Forest.flat(1000), 2, 50, ties)
    assert np.array_equal(batch[ties[0]], batch[ties[1]])
    assert len(set(batch)) > 40


@pytest.fixture(params=[2, 4])
def writer(request, monkeypatch):
    monkeypatch.setattr("isoclique.core.compiled.thread_count", lambda: request.param)
    return Writer(None, "g", "token", request.param)


def lagging(lag, count=60):
    return [max(place - lag + 1, 0) for place in range(count)]


def test_an_item_begins_once_those_that_it_comes_after_have_ended(writer):
    ended, pauses = set(), random.Random(1).choices([0, 0.005], [4, 1], k=60)
    after = lagging(3)

    def work(item, lane):
        missing = set(range(after[item])) - ended
        time.sleep(pauses[item])
        ended.add(item)
        return missing

    assert writer.in_lanes(work, range(60), after=after) == [set()] * 60


def test_a_free_lane_overtakes_a_slow_one(writer):
    overtaken = threading.Event()

    def work(item, lane):
        if item == 8:
            overtaken.set()
        return item > 0 or overtaken.wait(30)

    assert all(writer.in_lanes(work, range(60), after=lagging(9)))


def test_nothing_is_built_on_an_item_that_failed(writer):
    begun = []

    def work(item, lane):
        begun.append(item)
        if item == 9:
            time.sleep(0.02)
            raise ic.ServerError("full")

    with pytest.raises(ic.ServerError, match="full"):
        writer.in_lanes(work, range(60), after=lagging(4))
    assert max(begun) < 9 + 4
