// A clique's members
//
// A member of level 0 is an original vertex; any other is itself a clique.
//
// :param {graph: 'model', clique: 'L1:0'}
MATCH (:Vertex {graph: $graph, id: $clique})<-[:MEMBER_OF]-(member)
RETURN member.id AS id, member.name AS name, coalesce(member.level, 0) AS level,
       coalesce(member.vertices, 1) AS vertices
ORDER BY id
