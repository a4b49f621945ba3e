"""Judge stored stars, and look for one that was passed over, straight from the definition."""

import numpy as np

from ...core.compiled import Flags, Int32s, kernel
from .rows import (
    NOT_MAXIMAL,
    SOUND,
    TOO_SMALL,
    WRONG_SHAPE,
    Choice,
    Rows,
    Rule,
    links_into,
    neighbours,
)


@kernel
def judge(rows: Rows, rule: Rule, choice: Choice, low: int) -> Int32s:
    """A verdict for each chosen group from `low` on. Also fills in their `outgoing`."""
    tree, verdicts = choice.tree, np.full(choice.high - low, SOUND, np.int32)
    for star in range(low, choice.high):
        group = tree.members[tree.offsets[star] : tree.offsets[star + 1]]
        links, leaves = links_into(rows, group, group), 0
        choice.outgoing[star] = 0
        for place, member in enumerate(group):
            choice.outgoing[star] += rows.degrees[member] - links[place]
            leaves += rows.degrees[member] == 1
        if links.max() < len(group) - 1 or leaves < len(group) - 1:
            verdicts[star - low] = WRONG_SHAPE
        elif len(_star_of(rows, group[links.argmax()])) > len(group):
            verdicts[star - low] = NOT_MAXIMAL
        elif len(group) < max(rule.min_size, 3):
            verdicts[star - low] = TOO_SMALL
    return verdicts


@kernel
def passed_over(rows: Rows, rule: Rule, choice: Choice, suspects: Int32s, stop: Flags) -> Int32s:
    """Stars never overlap, so every centre must have been chosen."""
    for centre in suspects:
        star = _star_of(rows, centre)
        if len(star) >= max(rule.min_size, 3) and not 0 <= choice.tree.parent[centre] < choice.high:
            return star
    return suspects[:0]


@kernel
def _star_of(rows: Rows, centre: int) -> Int32s:
    leaves = [other for other in neighbours(rows, centre) if rows.degrees[other] == 1]
    leaves.append(np.int32(centre))
    return np.array(leaves)
