// What ties a clique to the rest
//
// The original edges that leave a clique of any level. One that stays within a higher clique is
// still a link between its vertices; the others are listed in `ends` on the top clique's links.
//
// :param {graph: 'model', clique: 'L1:0'}
MATCH (clique:Vertex {graph: $graph, id: $clique})
WITH clique, COLLECT { MATCH (clique)<-[:MEMBER_OF*0..]-(node) RETURN node.id } AS beneath
CALL (clique) {
  MATCH (clique)<-[:MEMBER_OF*0..]-(node) RETURN node
  UNION
  MATCH (clique)-[:MEMBER_OF*]->(node) RETURN node
}
MATCH (node)-[link:LINK]-(other)
WITH beneath, coalesce(link.ends, [node.id, other.id]) AS ends
UNWIND range(0, size(ends) - 1) AS i
WITH beneath, ends[i] AS near, ends[i + 1 - 2 * (i % 2)] AS far
WHERE near IN beneath AND NOT far IN beneath
MATCH (inside:Vertex {graph: $graph, id: near})
MATCH (outside:Vertex {graph: $graph, id: far})
RETURN inside.id AS inside, inside.name AS inside_name,
       outside.id AS outside, outside.name AS outside_name
ORDER BY inside, outside
