// The original edges that these links stand for.
// Example: $relationships = [5]
UNWIND $relationships AS relationship
OPTIONAL MATCH ()-[link:LINK]->()
WHERE id(link) = relationship
RETURN collect(coalesce(link.ends, [])) AS ends
