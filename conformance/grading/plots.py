"""The summary's two kinds of plot, as SVG. Importing matplotlib would outlast a small class."""

from collections import Counter
from collections.abc import Sequence

from conformance.grading.score import figure
from conformance.render.as_html import escape

COLOUR = "#3b6ea8"
BINS = 10


def histogram(title: str, marks: Sequence[float], most: float) -> str:
    """Count the students in each tenth of the marks. Full marks have a bar of their own."""
    counts = Counter(int(BINS * one / most + 1e-9) if most else BINS for one in marks)
    tallest, parts = max(counts.values()), [_text(10, 14, title, "start", 'font-weight="600"')]
    for place, count in sorted(counts.items()):
        left, height = 10 + 28 * place, 90 * count / tallest
        parts += [
            _bar(left + 1, 130 - height, 26, height),
            _text(left + 14, 126 - height, str(count)),
        ]
    parts.append('<path d="M10 130.5H318" stroke="#5d6570"/>')
    parts += [_text(10, 146, "0"), _text(150, 146, figure(most / 2)), _text(304, 146, figure(most))]
    parts.append(_text(164, 162, "marks", more='fill="#5d6570"'))
    return _svg(336, 172, f"Students by marks: {title}", parts)


def bars(counts: Sequence[tuple[str, int]]) -> str:
    """Draw a bar for each label, the longest first."""
    parts = []
    for row, (label, count) in enumerate(counts):
        top, width = 22 * row, 260 * count / counts[0][1]
        parts += [
            _text(312, top + 14, label if len(label) < 46 else f"{label[:44]}…", "end"),
            _bar(320, top + 2, width, 16),
            _text(326 + width, top + 14, str(count), "start"),
        ]
    size = 'style="width: 39rem; max-width: 100%; font-size: 12px"'
    return _svg(624, 22 * len(counts), "Students by mistake", parts, size)


def _svg(width: int, height: int, label: str, parts: list[str], more: str = "") -> str:
    return f'<svg viewBox="0 0 {width} {height}" role="img" aria-label="{escape(label)}" {more}>{"".join(parts)}</svg>'


def _bar(x: float, y: float, width: float, height: float) -> str:
    return (
        f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}" fill="{COLOUR}"/>'
    )


def _text(x: float, y: float, text: str, anchor: str = "middle", more: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" {more}>{escape(text)}</text>'
