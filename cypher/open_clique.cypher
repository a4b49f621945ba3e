// Open a clique
//
// The clique and everything beneath it, nearest first, with their links. Edges inside it join
// original vertices. Those that leave a current clique are the links of the clique itself.
//
// :param {graph: 'model', clique: 'L1:0', limit: 100}
MATCH chain = (:Vertex {graph: $graph, id: $clique})<-[:MEMBER_OF*0..]-(node)
WITH node, chain ORDER BY length(chain), node.id LIMIT toInteger($limit)
RETURN node, last(relationships(chain)) AS membership,
       COLLECT {
         MATCH link = (node)-[:LINK]-(other) RETURN link ORDER BY other.id LIMIT toInteger($limit)
       } AS links
