// What leaves these nodes, in the shape of read_relationships_with_ids.
// Example: $nodes = [10, 11], $limit = 1000
UNWIND range(0, size($nodes) - 1) AS place
MATCH (node)-[leaving:LINK]->(other)
WHERE id(node) = $nodes[place]
WITH place, other, leaving LIMIT $limit
RETURN collect(place * 17592186044416 + id(other)) AS pairs, collect(id(leaving)) AS relationships
