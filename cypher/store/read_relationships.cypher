// What leaves these nodes, as one list, since rows are slow: position * 2^44 + the far node.
// Example: $nodes = [10, 11], $limit = 1000
UNWIND range(0, size($nodes) - 1) AS i
MATCH (near)-[:LINK]->(far)
WHERE id(near) = $nodes[i]
WITH i * 17592186044416 + id(far) AS pair LIMIT $limit
RETURN collect(pair) AS pairs
