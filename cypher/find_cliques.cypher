// Find the isolated cliques
//
// The maximal cliques of the graph as it stands that have k >= `$min_size` members and at most k
// outgoing edges, or fewer than k if `$strict`. It needs no plug-in and writes nothing. It takes
// the graph to be simple, as isoclique stores it: after edits of your own, run `check_links`.
//
// :param {graph: 'model', strict: false, min_size: 2}
MATCH (pivot:Vertex {graph: $graph})
WHERE pivot.id IS NOT NULL
WITH pivot, COUNT { (pivot)-[:LINK]-() } AS d
// A clique is found once, from its first member by degree, which has at most one outgoing edge.
// Two neighbours that rank before it, or have too many edges, rule out almost every vertex.
WHERE NOT EXISTS {
  MATCH (pivot)-[:LINK]-(other)
  WITH other, COUNT { (other)-[:LINK]-() } - d AS extra
  WHERE extra < 0 OR extra > d + 1 OR (extra = 0 AND other < pivot)
  RETURN other SKIP 1
}
CALL (pivot, d) {
  MATCH (pivot)-[:LINK]-(other)
  WITH other, COUNT { (other)-[:LINK]-() } - d AS extra
  WITH other, CASE WHEN 0 < extra <= d + 1 OR (extra = 0 AND other > pivot) THEN extra END AS extra
  RETURN collect(CASE WHEN extra >= 0 THEN other END) AS near, count(extra) AS n,
         max(CASE WHEN extra IS NULL THEN other END) AS outsider,
         collect(extra) AS extras, sum(extra) AS excess, sum(sign(extra)) AS larger
}
// The clique is the pivot with all its neighbours, or else every member has the pivot's degree.
WITH *
WHERE n > 0 AND ((n = d AND excess <= d + 1) OR n - larger >= d - 1)
  AND NOT (pivot)-[:MEMBER_OF]->()
WITH *, [one IN near | n - 1 - COUNT { (one)-[:LINK]-(other) WHERE other IN near }] AS gaps
WITH *, reduce(total = 0, gap IN gaps | total + gap) / 2 AS missing
// If edges are missing, one neighbour must account for them all, and is left out (n: nobody is).
UNWIND CASE missing WHEN 0 THEN [n] ELSE [i IN range(0, n - 1) WHERE gaps[i] = missing] END AS out
WITH *, [pivot] + near[..out] + near[out + 1..] AS clique
WITH *, size(clique) AS size
WITH *, excess - coalesce(extras[out], 0) + size * (d + 1 - size) AS outgoing
WHERE size >= $min_size AND (outgoing < size OR (outgoing = size AND NOT $strict))
  // Only a neighbour that its degree ruled out can still extend the clique.
  AND (n = d OR any(one IN near WHERE NOT outsider IN [(one)-[:LINK]-(other) | other]))
RETURN size, outgoing,
       COLLECT { UNWIND clique AS member RETURN member.id ORDER BY member.id } AS members
ORDER BY size DESC, outgoing, members
