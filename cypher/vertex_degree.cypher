// A vertex's degree
//
// The current degree of the node that stands for the vertex, which may be the vertex itself. Neo4j
// keeps that count: a label on the far node would make it read every link instead.
//
// :param {graph: 'model', vertex: 0}
MATCH (:Vertex {graph: $graph, id: $vertex})-[:MEMBER_OF*0..]->(node)
WHERE NOT (node)-[:MEMBER_OF]->()
RETURN node.id AS node, COUNT { (node)-[:LINK]-() } AS degree
