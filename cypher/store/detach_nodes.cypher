// Delete up to $limit of the relationships that leave these nodes, so that a hub goes in steps.
// Example: $graph = 'web', $nodes = [10, 11], $limit = 1000
UNWIND $nodes AS node
MATCH (vertex)
WHERE id(vertex) = node AND vertex.graph = $graph
MATCH (vertex)-[leaving]->()
WITH leaving LIMIT $limit
DELETE leaving
RETURN count(*) AS done
