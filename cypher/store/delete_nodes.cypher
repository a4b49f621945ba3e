// A batch of a graph's nodes.
// Example: $graph = 'web', $nodes = [10, 11]
UNWIND $nodes AS node
MATCH (vertex)
WHERE id(vertex) = node AND vertex.graph = $graph
DETACH DELETE vertex
