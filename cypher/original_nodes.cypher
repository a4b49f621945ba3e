// Your own nodes in a clique
//
// For a graph that was taken from your own Neo4j data: the nodes that the vertices beneath a clique
// stand for. Any other graph gives no rows.
//
// :param {graph: 'people', clique: 'L1:ada'}
MATCH (:Vertex {graph: $graph, id: $clique})<-[:MEMBER_OF*0..]-(vertex)-[:STANDS_FOR]->(node)
RETURN vertex.id AS id, node
ORDER BY id
