"""What every reader returns: links between numbered vertices, and what the input says of both."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ...core import progress
from ...core.compiled import Flags, Floats
from ...core.errors import InputError
from ...core.ids import in_vertex_order, number_vertices
from ...core.source import GraphSource
from .content import shown


@dataclass(frozen=True)
class Arcs:
    ids: pa.Array
    """In vertex order, as the labels, attributes and objects are."""
    sources: NDArray[Any]
    targets: NDArray[Any]
    undirected: bool | Flags = False
    """Whether the input says that its links, or which of them, run both ways."""
    weights: Floats | None = None
    """NaN for an arc that has none."""
    labels: pa.Array | None = None
    attributes: pa.Table | None = None
    objects: NDArray[np.object_] | None = None
    read_as: GraphSource = field(default_factory=GraphSource)
    """What the reader chose: the columns, the weight, or a format that only it could tell."""

    def in_order(self) -> Arcs:
        """These arcs, whose ids are distinct but not yet in vertex order, with the ids sorted."""
        ids, vertex_of = in_vertex_order(self.ids)
        arcs = replace(
            self, ids=ids, sources=vertex_of[self.sources], targets=vertex_of[self.targets]
        )
        data = {name: getattr(self, name) for name in ("labels", "attributes", "objects")}
        kept = {name: values for name, values in data.items() if values is not None}
        order = np.argsort(vertex_of) if kept else None
        return replace(arcs, **{name: values.take(order) for name, values in kept.items()})

    def only(self, kept: Flags | NDArray[np.intp]) -> Arcs:
        """Some of the arcs, with all the vertices."""
        return replace(
            self,
            sources=self.sources[kept],
            targets=self.targets[kept],
            undirected=self.undirected
            if isinstance(self.undirected, bool)
            else self.undirected[kept],
            weights=None if self.weights is None else self.weights[kept],
        )

    def saying(self, read_as: GraphSource) -> Arcs:
        return replace(self, read_as=self.read_as | read_as)


def no_arcs() -> Arcs:
    return Arcs(counted(0, 0), np.empty(0, np.int32), np.empty(0, np.int32))


def two_sided(
    left: pa.Array, right: pa.Array, sources: NDArray[Any], targets: NDArray[Any]
) -> Arcs:
    """A bipartite graph whose sides each have their own ids: 1 becomes left:1 or right:1."""
    sides = [
        pc.binary_replace_slice(side.cast(pa.large_string()), 0, 0, prefix)
        for side, prefix in ((left, "left:"), (right, "right:"))
    ]
    arcs = Arcs(pa.concat_arrays(sides), sources, targets + len(left), True)
    return arcs.in_order().saying({"two_mode": True})


def between(sources: pa.ChunkedArray, targets: pa.ChunkedArray, two_mode: bool, name: str) -> Arcs:
    """From two columns of ids of one type, without nulls."""
    if two_mode:
        (left, (first,)), (right, (second,)) = number_vertices(sources), number_vertices(targets)
        arcs = two_sided(left, right, first, second)
    else:
        ids, (first, second) = number_vertices(sources, targets)
        arcs = Arcs(ids, first, second)
    require_utf8(arcs.ids, name)
    return arcs


def counted(count: int, first: int = 1) -> pa.Array:
    return pa.array(np.arange(first, count + first, dtype=np.int64))


def require_utf8(ids: pa.Array, input_name: str) -> None:
    try:
        ids.validate(full=True)
    except pa.ArrowInvalid:
        for value in ids.cast(pa.large_binary()).to_pylist():
            if value.decode(errors="replace").encode() != value:
                raise InputError(
                    f"{input_name} has the id {shown(value)}, which is not UTF-8. "
                    "Give the file's --encoding, such as cp1252 or latin-1."
                ) from None


def readable(values: Any, input_name: str) -> Any:
    """Labels and attributes identify nothing, so a bad byte costs a character and not the graph."""
    if pa.types.is_binary(values.type):
        values = values.cast(pa.large_string(), safe=False)
    try:
        values.validate(full=True)
        return values
    except pa.ArrowInvalid:
        progress.note(f"Some text in {input_name} is not UTF-8. Give its --encoding to keep it.")
        cells = values.cast(pa.large_binary()).to_pylist()
        return pa.array(
            [cell and cell.decode(errors="replace") for cell in cells], pa.large_string()
        )


def as_labels(texts: Any) -> pa.Array | None:
    """Null for an empty label, and None if all are empty."""
    labels = pa.chunked_array(texts if isinstance(texts, pa.ChunkedArray) else [texts])
    labels = labels.cast(pa.large_string()).combine_chunks()
    labels = pc.if_else(pc.equal(labels, ""), None, labels)
    return None if labels.null_count == len(labels) else labels
