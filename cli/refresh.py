"""The command that brings a stored graph up to date."""

from typing import Any

import isoclique as ic

from .options import Force, Json, Name, database, with_groups
from .output import print_json, print_note, print_table, printable
from .selecting import bound
from .source import File, Source

_GROUPS_SHOWN = 20
_MEMBERS_SHOWN = 8


@with_groups
def refresh(
    name: Name, file: File = None, *, force: Force = False, as_json: Json = False, source: Source
) -> None:
    """Bring a stored graph up to date with its selection, or with a new FILE.

    Example: isoclique refresh web today.txt.gz
    """
    stored = database()[name]
    if source.is_selection:
        changes = stored.refresh(source.open(file), force=force)
    else:
        changes = stored.refresh(
            file, parameters=bound(source.param), force=force, **source.given()
        )
    if as_json:
        print_json(changes.to_dict())
    else:
        _show(changes)


def _show(changes: ic.Changes) -> None:
    print(printable(f"{changes.name} stands at level {changes.level}."))
    for what, counts in ("Vertices", changes.vertices), ("Edges", changes.edges):
        print("{}: {total:,}, with {added:,} added and {removed:,} removed".format(what, **counts))
    kinds = {"new": changes.new, "changed": changes.changed, "gone": changes.gone}
    tally = ", ".join(f"{len(groups):,} {kind}" for kind, groups in kinds.items())
    print(f"Groups: {tally}, {changes.unchanged:,} unchanged")
    print_table(_row(kind, group) for kind, all_ in kinds.items() for group in all_[:_GROUPS_SHOWN])
    if any(len(groups) > _GROUPS_SHOWN for groups in kinds.values()):
        print_note(f"These are the first {_GROUPS_SHOWN} of each kind. --json lists all.")
    if kept := sum(group["kept"] for group in changes.changed + changes.gone):
        print(f"Kept as FormerClique nodes, with what you had added: {kept:,}")


def _row(kind: str, group: dict[str, Any]) -> dict[str, Any]:
    notes = [f"was {group['was']}"] if group.get("was", group["id"]) != group["id"] else []
    notes += [f"{key}: {_some(group[key])}" for key in ("joined", "left") if group.get(key)]
    return {
        "change": kind,
        "group": group["id"],
        "vertices": len(group["members"]),
        "members": _some(group["members"]),
        "note": "; ".join(notes + ["kept as a former group"] * group.get("kept", False)),
    }


def _some(members: list[Any]) -> str:
    more = len(members) - _MEMBERS_SHOWN
    return ", ".join(map(str, members[:_MEMBERS_SHOWN])) + f" and {more:,} more" * (more > 0)
