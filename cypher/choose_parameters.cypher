// Choose parameters
//
// A working value for every parameter of the other queries: a deep clique that is small enough to
// draw, a vertex at the bottom of it, and another node. An empty `$graph` takes the first graph.
//
// :param {graph: 'model'}
MATCH (record:IsocliqueGraph {state: 'ready'})
WHERE $graph IN [record.name, '']
WITH record.name AS graph ORDER BY graph LIMIT 1
OPTIONAL CALL (graph) {
  MATCH (top:Vertex {graph: graph})
  WHERE top.id IS NOT NULL AND NOT (top)-[:MEMBER_OF]->()
  WITH top ORDER BY coalesce(top.vertices, 1) > 20, coalesce(top.level, 0) DESC, top.id LIMIT 2
  RETURN head(collect(top)) AS top, last(collect(top)) AS second
}
RETURN graph, top.id AS clique,
       head(COLLECT {
         MATCH chain = (top)<-[:MEMBER_OF*0..]-(vertex)
         RETURN vertex.id ORDER BY length(chain) DESC, vertex.id LIMIT 1
       }) AS vertex,
       second.id AS other, 1 AS level, 100 AS limit, false AS strict, 2 AS min_size
