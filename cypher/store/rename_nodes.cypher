// Move a batch of nodes to another graph's name.
// Example: $graph = 'web (incoming)', $name = 'web', $nodes = [10, 11]
UNWIND $nodes AS node
MATCH (vertex)
WHERE id(vertex) = node AND vertex.graph = $graph
SET vertex.graph = $name
