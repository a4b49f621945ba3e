// A page of the user's own nodes. `:Selected` is replaced by the chosen labels.
// Example: $ours = ['web'], $skip = 0, $limit = 1000
MATCH (node:Selected)
WHERE NOT (node:Vertex AND coalesce(node.graph IN $ours, false))
  AND NOT node:IsocliqueGraph AND NOT node:IsocliqueLock
WITH node SKIP $skip LIMIT $limit
RETURN collect(id(node)) AS nodes
