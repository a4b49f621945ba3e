// Clique sizes by level
//
// How many cliques of each size were contracted. Those found at level i are nodes of level i + 1:
// `found_at` matches the level table of `isoclique contract`.
//
// :param {graph: 'model'}
MATCH (clique:Vertex {graph: $graph})
WHERE clique.id STARTS WITH 'L' AND clique.level > 0
RETURN clique.level - 1 AS found_at, clique.size AS size, count(*) AS cliques
ORDER BY found_at, size
