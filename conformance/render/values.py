"""Numbers, arrays and agreements as short text."""

from collections.abc import Sequence
from typing import Any

from conformance.record import PAIRS, Agreement, Measure, RequirementResult
from conformance.render.document import Cell, Marked, Table, Tone

AXIS_NAMES = {"n": "rows", "d": "features", "q": "queries", "c": "classes", "?": "any"}
TONES: dict[str, Tone] = {
    "conforms": "good",
    "pass": "good",
    "deviates": "bad",
    "fail": "bad",
    "crash": "bad",
    "timeout": "bad",
    "error": "unsure",
    "inconclusive": "unsure",
    "blocked": "quiet",
    "not-applicable": "quiet",
}


def marked(word: str) -> Marked:
    """Return a verdict or status in its colour."""
    return Marked(word, TONES[word])


def shown(value: Any, most: int, digits: int = 6) -> str:
    """Return a value with at most this many entries per axis, and a matrix's rows on lines.

    >>> shown([0.5, 1 / 3, 2.0, 7], most=3)
    '[0.5, 0.333333, 2, … 1 more]'
    """
    if isinstance(value, float):
        return f"{value:.{digits}g}"
    if not isinstance(value, list):
        return str(value)
    entries = [shown(one, most, digits).replace("\n ", " ") for one in value[:most]]
    entries += [f"… {len(value) - most} more"] if len(value) > most else []
    is_matrix = any(isinstance(one, list) and len(one) > 1 for one in value)
    return "[" + (",\n " if is_matrix else ", ").join(entries) + "]"


def share(agreeing: int, cases: int) -> str:
    """Return a percentage that is 100% only if all agree.

    >>> share(999, 1000)
    '99%'
    """
    return f"{100 * agreeing // cases}%" if cases else "–"


def agreement_cells(
    agreement: Agreement | None, brief: bool = False, short: Tone = "bad"
) -> list[Cell]:
    """Return the share of cases that agree, and the largest error."""
    if agreement is None:
        return [Marked("–", "quiet"), None]
    agreeing, cases, error = agreement.agreeing, agreement.cases, agreement.largest_error
    text = f"{agreeing}/{cases}" if brief else f"{share(agreeing, cases)} of {cases}"
    return [
        Marked(text, None if agreeing == cases else short),
        None if error is None else f"{float(f'{error:.2g}'):g}",
    ]


def agreement_numbers(agreement: Agreement | None) -> list[Cell]:
    """Return cases, share agreeing and largest error, for a spreadsheet."""
    if agreement is None or not agreement.cases:
        return [None, None, None]
    return [agreement.cases, agreement.agreeing / agreement.cases, agreement.largest_error]


def twin_name(twin: str | None) -> str:
    """Return the name of the twin's library."""
    package = (twin or "twin").partition(":")[0].partition(".")[0]
    return "sklearn" if package == "conformance" else package


def three_way_table(
    headers: list[str],
    starts: Sequence[list[Cell]],
    results: Sequence[RequirementResult | Measure],
    twin: str | None,
    brief: bool,
) -> Table:
    """Return a row per result: its first cells, then the agreement of each pair."""
    other = twin_name(twin)
    names = ["candidate vs reference", f"candidate vs {other}", f"reference vs {other}"]
    if brief:
        names = ["vs reference", f"vs {other}", f"ref. vs {other}"]
    pairs = PAIRS if twin else PAIRS[:1]
    rows = []
    for start, one in zip(starts, results, strict=True):
        # Only a failure is worth the alarm: the twin's disagreement decides nothing.
        short: Tone = "bad" if getattr(one, "failure", None) else "unsure"
        cells = (agreement_cells(getattr(one, pair), brief, short) for pair in pairs)
        rows.append(start + [cell for pair in cells for cell in pair])
    figures = ["agree", "error" if brief else "largest error"] * len(pairs)
    groups = [(name, 2) for name in names[: len(pairs)]]
    return Table(headers + figures, rows, figures_from=len(headers), groups=groups)
