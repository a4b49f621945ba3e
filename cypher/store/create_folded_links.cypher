// As create_relationships, for links that stand for original edges. Link i's own are the pairs of
// vertex ids in $ends from $offsets[i] to $offsets[i + 1].
// Example: $graph = 'web', $nodes = [10, 11], $pairs = [1], $offsets = [0, 2], $ends = [7, 9]
UNWIND $nodes AS node
MATCH (vertex)
WHERE id(vertex) = node AND vertex.graph = $graph
WITH collect(vertex) AS vertices
WHERE size(vertices) = size($nodes)
UNWIND range(0, size($pairs) - 1) AS i
WITH vertices[$pairs[i] / 1048576] AS source, vertices[$pairs[i] % 1048576] AS target,
     $ends[$offsets[i]..$offsets[i + 1]] AS ends
CREATE (source)-[:LINK {weight: size(ends) / 2, ends: ends}]->(target)
RETURN count(*) AS done
