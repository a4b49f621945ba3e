"""Figures as light inline SVG for the page. Importing matplotlib would take longer than a run."""

from html import escape

import numpy as np
from numpy.typing import ArrayLike

from ...core.compiled import Floats
from .marks import GRID, INK, MUTED, Axis, Chart, Drawing, Figure, Series, tint

_WIDTH, _HEIGHT = 520, 360
_LEFT, _RIGHT, _TOP, _BOTTOM = 68, 500, 8, 314
_RADIUS = 290


def figure_html(figure: Figure) -> str:
    if isinstance(figure, Chart):
        body, box = _chart(figure), f"0 0 {_WIDTH} {_HEIGHT}"
        keys = [(one.style, one.colour, one.label) for one in figure.series if one.label]
    else:
        body, box = _drawing(figure), "-380 -300 760 600"
        keys = [("dots", colour, label) for label, colour in figure.legend.items()]
    legend = "".join(
        f'<li><i class="{style}" style="color:{colour}"></i>{escape(label)}</li>'
        for style, colour, label in keys
    )
    return (
        f'<figure id="figure-{figure.name}"><h3>{escape(figure.title)}</h3>'
        f'<svg viewBox="{box}" role="img" aria-label="{escape(figure.title)}">{body}</svg>'
        f'<ul class="legend">{legend}</ul>'
        f"<figcaption>{escape(figure.caption)}</figcaption></figure>"
    )


def _chart(chart: Chart) -> str:
    grid, texts = [], []
    for tick, x in zip(chart.x.texts(), _across(chart, chart.x.ticks), strict=True):
        grid.append(f"M{x:.1f} {_TOP}V{_BOTTOM}")
        texts.append(f'<text x="{x:.1f}" y="{_BOTTOM + 18}">{tick}</text>')
    for tick, y in zip(chart.y.texts(), _down(chart, chart.y.ticks), strict=True):
        grid.append(f"M{_LEFT} {y:.1f}H{_RIGHT}")
        texts.append(f'<text x="{_LEFT - 7}" y="{y + 4:.1f}" text-anchor="end">{tick}</text>')
    frame = f'x="{_LEFT}" y="{_TOP}" width="{_RIGHT - _LEFT}" height="{_BOTTOM - _TOP}"'
    marks = "".join(_marks(chart, series) for series in chart.series if len(series.x))
    return (
        f'<path d="{"".join(grid)}" stroke="{GRID}"/>'
        f'<path d="M{_LEFT} {_TOP}V{_BOTTOM}H{_RIGHT}" fill="none" stroke="{MUTED}"/>'
        f'<g fill="{MUTED}" font-size="12" text-anchor="middle">{"".join(texts)}</g>'
        f'<g fill="{INK}" font-size="13" text-anchor="middle">'
        f'<text x="{(_LEFT + _RIGHT) // 2}" y="{_HEIGHT - 6}">{escape(chart.x.label)}</text>'
        f'<text transform="translate(11 {_BOTTOM // 2}) rotate(-90)">{escape(chart.y.label)}</text>'
        f'</g><clipPath id="clip-{chart.name}"><rect {frame}/></clipPath>'
        f'<g clip-path="url(#clip-{chart.name})" stroke-linejoin="round">{marks}</g>'
    )


def _marks(chart: Chart, series: Series) -> str:
    across = _across(chart, series.x)

    def points(values: Floats) -> list[str]:
        return [f"{x:.1f} {y:.1f}" for x, y in zip(across, _down(chart, values), strict=False)]

    own, top, colour = points(series.y), points(series.top), series.colour
    if series.style == "band":
        return f'<path d="M{"L".join(own + top[::-1])}Z" fill="{colour}" opacity=".14"/>'
    if series.style == "dots":
        path = "".join(f"M{point}h0" for point in own)
        look = 'stroke-width="7" stroke-linecap="round" opacity=".85"'
    elif series.style == "bars":
        path = "".join(f"M{low}L{high}" for low, high in zip(own, top, strict=True))
        look = 'stroke-width="2" opacity=".5"'
    else:
        path = f"M{'L'.join(own)}"
        look = 'stroke-width="1.7"' + ' stroke-dasharray="6 4"' * (series.style == "dashes")
    return f'<path d="{path}" fill="none" stroke="{colour}" {look}/>'


def _across(chart: Chart, values: ArrayLike) -> Floats:
    return _LEFT + (_RIGHT - _LEFT) * _share(chart.x, values)


def _down(chart: Chart, values: ArrayLike) -> Floats:
    return _BOTTOM - (_BOTTOM - _TOP) * _share(chart.y, values)


def _share(axis: Axis, values: ArrayLike) -> Floats:
    scaled = np.concatenate(([axis.low, axis.high], values))
    if axis.log:
        scaled = np.log(scaled)
    return np.asarray((scaled[2:] - scaled[0]) / (scaled[1] - scaled[0]))


def _drawing(drawing: Drawing) -> str:
    rings: list[str] = []
    dots: list[str] = []
    labels = []
    for disc in drawing.discs:
        x, y, radius = disc.x * _RADIUS, -disc.y * _RADIUS, disc.radius * _RADIUS
        look = f'fill="{disc.colour}"'
        if not disc.filled:
            look = f'fill="{tint(disc.colour)}" stroke="{disc.colour}"'
        radius = min(radius, 9) if disc.filled else radius
        (dots if disc.filled else rings).append(
            f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius:.1f}" {look}>'
            f"<title>{escape(disc.title)}</title></circle>"
        )
        if disc.label:
            labels.append(
                f'<text x="{x:.1f}" y="{y + radius + 14:.1f}">{escape(disc.label)}</text>'
            )
    links = "".join(
        f"M{a * _RADIUS:.1f} {-b * _RADIUS:.1f}L{c * _RADIUS:.1f} {-d * _RADIUS:.1f}"
        for a, b, c, d in drawing.links
    )
    return (
        f'<g stroke-width="1.5">{"".join(rings)}</g>'
        f'<path d="{links}" stroke="{INK}" opacity=".35" pointer-events="none"/>{"".join(dots)}'
        f'<g class="names" fill="{INK}" font-size="12" text-anchor="middle">{"".join(labels)}</g>'
    )
