"""A ranking in a terminal: a line of figures for each group, and its lists beneath."""

import shutil
import textwrap
from collections import Counter
from collections.abc import Iterator
from typing import Any

import isoclique as ic

from .output import cell, printable

_HEADINGS = {
    "rank": "rank",
    "score": "score",
    "size": "size",
    "missing": "missing",
    "density": "density",
    "outgoing_per_member": "out/member",
    "weight_inside": "weight in",
    "weight_leaving": "weight out",
    "hosts": "hosts",
}
_DECIMALS = {"score": 1, "density": 2, "outgoing_per_member": 1}
_INDENT = " " * 6
_WIDTH_IN_A_PIPE = 100
_LINES_OF_MEMBERS = 3
_BETWEEN = " | "

_Group = dict[str, Any]


def print_ranking(ranking: ic.Ranking, limit: int) -> None:
    width = shutil.get_terminal_size((_WIDTH_IN_A_PIPE, 0)).columns
    count = "1 group" if len(ranking) == 1 else f"{len(ranking):,} groups"
    title = f"{count}, from {ranking.found:,} isolated {ranking.definition}."
    print(textwrap.fill(title, width))
    if groups := ranking.records(limit):
        print("A score of s means a chance of 1 in 10^s, given the members' degrees.")
        _print_groups(groups, width)
    elif not ranking:
        print("A smaller --min-size, or a larger --c or --missing, may find some.")


def _print_groups(groups: list[_Group], width: int) -> None:
    keys = [key for key in _HEADINGS if key in groups[0]]
    rows = [[_HEADINGS[key] for key in keys]]
    rows += [[_figure(key, group[key]) for key in keys] for group in groups]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    heading, *figures = ("  ".join(map(str.rjust, row, widths, strict=True)) for row in rows)
    print(f"\n{heading}  group")
    for line, group in zip(figures, groups, strict=True):
        print(f"{line}  {_shortened(cell(group['group']), width - len(line) - 2)}")
        print(*_list_lines(group, width), sep="\n", end="\n\n")


def _figure(key: str, value: float) -> str:
    return f"{value:,.{_DECIMALS[key]}f}" if key in _DECIMALS else cell(value)


def _list_lines(group: _Group, width: int) -> Iterator[str]:
    members = list(map(str, group["names" if "names" in group else "members"]))
    lists = [("members", members, len(members), _LINES_OF_MEMBERS)]
    lists.append(("tied to", list(map(_tie, group["ties"])) or ["nobody"], group["neighbours"], 2))
    for name, values in group.get("attributes", {}).items():
        counts = Counter("(none)" if value is None else str(value) for value in values)
        items = [value if n == 1 else f"{value} ({n})" for value, n in counts.most_common()]
        lists.append((printable(name), items, len(items), 1))
    margin = max(len(title) for title, *_ in lists) + 2
    for title, items, total, most_lines in lists:
        lines = _packed(items, total, width - len(_INDENT) - margin, most_lines)
        for place, line in enumerate(lines):
            yield _INDENT + ("" if place else title).ljust(margin) + line


def _tie(tie: dict[str, Any]) -> str:
    weight = f", weight {cell(tie['weight'])}" if "weight" in tie else ""
    links = "1 link" if tie["links"] == 1 else f"{tie['links']:,} links"
    return f"{tie.get('name', tie['id'])} ({links}{weight})"


def _packed(items: list[str], total: int, width: int, most_lines: int) -> list[str]:
    """The first of `total` items on at most so many lines, and then the number of the rest."""
    room_for_rest = len(f"{_BETWEEN}and {total:,} more")
    lines: list[list[str]] = [[]]
    for place, text in enumerate(items, 1):
        item = _shortened(printable(text), width - room_for_rest)
        is_last_line = len(lines) == most_lines
        room = width - (room_for_rest if is_last_line and place < total else 0)
        if not lines[-1] or len(_BETWEEN.join([*lines[-1], item])) <= room:
            lines[-1].append(item)
        elif is_last_line:
            break
        else:
            lines.append([item])
    if (rest := total - sum(map(len, lines))) > 0:
        lines[-1].append(f"and {rest:,} more")
    return list(map(_BETWEEN.join, lines))


def _shortened(text: str, width: int) -> str:
    """Cut in the middle, since URLs differ at their ends."""
    half = max(width - 3, 12) // 2
    return text if len(text) <= max(width, 2 * half + 3) else f"{text[:half]}...{text[-half:]}"
