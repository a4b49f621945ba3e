"""The record of where a graph came from. Every value is one that JSON can hold."""

from typing import Any, TypedDict


class GraphSource(TypedDict, total=False):
    """A graph has the keys of its one origin, and those of what was done to it since."""

    # A file, or a Python object by the name of its type, and the options that it was read with.
    file: str
    sha256: str
    object: str
    member: str
    """The file of an archive or folder, or the sheet or variable, that was read."""
    parts: int
    format: str
    columns: list[str | int]
    header: bool
    encoding: str
    delimiter: str
    weight: str | int
    nodes: str
    two_mode: bool
    mutual: bool
    directed: bool
    largest_component: bool
    options: dict[str, Any]
    """The keywords of `read` that the user gave, with which to read a newer file alike."""

    # The user's own data in Neo4j.
    selection: dict[str, Any]

    # A model, and the clique expansion of any graph.
    model: str
    parameters: dict[str, Any]
    seed: int
    expansion: dict[str, Any]

    # A level of another graph, or a part of a model's, to which the model's theory does not apply.
    contraction_of: GraphSource
    level: int
    component_of: GraphSource


def read_as(source: GraphSource) -> str:
    """What a file or object was read as: "csv, columns from and to". Empty for any other origin."""
    said = [
        source.get("format", ""),
        source.get("member", ""),
        f"{source['parts']:,} parts" if "parts" in source else "",
        "columns {} and {}".format(*source["columns"]) if "columns" in source else "",
        "two-mode" if source.get("two_mode") else "",
        f"weights from {source['weight']}" if "weight" in source else "",
        f"vertices from {source['nodes']}" if "nodes" in source else "",
    ]
    return ", ".join(filter(None, said))
