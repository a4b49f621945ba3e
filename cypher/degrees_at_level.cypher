// Degree distribution at a level
//
// How many nodes had each degree at any level up to the current one. It rebuilds that level's edges
// in the server's memory. On a large graph, `isoclique analyze NAME` is much faster.
//
// :param {graph: 'model', level: 1}
MATCH (a:Vertex {graph: $graph})
WHERE a.id IS NOT NULL
// Each vertex is paired with itself too, so that a node without edges is counted.
UNWIND COLLECT { MATCH (a)-[link:LINK]->(b) RETURN coalesce(link.ends, [a.id, b.id]) }
       + CASE WHEN a:Clique THEN [] ELSE [[a.id, a.id]] END AS ends
UNWIND range(0, size(ends) - 1, 2) AS i
WITH COLLECT {
  UNWIND ends[i..i + 2] AS end
  MATCH (:Vertex {graph: $graph, id: end})-[:MEMBER_OF*0..]->(node)
  WHERE coalesce(node.level, 0) <= $level
    AND NOT EXISTS { (node)-[:MEMBER_OF]->(above) WHERE above.level <= $level }
  RETURN node
} AS pair
UNWIND [0, 1] AS side
WITH pair[side] AS node, count(DISTINCT pair[1 - side]) - 1 AS degree
RETURN degree, count(*) AS nodes
ORDER BY degree
