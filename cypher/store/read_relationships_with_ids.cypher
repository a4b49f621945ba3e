// As read_relationships, with what a later write needs to find each one again.
// Example: $nodes = [10, 11], $limit = 1000
UNWIND range(0, size($nodes) - 1) AS i
MATCH (near)-[link:LINK]->(far)
WHERE id(near) = $nodes[i]
WITH i * 17592186044416 + id(far) AS pair, link LIMIT $limit
RETURN collect(pair) AS pairs, collect(id(link)) AS relationships
