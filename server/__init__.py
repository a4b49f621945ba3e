"""Get, start and stop the local Neo4j; connect to any Neo4j."""
