// A batch of relationships, each checked to be still the one that was read.
// Example: $relationships = [5], $sources = [10], $targets = [11]
UNWIND range(0, size($relationships) - 1) AS i
MATCH (source)-[link:LINK]->(target)
WHERE id(link) = $relationships[i] AND id(source) + id(target) = $sources[i] + $targets[i]
DELETE link
RETURN count(*) AS done
