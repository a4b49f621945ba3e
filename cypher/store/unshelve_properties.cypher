// Hand shelved properties back to a batch of the original edges that exist again.
// Example: $graph = 'web', $limit = 10000
MATCH (source)-[shelved:SHELVED]->(target)
WHERE source.graph = $graph AND source:Vertex AND (source)-[:LINK]->(target)
WITH source, target, collect(shelved) AS shelves
WITH shelves, COLLECT { MATCH (source)-[link:LINK]->(target) WHERE keys(link) = [] RETURN link } AS links
UNWIND range(0, size(shelves) - 1) AS i
WITH shelves[i] AS shelved, links[i] AS link
WHERE link IS NOT NULL
WITH shelved, link LIMIT $limit
SET link = properties(shelved)
DELETE shelved
RETURN count(*) AS done
