// Keep the properties that a user set on original edges which are about to be folded.
// Example: $relationships = [5]
UNWIND $relationships AS relationship
MATCH (source)-[link:LINK]->(target)
WHERE id(link) = relationship AND keys(link) <> [] AND NOT source:Clique AND NOT target:Clique
CREATE (source)-[shelved:SHELVED]->(target)
SET shelved = properties(link)
