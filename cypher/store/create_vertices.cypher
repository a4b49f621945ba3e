// A batch of vertices. $name and $attributes are null, or hold something for each.
// Example: $graph = 'web', $id = [1, 2], $name = null, $attributes = [{age: 7}, {age: null}]
UNWIND range(0, size($id) - 1) AS i
CREATE (vertex:Vertex {graph: $graph, id: $id[i], name: $name[i]})
FOREACH (own IN $attributes[i..i + 1] | SET vertex += own)
RETURN collect(id(vertex)) AS nodes
