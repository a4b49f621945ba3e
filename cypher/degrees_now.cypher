// Degree distribution as it stands
//
// How many current nodes have each degree.
//
// :param {graph: 'model'}
MATCH (node:Vertex {graph: $graph})
WHERE node.id IS NOT NULL AND NOT (node)-[:MEMBER_OF]->()
RETURN COUNT { (node)-[:LINK]-() } AS degree, count(*) AS nodes
ORDER BY degree
