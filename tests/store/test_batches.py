"""How links are cut into transactions."""

import numpy as np
import pytest

import isoclique as ic
from isoclique.store.batches import batches

NO_TIES = (np.empty(0, np.int64),) * 2


def cut(graph, lanes, size, ties=NO_TIES):
    work = np.ones(graph.edge_count, np.int64)
    parts = batches(*graph.edges(), work, ties, lanes, size)
    assert np.array_equal(np.sort(np.concatenate(parts)), np.arange(graph.edge_count))
    return parts


@pytest.mark.parametrize("lanes", [2, 4])
def test_batches_that_run_side_by_side_share_no_node(lanes):
    graph = ic.gnm(50_000, 100_000, seed=1)
    parts, ends = cut(graph, lanes, 500), np.column_stack(graph.edges())
    turns = len(parts) // lanes
    for turn in range(turns):
        nodes = np.concatenate([np.unique(ends[part]) for part in parts[turn::turns]])
        assert len(nodes) == len(set(nodes))


@pytest.mark.parametrize(
    "graph",
    [ic.gnm(100, 4950, seed=1), ic.as_graph([(0, n) for n in range(1, 5000)])],
    ids=["clique", "star"],
)
def test_links_that_cannot_be_kept_apart_still_fill_both_lanes(graph):
    sizes = np.array([len(part) for part in cut(graph, 2, 200)])
    assert sizes.max() <= 251
    assert sizes.reshape(2, -1).sum(axis=1).min() > graph.edge_count / 3


def test_tied_links_share_a_batch():
    graph = ic.gnm(1000, 3000, seed=1)
    ties = tuple(np.random.default_rng(1).integers(3000, size=(2, 1000)))
    batch_of = np.empty(3000, int)
    for number, part in enumerate(cut(graph, 2, 50, ties)):
        batch_of[part] = number
    assert np.array_equal(batch_of[ties[0]], batch_of[ties[1]])
    assert len(set(batch_of)) > 40
