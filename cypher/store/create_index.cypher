// The one index, shared by all graphs.
CREATE INDEX isoclique_vertex IF NOT EXISTS FOR (vertex:Vertex) ON (vertex.graph, vertex.id)
