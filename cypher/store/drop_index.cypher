// Goes with the last graph.
DROP INDEX isoclique_vertex IF EXISTS
