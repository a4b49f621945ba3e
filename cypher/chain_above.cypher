// The chain above a vertex
//
// The vertex, the clique that it joined, the clique that this one joined, and so on up to the node
// that stands for it now.
//
// :param {graph: 'model', vertex: 0}
MATCH chain = (:Vertex {graph: $graph, id: $vertex})-[:MEMBER_OF*0..]->(top)
WHERE NOT (top)-[:MEMBER_OF]->()
RETURN chain, [node IN nodes(chain) | node.id] AS ids
