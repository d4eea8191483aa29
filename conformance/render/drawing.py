"""Draws a record's picture as inline SVG."""

from collections.abc import Iterator
from itertools import groupby

from conformance.record import Panel, Picture
from conformance.render.as_html import escape
from conformance.render.document import Drawing

# Okabe and Ito's colours, which most colour-blind readers can tell apart, and three more.
COLOURS = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442"]
COLOURS += ["#6a3d9a", "#8c564b", "#17becf"]
GREY, INK = "#9aa0a6", "#1c2128"
SIDE, LEFT, TOP, BOTTOM = 280, 58, 22, 20


def drawing(picture: Picture, deviates: bool) -> Drawing:
    """Return both panels. If the candidate deviates, its own shows where the other differs."""
    candidate, reference = picture.candidate, picture.reference
    panels = _svg(candidate, reference if deviates else None) + _svg(reference, None)
    return Drawing(f"<figure>{panels}<figcaption>{escape(picture.caption)}</figcaption></figure>")


def _svg(panel: Panel, other: Panel | None) -> str:
    left, right, bottom, top = panel.bounds
    points = [_place(panel, x, y) for x, y in zip(panel.x, panel.y, strict=False)]
    shapes = [
        *_regions(panel),
        _differences(panel, other) if other else "",
        _curve(other, f'stroke="{GREY}" stroke-dasharray="5 4"') if other else "",
        _curve(panel, f'stroke="{COLOURS[5]}"'),
        *(
            f'<circle cx="{x}" cy="{y}" r="3.6" fill="{_colour(group)}" stroke="#fff"/>'
            for (x, y), group in zip(points, panel.groups, strict=False)
        ),
        *(
            f'<circle class="marks" cx="{x}" cy="{y}" r="7" fill="none" stroke="{INK}" stroke-width="1.6"/>'
            for i, (x, y) in enumerate(points)
            if i in panel.marked
        ),
    ]
    title = escape(panel.title)
    return (
        f'<svg role="img" aria-label="{title}" '
        f'viewBox="{-LEFT} {-TOP} {LEFT + SIDE + 1} {TOP + SIDE + BOTTOM}">'
        f'<text y="-7" font-weight="600" font-size="14">{title}</text>{"".join(shapes)}'
        f'<rect width="{SIDE}" height="{SIDE}" fill="none" stroke="{GREY}"/>'
        f'<g fill="#5d6570"><text y="{SIDE + 15}">{left:.3g}</text><g text-anchor="end">'
        f'<text x="{SIDE}" y="{SIDE + 15}">{right:.3g}</text>'
        f'<text x="-4" y="{SIDE}">{bottom:.3g}</text><text x="-4" y="10">{top:.3g}</text>'
        "</g></g></svg>"
    )


def _place(panel: Panel, x: float, y: float) -> tuple[float, float]:
    left, right, bottom, top = panel.bounds
    across, down = (x - left) / (right - left or 1), (top - y) / (top - bottom or 1)
    return round(SIDE * across, 1), round(SIDE * down, 1)


def _colour(group: int) -> str:
    return GREY if group < 0 else COLOURS[group % len(COLOURS)]


def _regions(panel: Panel) -> Iterator[str]:
    """Yield one shape per colour, made of each row's runs of cells."""
    runs: dict[str, list[str]] = {}
    for down, row in enumerate(reversed(panel.regions)):
        start = 0
        for digit, cells in groupby(row):
            length = len(list(cells))
            runs.setdefault(digit, []).append(f"M{start} {down}h{length}v1h{-length}z")
            start += length
    for digit, path in runs.items():
        colour = _colour(int(digit) if digit.isdecimal() else -1)
        scale = f'transform="scale({SIDE / len(panel.regions):.4f})"'
        yield f'<path d="{"".join(path)}" {scale} fill="{colour}" opacity=".25"/>'


def _differences(panel: Panel, other: Panel) -> str:
    cell = SIDE / (len(panel.regions) or 1)
    places = [
        (round((across + 0.5) * cell, 1), round(SIDE - (up + 0.5) * cell, 1))
        for up, rows in enumerate(zip(panel.regions, other.regions, strict=False))
        for across, (own, theirs) in enumerate(zip(*rows, strict=False))
        if own != theirs
    ]
    crosses = "".join(f"M{x} {y}m-2 -2l4 4m0 -4l-4 4" for x, y in places)
    return f'<path class="marks" d="{crosses}" stroke="{INK}" stroke-width=".7"/>' if places else ""


def _curve(panel: Panel, stroke: str) -> str:
    if len(panel.curve) < 2:
        return ""
    step = SIDE / (len(panel.curve) - 1)
    points = " ".join(f"{i * step:.1f},{_place(panel, 0, y)[1]}" for i, y in enumerate(panel.curve))
    return f'<polyline points="{points}" fill="none" stroke-width="2" {stroke}/>'
