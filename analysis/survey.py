"""One row of figures and answers for a hierarchy, and the picture of many such rows."""

from dataclasses import asdict, fields
from typing import Any

import pandas as pd
lazy import matplotlib.pyplot as plt
lazy from matplotlib.axes import Axes

from ..core.definition import Definition
from ..core.errors import InputError
from .conclusions import hierarchy_answers
from .conclusions.answers import NO, UNCLEAR, YES
from .statistics.evidence import Evidence, Gap
from .statistics.inference import Estimate
lazy from .report.plots import dress

SETTINGS = ("component", "mu", "a", "n", "m", *(field.name for field in fields(Definition)))
"""The columns that say what a row is about, besides `graph` and `seed`."""
_MARKERS = {YES: ("o", "#1a7f4b"), UNCLEAR: ("D", "#b7791f"), NO: ("X", "#667085")}


def survey_row(evidence: Evidence) -> dict[str, Any]:
    """JSON values, from the definition on."""
    hierarchy, first, fit = evidence.hierarchy, evidence.records[0], evidence.mu
    answers, shift = hierarchy_answers(evidence), evidence.size_shift(1, 1)
    sizes, gap = evidence.fits["size", 0].exponent, evidence.gap
    fitting = fit if fit and fit.fits else None
    return {
        **asdict(hierarchy.definition),
        **{key: first[key] for key in ("vertices", "edges", "cliques")},
        "larger": evidence.larger(0),
        "depth": hierarchy.depth,
        **{key: answer.word for key, answer in answers.items()},
        "nested_share": evidence.nesting_effect()["share"],
        "size_exponent": sizes,
        "degree_exponent": sizes - gap.value if sizes and gap else None,
        **_with_ends("gap", gap),
        **_with_ends("size_change", shift.change if shift and shift.is_finite else None),
        "fitted_mu": fitting and fitting.mu,
        "fitted_a": fitting and fitting.a,
        "reason": answers["hierarchy"].text,
    }


def _with_ends(name: str, found: Estimate | Gap | None) -> dict[str, float | None]:
    values = (found.value, found.low, found.high) if found else (None,) * 3
    return dict(zip((name, f"{name}_low", f"{name}_high"), values, strict=True))


def varying_settings(table: pd.DataFrame) -> list[str]:
    """The `SETTINGS` that tell a survey's rows apart. A model's mu always does."""
    return [name for name in SETTINGS if table[name].nunique() > (name != "mu")]


def row_labels(table: pd.DataFrame) -> list[str]:
    """Rows that differ only in their seed get one label."""
    varying = varying_settings(table)
    rows: Any = table[["graph", *varying]].astype(object).where(table.notna(), None)
    return [
        ", ".join(filter(None, [name, *map(_setting, varying, values, strict=True)]))
        for name, *values in rows.to_numpy()
    ]


def _setting(name: str, value: Any) -> str:
    if value is None or value is False or value == "whole":
        return ""
    if value is True or isinstance(value, str):
        return name.replace("_", " ") if value is True else f"{value} {name}"
    return f"{name} = {value:,.10g}"


def plot_survey(table: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Draw how much each graph of a survey nests, and whether that is self-similar.

    Each line is a graph and definition, with a mark for each seed. A hollow mark is nesting that
    was not shown to be beyond chance.

    Args:
        table: What `survey` gave, or some of its rows.
        ax: Where to draw. By default on a new figure.

    Example:
        >>> ax = ic.plot_survey(ic.survey(mu=[0.3, 0.6], n=500, rewirings=2))
        >>> [label.get_text() for label in ax.get_yticklabels()]
        ['model, mu = 0.3', 'model, mu = 0.6']
    """
    if missing := {"graph", "nested", "hierarchy", "nested_share", *SETTINGS}.difference(table):
        raise InputError(f"The table has no column {min(missing)!r}. Give a result of survey.")
    labels = row_labels(table)
    lines = {label: line for line, label in enumerate(dict.fromkeys(labels))}
    if ax is None:
        ax = plt.subplots(figsize=figure_inches(table), layout="constrained")[1]
    rows = table.assign(line=[lines[label] for label in labels]).fillna({"nested_share": 0})
    for answer, (marker, colour) in _MARKERS.items():
        if len(own := rows[rows["hierarchy"] == answer]):
            faces = [colour if nested == YES else "none" for nested in own["nested"]]
            look: dict[str, Any] = {"marker": marker, "edgecolors": colour, "clip_on": False}
            ax.scatter(100 * own["nested_share"], own["line"], facecolors=faces, **look)
            ax.scatter([], [], facecolors=colour, label=answer, **look)
    ax.set_yticks(range(len(lines)), list(lines), parse_math=False)
    ax.set(xlim=(0, None), ylim=(len(lines) - 0.5, -0.5))
    ax.set_xlabel("% of level 0's groups that lie within another")
    dress(ax)
    title = "Self-similar" + " (hollow: not shown to nest)" * bool((rows["nested"] != YES).any())
    look = {"ncols": 3, "frameon": False, "handletextpad": 0, "alignment": "left"}
    ax.legend(title=title, loc="lower left", bbox_to_anchor=(0, 1), **look)
    return ax


def figure_inches(table: pd.DataFrame) -> tuple[float, float]:
    return 6.0, 1.2 + 0.26 * len(set(row_labels(table)))
