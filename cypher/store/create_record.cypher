// Claim a name. Nothing is made if vertices that are not ours already carry it.
// Example: $record = {name: 'web', schema: 1, state: 'loading'}
OPTIONAL MATCH (other:Vertex {graph: $record.name})
WHERE other.id IS NOT NULL
WITH other LIMIT 1
WITH other WHERE other IS NULL
CREATE (record:IsocliqueGraph)
SET record = $record
RETURN record.name AS name
