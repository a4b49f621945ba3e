// A shortest path
//
// Between the nodes that now stand for two vertices, or no row if there is none. A traversal over
// `LINK` that starts at a current node walks the contracted graph with no filter.
//
// :param {graph: 'model', vertex: 0, other: 99}
MATCH (:Vertex {graph: $graph, id: $vertex})-[:MEMBER_OF*0..]->(source)
WHERE NOT (source)-[:MEMBER_OF]->()
MATCH (:Vertex {graph: $graph, id: $other})-[:MEMBER_OF*0..]->(target)
WHERE NOT (target)-[:MEMBER_OF]->()
MATCH path = shortestPath((source)-[:LINK*0..]-(target))
RETURN path, length(path) AS length
