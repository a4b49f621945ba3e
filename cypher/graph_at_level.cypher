// The graph at a level
//
// The edges of any level up to the current one, with the number of original edges that each stands
// for. No level is stored as a copy, so this lifts every original edge to the nodes that held its
// ends then. On a large graph, `isoclique export NAME --level I` is much faster.
//
// :param {graph: 'model', level: 1}
MATCH (a:Vertex {graph: $graph})
WHERE a.id IS NOT NULL
MATCH (a)-[link:LINK]->(b)
WITH coalesce(link.ends, [a.id, b.id]) AS ends
UNWIND range(0, size(ends) - 1, 2) AS i
WITH COLLECT {
  UNWIND ends[i..i + 2] AS end
  MATCH (:Vertex {graph: $graph, id: end})-[:MEMBER_OF*0..]->(node)
  WHERE coalesce(node.level, 0) <= $level
    AND NOT EXISTS { (node)-[:MEMBER_OF]->(above) WHERE above.level <= $level }
  RETURN node.id ORDER BY node.id
} AS pair
WHERE pair[0] <> pair[1]
RETURN pair[0] AS source, pair[1] AS target, count(*) AS weight
ORDER BY source, target
