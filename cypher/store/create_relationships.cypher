// A batch of relationships. Each node is looked up and checked once; a pair holds two positions in
// $nodes, as source * 2^20 + target. If a node is not as expected, `done` falls short.
// The type is written into the text before it is run, as a parameter costs time in every row.
// Example: $graph = 'web', $type = 'LINK', $nodes = [10, 11], $pairs = [1]
UNWIND $nodes AS node
MATCH (vertex)
WHERE id(vertex) = node AND vertex.graph = $graph
WITH collect(vertex) AS vertices
WHERE size(vertices) = size($nodes)
UNWIND $pairs AS pair
WITH vertices[pair / 1048576] AS source, vertices[pair % 1048576] AS target
CREATE (source)-[:$($type)]->(target)
RETURN count(*) AS done
