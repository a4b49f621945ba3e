"""Which two columns of a table hold the ends of its edges."""

import re
from collections.abc import Sequence

from ...core.errors import InputError
from .content import shown

# In order of preference: Gephi's Source and Target stand beside its times, Start and End.
_CERTAIN = [
    ("source", "target|destination|dest|sink"),
    ("src", "dst|dest|tgt|trg|target"),
    ("from", "to"),
]
# These are as likely to be ids, so they make a header only if they do not recur.
_LIKELY = [
    ("start", "end"),
    ("origin", "destination|dest"),
    ("sender", "receiver|recipient"),
    ("citing", "cited"),
    ("follower", "followee|followed"),
    ("subject", "object"),
    ("parent", "child"),
    ("head", "tail"),
    ("ego", "alter"),
]
_AFFIX = re.compile(r"^(?:node|vertex|id)+|(?:node|vertex|id|name|label)+$")
_FIRST_OF_TWO = re.compile(r"([a-z]{2,}|v)1|(node|vertex|id|user|gene|protein|interactor)a")
_NO_END = re.compile(r"(|unnamed\d+|indexlevel\d+|(edge|row)?(id|index)|weight|type)")


def known_pair(names: Sequence[str], *, certain: bool = False) -> tuple[int, int] | None:
    """The places of a well-known pair of names, in any case and with any punctuation."""
    plain = [_plain(name) for name in names]
    stems = [_AFFIX.sub("", name) for name in plain]
    for source, targets in _CERTAIN if certain else _CERTAIN + _LIKELY:
        for words in (plain, stems):
            if source in words:
                for target in targets.split("|"):
                    if target in words:
                        return words.index(source), words.index(target)
    places = {} if certain else {name: place for place, name in enumerate(plain)}
    for name, place in places.items():
        if _FIRST_OF_TWO.fullmatch(name) and (twin := name[:-1] + chr(ord(name[-1]) + 1)) in places:
            return place, places[twin]
    return None


def choose(
    names: Sequence[str], wanted: Sequence[str | int] | None, input_name: str
) -> tuple[int, int]:
    """The places, from 0, of the wanted columns, or else of the likeliest two."""
    if wanted is not None:
        source, target = (_place(names, column, input_name) for column in wanted)
        if source == target:
            raise InputError("Source and target are the same column. Give two with --columns.")
        return source, target
    if len(names) < 2:
        raise InputError(f"{input_name} has fewer than two columns. Give a source and a target.")
    plain = [_plain(name) for name in names]
    others = [place for place, name in enumerate(plain) if not _NO_END.fullmatch(name)]
    if "u" in plain and "v" in plain:
        others = [plain.index("u"), plain.index("v")]
    return known_pair(names) or ((others[0], others[1]) if len(others) > 1 else (0, 1))


def checked(wanted: Sequence[str | int] | None) -> list[str | int] | None:
    columns = wanted.split(",") if isinstance(wanted, str) else wanted
    if columns is not None and len(columns) != 2:
        raise InputError("--columns takes two names or positions. Give them as SOURCE,TARGET.")
    return None if columns is None else list(columns)


def is_position(column: str | int) -> bool:
    return not isinstance(column, str) or bool(re.fullmatch(r"\s*[0-9]{1,9}\s*", column))


def _place(names: Sequence[str], column: str | int, input_name: str) -> int:
    if isinstance(column, str):
        for spelling in (str, lambda name: name.strip().casefold()):
            if spelling(column) in (spelled := [spelling(name) for name in names]):
                return spelled.index(spelling(column))
    if is_position(column) and 1 <= int(column) <= len(names):
        return int(column) - 1
    listed = "".join(f"{shown(name)}, " for name in names[:12] if name)
    raise InputError(
        f"{input_name} has no column {shown(str(column))}. "
        f"Choose --columns from {listed}{'or ' * bool(listed)}the positions 1 to {len(names)}."
    )


def _plain(name: str) -> str:
    # neo4j-admin's headers carry an id space: ":START_ID(Person)".
    return re.sub(r"\([^()]*\)$|[\W_]+", "", name[:200].casefold())
