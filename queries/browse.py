"""What Neo4j Browser shows first."""


def first_query(name: str, level: int) -> str:
    return f"MATCH p = (:Vertex {{graph: {name!r}}})-[:LINK]-() RETURN p LIMIT 100"
