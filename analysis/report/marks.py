"""Figures as plain data, so that the page and matplotlib draw the same thing."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np

from ...core.compiled import Floats

Style = Literal["dots", "line", "dashes", "band", "bars"]

INK, MUTED, GRID, ACCENT = "#1c2330", "#667085", "#e7eaf0", "#d9662b"
# Ordered like the levels, and apart in lightness as well as in hue.
_LEVEL_COLOURS = (
    "#24408e", "#1f8fbf", "#2aa876", "#a3b520", "#eda420", "#e2612f", "#c23070", "#7d3fa6",
)  # fmt: skip


def level_colour(level: int) -> str:
    return _LEVEL_COLOURS[min(level, len(_LEVEL_COLOURS) - 1)]


def tint(colour: str) -> str:
    """A pale, opaque fill. Translucent ones turn to mud where rings nest deeply."""
    return "#" + "".join(
        f"{round(255 - (255 - part) * 0.11):02x}" for part in bytes.fromhex(colour[1:])
    )


class Series(NamedTuple):
    """A "band" fills from `y` to `top`, and "bars" join them. No label keeps it off the legend."""

    style: Style
    x: Floats
    y: Floats
    colour: str
    label: str = ""
    top: Floats = np.empty(0)


class Axis(NamedTuple):
    label: str
    low: float
    high: float
    log: bool
    ticks: list[float]
    zero: float | None = None
    """Where a log axis shows counts of 0."""

    def texts(self) -> list[str]:
        return [_tick_text(0 if tick == self.zero else tick) for tick in self.ticks]


@dataclass(frozen=True)
class Chart:
    name: str
    title: str
    caption: str
    x: Axis
    y: Axis
    series: list[Series]


class Disc(NamedTuple):
    x: float
    y: float
    radius: float
    colour: str
    filled: bool
    title: str
    label: str = ""


@dataclass(frozen=True)
class Drawing:
    """Discs and straight links inside the unit circle."""

    name: str
    title: str
    caption: str
    discs: list[Disc]
    links: list[tuple[float, float, float, float]]
    legend: dict[str, str] = field(default_factory=dict)
    """Colours by their meaning."""


Figure = Chart | Drawing


def log_axis(label: str, values: Floats) -> Axis:
    least, most = float(values.min()), float(values.max())
    most = max(most, 4 * least)
    margin = (most / least) ** 0.05
    low, high = least / margin, most * margin
    decades = range(int(np.floor(np.log10(low))), int(np.log10(high)) + 1)
    steps = (1,) if high > 300 * low else (1, 2, 5) if high > 12 * low else (1, 2, 3, 4, 6, 8)
    ticks = [step * 10.0**decade for decade in decades for step in steps]
    return Axis(label, low, high, True, [tick for tick in ticks if low <= tick <= high])


def linear_axis(label: str, values: Floats, finest: float = 1) -> Axis:
    least, most = float(values.min()), float(values.max())
    margin = max(0.05 * (most - least), finest / 2)
    low, high = least - margin, most + margin
    steps = (finest * step * 10**power for power in range(12) for step in (1, 2, 5))
    step = next(step for step in steps if (high - low) / step <= 9)
    ticks = np.arange(np.ceil(low / step), high / step) * step + 0.0  # adding 0 turns -0 into 0
    return Axis(label, low, high, False, ticks.tolist())


def _tick_text(value: float) -> str:
    if value >= 10**6:
        return f"{value / 10**6:,g}M"
    return f"{value:,.6f}".rstrip("0").rstrip(".")
