// The labels of these vertices; '' for none.
// Example: $nodes = [10, 11]
UNWIND $nodes AS node
OPTIONAL MATCH (vertex)
WHERE id(vertex) = node
RETURN collect(coalesce(toStringOrNull(vertex.name), '')) AS names
