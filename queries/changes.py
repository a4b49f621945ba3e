"""Which groups a refresh found new, changed and gone."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..core.compiled import Int64s
from ..core.naming import group_ids
from ..store.difference import GONE, Difference
from ..store.former import ids_beneath, vertices_beneath

Group = dict[str, Any]


@dataclass(frozen=True)
class Changes:
    """What a refresh did. Each group has an `id`, a `level` and its original `members`.

    Attributes:
        name: The graph's name.
        level: The level at which it stands.
        new: The groups that were not there before.
        changed: The groups that took the place of a like one. Each also has the id that it `was`,
            the members that `joined` and `left`, and whether the old one is `kept`.
        gone: The groups that are no more, each with whether it is `kept` as a former group.
        unchanged: How many groups kept their node.
        vertices: How many vertices were `added` and `removed`, and the `total`.
        edges: The same for edges. One whose weight changed counts as both.
    """

    name: str
    level: int
    new: list[Group]
    changed: list[Group]
    gone: list[Group]
    unchanged: int
    vertices: dict[str, int]
    edges: dict[str, int]

    def to_dict(self) -> dict[str, Any]:
        """The same as plain values, as `isoclique refresh --json` prints them.

        Example:
            >>> db.load([(1, 2)], "pair").refresh([(1, 2), (2, 3)]).to_dict()["edges"]
            {'added': 1, 'removed': 0, 'total': 2}
        """
        return dict(vars(self))

    def __repr__(self) -> str:
        counts = (f"{len(getattr(self, kind)):,} {kind}" for kind in ("new", "changed", "gone"))
        return f"<Changes to the groups of {self.name!r}: {', '.join(counts)}>"


def list_changes(difference: Difference, retired: Int64s) -> Changes:
    stored, form = difference.snapshot, difference.form
    going, coming, graph = difference.going, difference.coming, form.base.graph
    # A clique without vertices is one that an interrupted command had begun to make or delete.
    old = going[(going >= len(stored.ids)) & (stored.forest.vertices_beneath[going] > 0)]
    new = coming[coming >= graph.vertex_count]
    old_members, new_members = (
        vertices_beneath(stored.forest, old),
        vertices_beneath(form.forest, new),
    )
    old_ids = group_ids(stored.ids, stored.forest.level[old], stored.forest.first_vertex[old])
    before = _groups(old_ids, stored.forest.level[old], ids_beneath(stored.ids, *old_members))
    after = _groups(
        form.clique_ids(new), form.forest.level[new], ids_beneath(form.base.ids, *new_members)
    )
    for group, is_kept in zip(before, np.isin(old, retired).tolist(), strict=True):
        group["kept"] = is_kept
    was = _predecessors(before, after)
    succeeded, kept_edges = set(was.values()), int((difference.wanted_edge != GONE).sum())
    kept_vertices = int((difference.wanted_node[: len(stored.ids)] != GONE).sum())
    return Changes(
        stored.record.name,
        form.forest.depth,
        new=[group for place, group in enumerate(after) if place not in was],
        changed=[_change(before[was[place]], after[place]) for place in sorted(was)],
        gone=[group for place, group in enumerate(before) if place not in succeeded],
        unchanged=form.forest.clique_count - len(new),
        vertices=_counts(len(stored.ids), kept_vertices, graph.vertex_count),
        edges=_counts(len(difference.wanted_edge), kept_edges, graph.edge_count),
    )


def _groups(ids: Any, levels: Any, members: list[list[Any]]) -> list[Group]:
    rows = zip(ids.to_pylist(), levels.tolist(), members, strict=True)
    return [dict(zip(("id", "level", "members"), row, strict=True)) for row in rows]


def _predecessors(before: list[Group], after: list[Group]) -> dict[int, int]:
    """For groups of `after`, the place in `before` of the one that each is most like.

    Two are alike if they have the same members, or if they have one level and share half of the
    smaller one's. Members are compared as text, since the type of all ids can change.
    """
    if not (before and after):
        return {}
    same = {frozenset(map(str, group["members"])): place for place, group in enumerate(before)}
    holder = {(g["level"], str(v)): place for place, g in enumerate(before) for v in g["members"]}
    candidates = []
    for place, group in enumerate(after):
        members = frozenset(map(str, group["members"]))
        shared = Counter(holder.get((group["level"], member)) for member in members)
        shared[same.get(members)] = len(members)
        for old, count in shared.items():
            if old is None:
                continue
            sizes = len(before[old]["members"]), len(members)
            if 2 * count >= min(sizes):
                candidates.append((-count / (sum(sizes) - count), place, old))
    was: dict[int, int] = {}
    taken = set()
    for _, place, old in sorted(candidates):
        if place not in was and old not in taken:
            was[place] = old
            taken.add(old)
    return was


def _change(old: Group, new: Group) -> Group:
    def only_in(one: Group, other: Group) -> list[Any]:
        others = set(map(str, other["members"]))
        return [member for member in one["members"] if str(member) not in others]

    moves = {"joined": only_in(new, old), "left": only_in(old, new)}
    return new | {"was": old["id"], **moves, "kept": old["kept"]}


def _counts(before: int, kept: int, after: int) -> dict[str, int]:
    return {"added": after - kept, "removed": before - kept, "total": after}
