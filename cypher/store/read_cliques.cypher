// Which of these nodes are cliques.
// Example: $nodes = [10, 11]
UNWIND $nodes AS node
MATCH (clique)
WHERE id(clique) = node AND clique:Clique
RETURN collect(node) AS nodes,
       collect(coalesce(toIntegerOrNull(clique.level), 0)) AS levels,
       collect(coalesce(toIntegerOrNull(clique.size), 0)) AS sizes
