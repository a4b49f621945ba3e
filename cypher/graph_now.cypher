// The graph as it stands
//
// A node is current if it is no member of a clique, and a current node's links lead only to current
// nodes. A row for each link, or for a node that no link starts at, up to `$limit` rows.
//
// :param {graph: 'model', limit: 100}
MATCH (node:Vertex {graph: $graph})
WHERE node.id IS NOT NULL AND NOT (node)-[:MEMBER_OF]->()
OPTIONAL MATCH (node)-[link:LINK]->(other)
RETURN node, link, other
ORDER BY node.graph, node.id, other.id
LIMIT toInteger($limit)
