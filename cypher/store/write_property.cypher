// Set a property on the user's nodes, each checked against its key; a null removes it.
// Example: $nodes = [10], $keys = ['a@example.org'], $key = 'email', $property = 'ring', $values = [0]
UNWIND range(0, size($nodes) - 1) AS i
MATCH (node)
WHERE id(node) = $nodes[i]
  AND CASE WHEN $key IS NULL THEN elementId(node) ELSE node[$key] END = $keys[i]
SET node[$property] = $values[i]
RETURN count(*) AS done
