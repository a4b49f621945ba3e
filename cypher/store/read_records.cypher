// The records of the named graphs, or of all graphs when $names is null.
// Example: $names = ['web']
MATCH (record:IsocliqueGraph)
WHERE record.schema IS NOT NULL AND ($names IS NULL OR record.name IN $names)
RETURN properties(record) AS record
ORDER BY record.name
