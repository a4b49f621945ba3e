"""What Neo4j Browser shows first."""

from ..cypher.cookbook import recipe


def first_query(name: str, level: int) -> str:
    """A drawing of bounded size. The name is written in, as a link cannot carry parameters."""
    return recipe("draw_hierarchy" if level else "draw_sample").filled_in(graph=name)
