// A batch of nodes and relationships. Returns the new nodes' internal ids, or no row if an older
// node is not as expected. Each older node is looked up once, and no new one at all.
// A pair holds two positions among all `count` nodes, as source * count + target.
// Folded link i has the edges from offsets[i] to offsets[i + 1], each with two ids in `ends`.
// The lists come in maps, as Neo4j plans anew for each order of magnitude of a bare list's size.
// Example: $graph = 'web', $older = {nodes: [10]}, $vertices = {id: [2], name: ['b']},
// $cliques = {id: ['L1:2'], level: [1], label: ['Level1'], attributes: [{age: 7}]},
// $members = {pairs: [1]}, $links = {pairs: []}, $arcs = {pairs: [2], weights: [2.5]},
// $folded = {pairs: [5], offsets: [0, 1], ends: [2, 9], weights: [2.5], sums: [2.5]}
CYPHER replan=skip // No statistics could change this plan.
UNWIND $older.nodes AS node
MATCH (vertex)
WHERE id(vertex) = node AND vertex.graph = $graph
WITH collect(vertex) AS older
WHERE size(older) = size($older.nodes)
CALL () {
  WITH $vertices.id AS id, $vertices.name AS name, $vertices.attributes AS attributes
  UNWIND range(0, size(id) - 1) AS i
  CREATE (vertex:Vertex {graph: $graph, id: id[i], name: name[i]})
  FOREACH (own IN attributes[i..i + 1] | SET vertex += own)
  RETURN collect(vertex) AS vertices
}
CALL () {
  WITH $cliques.id AS id, $cliques.name AS name, $cliques.attributes AS attributes,
       $cliques.level AS level, $cliques.label AS label, $cliques.size AS size,
       $cliques.vertices AS beneath, $cliques.outgoing AS outgoing
  UNWIND range(0, size(id) - 1) AS i
  CREATE (clique:Vertex:Clique:$(label[i]) {
    graph: $graph, id: id[i], name: name[i], level: level[i],
    size: size[i], vertices: beneath[i], outgoing: outgoing[i]
  })
  FOREACH (own IN attributes[i..i + 1] | SET clique += own)
  RETURN collect(clique) AS cliques
}
WITH [node IN vertices + cliques | id(node)] AS created, vertices + cliques + older AS nodes
WITH created, nodes, size(nodes) AS count
CALL (nodes, count) {
  UNWIND $members.pairs AS pair
  WITH nodes[pair / count] AS member, nodes[pair % count] AS clique
  CREATE (member)-[:MEMBER_OF]->(clique)
}
CALL (nodes, count) {
  // Unless it knows these to be lists, Neo4j holds back all rows before it creates a link.
  WITH toIntegerList($folded.pairs) AS pairs, toIntegerList($folded.offsets) AS offsets,
       toFloatList($folded.sums) AS sums, $folded.ends AS ends, $folded.weights AS weights
  UNWIND range(0, size(pairs) - 1) AS i
  WITH nodes[pairs[i] / count] AS source, nodes[pairs[i] % count] AS target,
       offsets[i] AS first, offsets[i + 1] AS last, sums[i] AS sum, ends, weights
  CREATE (source)-[:LINK {
    weight: coalesce(sum, last - first), edges: last - first, ends: ends[2 * first..2 * last],
    weights: CASE WHEN sum IS NOT NULL THEN weights[first..last] END
  }]->(target)
}
CALL (nodes, count) {
  WITH $links.pairs AS pairs, $links.weights AS weights
  UNWIND range(0, size(pairs) - 1) AS i
  WITH nodes[pairs[i] / count] AS source, nodes[pairs[i] % count] AS target,
       weights[i..i + 1] AS own
  CREATE (source)-[link:LINK]->(target)
  FOREACH (weight IN own | SET link.weight = weight)
}
CALL (nodes, count) {
  WITH $arcs.pairs AS pairs, $arcs.weights AS weights
  UNWIND range(0, size(pairs) - 1) AS i
  WITH nodes[pairs[i] / count] AS source, nodes[pairs[i] % count] AS target,
       weights[i..i + 1] AS own
  CREATE (source)-[arc:ARC]->(target)
  FOREACH (weight IN own | SET arc.weight = weight)
}
RETURN created
