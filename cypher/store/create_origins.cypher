// Lead each vertex back to the user's node that it stands for, checked against its key.
// Example: $graph = 'people', $vertices = [20], $nodes = [10], $keys = ['a@example.org'], $key = 'email'
UNWIND range(0, size($nodes) - 1) AS i
MATCH (vertex)
WHERE id(vertex) = $vertices[i] AND vertex.graph = $graph
MATCH (node)
WHERE id(node) = $nodes[i]
  AND CASE WHEN $key IS NULL THEN elementId(node) ELSE node[$key] END = $keys[i]
CREATE (vertex)-[:STANDS_FOR]->(node)
RETURN count(*) AS done
