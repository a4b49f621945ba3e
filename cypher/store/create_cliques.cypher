// A batch of cliques, without their members yet.
// Example: $graph = 'web', $id = ['L1:7'], $name = [null], $level = [1], $label = ['Level1'],
// $size = [3], $vertices = [3], $outgoing = [2], $attributes = null
UNWIND range(0, size($id) - 1) AS i
CREATE (clique:Vertex:Clique:$($label[i]) {
  graph: $graph, id: $id[i], name: $name[i], level: $level[i],
  size: $size[i], vertices: $vertices[i], outgoing: $outgoing[i]
})
FOREACH (own IN $attributes[i..i + 1] | SET clique += own)
RETURN collect(id(clique)) AS nodes
