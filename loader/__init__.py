"""Generate, read and write graphs; load them into Neo4j."""
