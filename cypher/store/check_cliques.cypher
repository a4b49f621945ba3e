// What the cliques among these nodes say of themselves. Anything but an integer reads as -1.
// Example: $nodes = [10, 11]
UNWIND $nodes AS wanted
MATCH (clique)
WHERE id(clique) = wanted AND clique:Clique
WITH wanted, clique,
     [value IN [clique.level, clique.size, clique.vertices, clique.outgoing] |
      CASE WHEN value IS :: INTEGER NOT NULL THEN value ELSE -1 END] AS said
RETURN collect(wanted) AS nodes, collect(said[0]) AS level, collect(said[1]) AS size,
       collect(said[2]) AS vertices, collect(said[3]) AS outgoing,
       collect(toInteger(
         'Level' + CASE WHEN said[0] < 6 THEN toString(said[0]) ELSE '6Up' END IN labels(clique)
       )) AS labelled
