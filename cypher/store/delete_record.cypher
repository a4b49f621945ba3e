// Forget a graph whose nodes are gone.
// Example: $name = 'web'
MATCH (record:IsocliqueGraph {name: $name})
WHERE record.schema IS NOT NULL
DETACH DELETE record
