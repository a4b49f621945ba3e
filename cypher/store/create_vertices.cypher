// A batch of vertices. $names is null, or holds a label or null for each.
// Example: $graph = 'web', $ids = [1, 2], $names = null
UNWIND range(0, size($ids) - 1) AS i
CREATE (vertex:Vertex {graph: $graph, id: $ids[i], name: $names[i]})
RETURN collect(id(vertex)) AS nodes
