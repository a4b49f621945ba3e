// Change a graph's record; a null removes a property.
// Example: $name = 'web', $changes = {state: 'ready', level: 2}
MATCH (record:IsocliqueGraph {name: $name})
WHERE record.schema IS NOT NULL
SET record += $changes
