// Draw the deepest cliques
//
// Two cliques of a contracted graph, each with what lies beneath it and a few of its links: the
// deepest among those of up to 20 vertices, or else the smallest.
//
// :param {graph: 'model'}
MATCH (top:Vertex {graph: $graph})
WHERE top.id STARTS WITH 'L' AND top.level > 0 AND NOT (top)-[:MEMBER_OF]->()
WITH top ORDER BY top.vertices / 21, top.level DESC, top.vertices DESC, top.id LIMIT 2
RETURN top,
  COLLECT { MATCH p = (top)<-[:MEMBER_OF*]-(v) RETURN p ORDER BY length(p), v.id LIMIT 40 } AS beneath,
  COLLECT { MATCH p = (top)-[:LINK]-(v) RETURN p ORDER BY v.id LIMIT 5 } AS links
