// In-degrees of a copying graph
//
// How many original vertices receive each number of arcs. Only the copying model stores arcs, and
// contraction leaves them alone. Any other graph gives no rows.
//
// :param {graph: 'copying'}
MATCH (:IsocliqueGraph {name: $graph, has_arcs: true})
MATCH (vertex:Vertex {graph: $graph})
WHERE vertex.id IS NOT NULL AND NOT vertex:Clique
RETURN COUNT { (vertex)<-[:ARC]-() } AS in_degree, count(*) AS vertices
ORDER BY in_degree
