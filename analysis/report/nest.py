"""A picture of the deepest nested clique: a ring around each clique, a dot for each vertex."""

import math
from collections import deque
from typing import NamedTuple

import numpy as np

from ...core.forest import Forest
from ...core.hierarchy import Hierarchy
from ..conclusions import plural
from .charts import OVERLAID
from .marks import INK, Disc, Drawing, level_colour
from .notable import deepest_nests, edges_from, holding

_MOST_DOTS = 160
_MOST_MEMBERS = 48
_MOST_RINGS_DEEP = 18
_MOST_LABELS = 24
_LABEL_LENGTH = 20
_DOT = 0.3  # of the room that a vertex takes
_PADDING = 0.22
_TURNS = np.exp(2j * np.pi * np.arange(48) / 48)


class _Layout(NamedTuple):
    """Circles around the origin, the outermost first. Places are complex numbers."""

    nodes: list[int]
    places: list[complex]
    radii: list[float]


def deepest_nest(hierarchy: Hierarchy) -> Drawing | None:
    forest, graph, noun = hierarchy.forest, hierarchy.graph, hierarchy.definition.noun
    if hierarchy.depth == 0:
        return None
    top = int(deepest_nests(hierarchy)[0] if hierarchy.depth > 1 else forest.sizes.argmax())
    opened = _opened(forest, top)
    layout = _lay_out(opened, top)
    scale = layout.radii[0]
    place = {node: at / scale for node, at in zip(layout.nodes, layout.places, strict=True)}
    dots = [node for node in layout.nodes if node not in opened]
    names = graph.names_of(forest.first_vertex[layout.nodes])
    discs, legend = [], {}
    for node, radius, name in zip(layout.nodes, layout.radii, names, strict=True):
        level, weight = int(forest.level[node]) - 1, int(forest.vertices_beneath[node])
        at, title = place[node], holding(name, weight)
        colour, label = INK, ""
        if level >= 0:
            colour = level_colour(level)
            title = f"{noun} of {forest.sizes[node]:,} at level {level}: {title}"
            legend[min(level, OVERLAID - 1)] = colour
        if node not in opened:
            radius *= _DOT if level < 0 else 2 * _DOT
            label = holding(_shortened(name), weight) if len(dots) <= _MOST_LABELS else ""
        discs.append(
            Disc(at.real, at.imag, radius / scale, colour, node not in opened, title, label)
        )
    links = [
        (place[a].real, place[a].imag, place[b].real, place[b].imag)
        for a, b in _links(hierarchy, dots)
    ]
    outgoing = int(hierarchy.outgoing[top - graph.vertex_count])
    caption = (
        f"{forest.vertices_beneath[top]:,} vertices in {plural(int(forest.level[top]), 'level')} "
        f"of {noun}s, with {plural(outgoing, 'outgoing edge')}. "
        f"Each ring is a {noun}, coloured by the level at which it was isolated."
    )
    if any(node >= graph.vertex_count for node in dots):
        caption += f" A coloured dot is a {noun} left closed."
    if len(opened[top]) < forest.sizes[top]:
        caption += f" Only {len(opened[top])} of its {forest.sizes[top]:,} members are drawn."
    deeper = {OVERLAID - 1: " and up"} if hierarchy.depth > OVERLAID else {}
    keys = {f"level {level}{deeper.get(level, '')}": legend[level] for level in sorted(legend)}
    title = f"The deepest nested {noun}" if hierarchy.depth > 1 else f"The largest {noun}"
    return Drawing("deepest", title, caption, discs, links, keys)


def _opened(forest: Forest, top: int) -> dict[int, list[int]]:
    """The members of the cliques that are drawn open: as many as stay legible, deep ones first."""
    opened: dict[int, list[int]] = {}
    waiting, dots = deque([(top, 1)]), 1
    while waiting:
        node, rings = waiting.popleft()
        members = forest.members_of(node)
        roomy = len(members) <= min(_MOST_MEMBERS, _MOST_DOTS + 1 - dots)
        if node != top and not (len(members) and roomy and rings <= _MOST_RINGS_DEEP):
            continue
        deepest_first = members[np.argsort(-forest.level[members], kind="stable")]
        opened[node] = deepest_first[:_MOST_MEMBERS].tolist()
        dots += len(opened[node]) - 1
        waiting.appendleft((opened[node][0], rings + 1))
        waiting.extend((member, rings + 1) for member in opened[node][1:])
    return opened


def _lay_out(opened: dict[int, list[int]], node: int) -> _Layout:
    if node not in opened:
        return _Layout([node], [0j], [1.0])
    parts = sorted((_lay_out(opened, m) for m in opened[node]), key=lambda part: -part.radii[0])
    radii = np.array([part.radii[0] for part in parts])
    centres = _packed(radii.tolist())
    whole = _Layout([node], [0j], [float((np.abs(centres) + radii).max()) + _PADDING])
    for part, centre in zip(parts, centres, strict=True):
        turn = -centre / abs(centre) if centre else 1  # spreads the small members of a deep chain
        whole.nodes.extend(part.nodes)
        whole.places.extend(centre + at * turn * 1j for at in part.places)
        whole.radii.extend(part.radii)
    return whole


def _packed(radii: list[float]) -> list[complex]:
    """Centres around the origin for circles of descending radii: a ring for equal ones."""
    count = len(radii)
    if radii[0] == radii[-1]:
        ring = (radii[0] + _PADDING / 2) / math.sin(math.pi / count)
        return list((ring * 1j * np.exp(2j * np.pi * np.arange(count) / count)).tolist())
    sizes, centres = np.array(radii) + _PADDING / 2, np.zeros(count, np.complex128)
    for new in range(1, count):
        reach = sizes[:new] + sizes[new]
        spots = (centres[:new, None] + reach[:, None] * _TURNS).ravel()
        spots = spots[(np.abs(spots[:, None] - centres[:new]) >= reach - 1e-9).all(axis=1)]
        middle = np.average(centres[:new], weights=sizes[:new])
        centres[new] = spots[np.abs(spots - middle).argmin()]
    centre = 0j
    for step in range(2, 60):  # towards the farthest rim in shrinking steps, to the tightest ring
        away = centres - centre
        far = (np.abs(away) + sizes).argmax()
        centre += away[far] * (1 + sizes[far] / max(abs(away[far]), 1e-9)) / (2 * step)
    return list((centres - centre).tolist())


def _links(hierarchy: Hierarchy, dots: list[int]) -> list[tuple[int, int]]:
    """The pairs of dots with an edge between them."""
    forest, graph = hierarchy.forest, hierarchy.graph
    parent = forest.parent.copy()
    parent[dots] = -1
    dot_of = Forest(forest.vertex_count, parent, forest.level).holders(forest.depth)
    drawn = np.zeros(len(parent), np.bool_)
    drawn[dots] = True
    beneath = np.flatnonzero(drawn[dot_of[: graph.vertex_count]]).astype(np.int32)
    own, other = (dot_of[ends] for ends in edges_from(graph, beneath))
    kept = drawn[other] & (own < other)
    return sorted(set(zip(own[kept].tolist(), other[kept].tolist(), strict=True)))


def _shortened(name: str) -> str:
    """Long names, such as URLs, tend to differ at their ends."""
    name = " ".join(name.split())
    return name if len(name) <= _LABEL_LENGTH else f"{name[:6]}…{name[7 - _LABEL_LENGTH :]}"
