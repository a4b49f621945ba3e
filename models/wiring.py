"""From the drawn trees of an expansion straight to its rows, with no list of edges between.

Vertices are the trees' leaves from left to right, so each clique is a run of consecutive vertices
and contraction gives back the prime vertices in their own order.

`ports` says what each node of the trees is. For a clique it has the next unused port, and the
ports are numbered like its members. For the leaf that is vertex v it has ~v, which is negative.
"""

import numpy as np

from ..core.compiled import Int32s, Int64s, in_threads, inline, kernel
from ..core.csr import row_blocks
from ..core.forest import NO_PARENT, Forest
from ..core.graph import Graph
from ..core.intrinsics import LOOK_AHEAD, prefetch
from ..core.sorting import sort_row
from .trees import Trees

_LEAF = -1


def wire(prime: Graph, trees: Trees) -> Graph:
    """The expanded graph, with its `planted` forest."""
    ports = np.full(prime.vertex_count + len(trees.heirs), _LEAF, np.int32)
    parent, level = np.full(len(ports), NO_PARENT, np.int32), np.zeros(len(ports), np.int32)
    _number_leaves(trees, _nest_cliques(trees, ports, parent, level), ports, parent)
    indptr = np.zeros(trees.vertex_count + 1, np.int64)
    _start_rows(trees, prime.indptr, ports, indptr[1:])
    indices = np.empty(2 * trees.edge_count, np.int32)
    _join((prime.indptr, prime.indices), trees, ports, (indptr[1:], indices))
    in_threads(lambda cut: _sort_rows(indptr, indices, *cut), row_blocks(indptr))
    return Graph(indptr, indices, planted=Forest(trees.vertex_count, parent, level))


@kernel
def _nest_cliques(trees: Trees, ports: Int32s, parent: Int32s, level: Int32s) -> Int32s:
    """Fill in the forest's cliques, the last drawn first. Returns the leaves beneath each node."""
    cliques, sizes = trees.cliques, trees.sizes
    leaves, number = np.ones(len(ports), np.int32), np.empty(len(ports), np.int32)
    top, stop = len(ports) - 1, len(ports)
    for clique in range(len(cliques) - 1, -1, -1):
        node, start = cliques[clique], stop - sizes[clique]
        beneath = highest = 0
        for member in range(start, stop):
            beneath += leaves[member]
            if ports[member] != _LEAF:
                parent[number[member]] = top - clique
                highest = max(highest, level[number[member]])
        number[node], leaves[node], level[top - clique] = top - clique, beneath, highest + 1
        ports[node] = stop = start
    return leaves


@kernel
def _number_leaves(trees: Trees, leaves: Int32s, ports: Int32s, parent: Int32s) -> None:
    """Give each leaf its vertex number, and its parent in the forest."""
    cliques, sizes = trees.cliques, trees.sizes
    first_vertex = np.empty(len(ports), np.int32)
    vertex = 0
    for root in range(len(ports) - len(trees.heirs)):
        first_vertex[root] = vertex
        vertex += leaves[root]
    for clique, node in enumerate(cliques):
        vertex = first_vertex[node]
        for member in range(ports[node], ports[node] + sizes[clique]):
            first_vertex[member] = vertex
            if ports[member] == _LEAF:
                parent[vertex] = len(ports) - 1 - clique
            vertex += leaves[member]
    for node in range(len(ports)):
        if ports[node] == _LEAF:
            ports[node] = ~first_vertex[node]


@kernel
def _start_rows(trees: Trees, prime_starts: Int64s, ports: Int32s, cursors: Int64s) -> None:
    """Count each vertex's edges, then set its cursor to where its row starts."""
    node = len(prime_starts) - 1
    for root in range(node):
        if ports[root] < 0:
            cursors[~ports[root]] = prime_starts[root + 1] - prime_starts[root]
    for size in trees.sizes:
        for member in range(node, node + size):
            if ports[member] < 0:
                cursors[~ports[member]] = size - 1
        node += size
    for heir in trees.heirs:
        if ports[heir] < 0:
            cursors[~ports[heir]] += 1
    start = 0
    for vertex in range(len(cursors)):
        cursors[vertex], start = start, start + cursors[vertex]


@kernel
def _join(
    prime: tuple[Int64s, Int32s], trees: Trees, ports: Int32s, rows: tuple[Int64s, Int32s]
) -> None:
    """Every edge of the prime graph and of each clique, with both ends passed down to leaves.

    Each port of each clique is used once, so this is linear however deep the trees are. Each cursor
    runs from its row's start to its end, which is what `indptr` has to hold.
    """
    (indptr, indices), heirs = prime, trees.heirs
    start = len(indptr) - 1
    for root in range(start):
        for position in range(indptr[root], indptr[root + 1]):
            _prefetch_ends(indices, position, ports, rows)
            if indices[np.uint64(position)] > root:
                _link(ports, heirs, rows, root, indices[np.uint64(position)])
    for size in trees.sizes:
        for member in range(start, start + size):
            for other in range(member + 1, start + size):
                _link(ports, heirs, rows, member, other)
        start += size


@inline
def _prefetch_ends(ends: Int32s, position: int, ports: Int32s, rows: tuple[Int64s, Int32s]) -> None:
    """For ever nearer ends, start to load their vertex, its cursor, and the place in its row."""
    if position + 3 * LOOK_AHEAD < len(ends):
        cursors, indices = rows
        prefetch(ports, ends[np.uint64(position + 3 * LOOK_AHEAD)])
        prefetch(cursors, max(~ports[np.uint32(ends[np.uint64(position + 2 * LOOK_AHEAD)])], 0))
        vertex = max(~ports[np.uint32(ends[np.uint64(position + LOOK_AHEAD)])], 0)
        prefetch(indices, cursors[np.uint64(vertex)])


@inline
def _link(ports: Int32s, heirs: Int32s, rows: tuple[Int64s, Int32s], node: int, other: int) -> None:
    cursors, indices = rows
    source, target = _pass_down(ports, heirs, node), _pass_down(ports, heirs, other)
    indices[np.uint64(cursors[source])], indices[np.uint64(cursors[target])] = target, source
    cursors[source] += 1
    cursors[target] += 1


@inline
def _pass_down(ports: Int32s, heirs: Int32s, node: int) -> np.uint32:
    """The vertex that ends up with this node's next unused port."""
    holder, roots = np.uint32(node), len(ports) - len(heirs)
    while ports[holder] >= 0:
        ports[holder] += 1
        holder = np.uint32(heirs[np.uint32(ports[holder] - 1 - roots)])
    return np.uint32(~ports[holder])


@kernel
def _sort_rows(indptr: Int64s, indices: Int32s, first: int, last: int) -> None:
    for vertex in range(first, last):
        sort_row(indices, indptr[vertex], indptr[vertex + 1])
