// A relationship of the user's own on one of these cliques, which deleting the clique would lose.
// Example: $nodes = [12]
UNWIND $nodes AS node
MATCH (clique)-[attached]-(other)
WHERE id(clique) = node
  AND NOT (type(attached) IN ['LINK', 'MEMBER_OF'] AND coalesce(other.graph = clique.graph, false))
RETURN clique.id AS clique, type(attached) AS type
LIMIT 1
