// As create_relationships, with a weight or null for each.
// Example: $graph = 'web', $type = 'LINK', $nodes = [10, 11], $pairs = [1], $weights = [2.5]
UNWIND $nodes AS node
MATCH (vertex)
WHERE id(vertex) = node AND vertex.graph = $graph
WITH collect(vertex) AS vertices
WHERE size(vertices) = size($nodes)
UNWIND range(0, size($pairs) - 1) AS i
WITH vertices[$pairs[i] / 1048576] AS source, vertices[$pairs[i] % 1048576] AS target, i
CREATE (source)-[:$($type) {weight: $weights[i]}]->(target)
RETURN count(*) AS done
