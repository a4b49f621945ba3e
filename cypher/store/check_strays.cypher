// How many of a graph's nodes have no usable id, which hides them from every other command.
// Example: $graph = 'web'
MATCH (vertex:Vertex)
WHERE vertex.graph = $graph AND NOT valueType(vertex.id) IN ['INTEGER NOT NULL', 'STRING NOT NULL']
RETURN count(*) AS strays
