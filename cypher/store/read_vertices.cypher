// A page of a graph's nodes, straight from the index. A range holds ids of one type, so $from
// chooses between the integers and the texts.
// Example: $graph = 'web', $from = 0, $limit = 1000
MATCH (vertex:Vertex {graph: $graph})
WHERE vertex.id >= $from
WITH vertex ORDER BY vertex.graph, vertex.id LIMIT $limit
RETURN collect(id(vertex)) AS nodes, collect(vertex.id) AS ids
