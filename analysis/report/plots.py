"""Figures drawn by matplotlib, for notebooks and for SVG and PDF files."""

import warnings
from pathlib import Path

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure as Canvas
from matplotlib.patches import Circle, Patch

from ...loader.write import whole_file
from .marks import GRID, INK, MUTED, Chart, Drawing, Figure, tint

# No date, so that a second run writes the same bytes.
FORMATS = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}


def save(figure: Figure, folder: Path) -> None:
    settings = {"svg.hashsalt": "isoclique", "svg.fonttype": "none", "pdf.fonttype": 42}
    with mpl.rc_context(settings), warnings.catch_warnings():  # type: ignore[arg-type]
        # A name in a script that the font lacks is still right in the SVG and on the page.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        canvas = Canvas(figsize=(6.4, 4.4))
        chart = isinstance(figure, Chart)
        draw(figure, canvas.add_axes((0.13, 0.12, 0.84, 0.8) if chart else (0, 0.02, 1, 0.9)))
        for suffix, metadata in FORMATS.items():
            with whole_file(folder / f"{figure.name}.{suffix}") as draft:
                canvas.savefig(draft, format=suffix, metadata=metadata)


def draw(figure: Figure, ax: Axes) -> Axes:
    ax.set_title(figure.title, color=INK, fontweight="bold", fontsize=11)
    if isinstance(figure, Chart):
        _chart(figure, ax)
    else:
        _drawing(figure, ax)
    return ax


def _chart(chart: Chart, ax: Axes) -> None:
    for style, x, y, colour, label, top in chart.series:
        if style == "band":
            ax.fill_between(x, y, top, color=colour, alpha=0.14, linewidth=0, label=label)
        elif style == "bars":
            ax.vlines(x, y, top, color=colour, alpha=0.5)
        else:
            code = {"dots": "o", "line": "-", "dashes": "--"}[style]
            ax.plot(x, y, code, color=colour, label=label, ms=5, mew=0, lw=1.3, alpha=0.88)
    for name, axis, own in ("x", chart.x, ax.xaxis), ("y", chart.y, ax.yaxis):
        ax.set(**{f"{name}scale": "log" if axis.log else "linear", f"{name}label": axis.label})
        own.set_ticks(axis.ticks, axis.texts())
        ax.set(**{f"{name}lim": (axis.low, axis.high)})
    ax.minorticks_off()
    ax.tick_params(colors=MUTED, labelsize=9)
    ax.grid(color=GRID)
    ax.set_axisbelow(True)
    ax.spines[["top", "right"]].set_visible(False)
    ax.spines[["left", "bottom"]].set_color(MUTED)
    ax.legend(loc="upper right", fontsize=8.5, edgecolor=GRID)


def _drawing(drawing: Drawing, ax: Axes) -> None:
    for x, y, radius, colour, filled, _, label in drawing.discs:
        if filled:
            radius = min(radius, 0.03)
            ax.add_artist(Circle((x, y), radius, color=colour, linewidth=0, zorder=3))
        else:
            ax.add_artist(Circle((x, y), radius, facecolor=tint(colour), edgecolor=colour))
        if label:
            printable = "".join(letter if letter.isprintable() else "?" for letter in label)
            ax.text(
                x, y - radius - 0.02, printable,
                ha="center", va="top", size=7, parse_math=False, usetex=False,
            )  # fmt: skip
    segments = [((a, b), (c, d)) for a, b, c, d in drawing.links]
    ax.add_collection(LineCollection(segments, colors=INK, alpha=0.35, linewidths=0.6))
    keys = [Patch(color=colour, label=label) for label, colour in drawing.legend.items()]
    ax.legend(handles=keys, loc="upper right", fontsize=8.5, frameon=False)
    ax.set(xlim=(-1.3, 1.8), ylim=(-1.03, 1.03), aspect="equal")
    ax.set_axis_off()
