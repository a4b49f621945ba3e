// List the stored graphs
//
// `vertices` and `edges` are those of level 0, and `level` says how many times the graph stands
// contracted. The other queries are for a graph whose `state` is `ready`.
MATCH (graph:IsocliqueGraph)
RETURN graph.name AS name, graph.state AS state, graph.level AS level,
       graph.vertices AS vertices, graph.edges AS edges
ORDER BY name
