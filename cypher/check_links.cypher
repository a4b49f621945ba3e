// Check links that you added
//
// Loops and repeated links, which these queries would count as edges. isoclique stores none, so
// there are no rows unless you made some. Delete them, keeping one link of each repeated pair.
//
// :param {graph: 'model'}
MATCH (node:Vertex {graph: $graph})
WHERE node.id IS NOT NULL
CALL (node) {
  MATCH (node)-[:LINK]-(other)
  WITH other, count(*) AS links
  WHERE other = node OR links > 1
  RETURN other, links
}
RETURN node.id AS node, other.id AS other, links
ORDER BY node, other
