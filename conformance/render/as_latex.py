"""A whole LaTeX document, in ASCII, so that any engine compiles it."""

import unicodedata

from conformance.render.document import (
    Banner,
    Block,
    Code,
    Document,
    Facts,
    Heading,
    Items,
    Paragraph,
    Table,
    text_of,
)
from conformance.render.escape import one_line, visible

PREAMBLE = r"""\documentclass{article}
\usepackage[T1]{fontenc}
\usepackage[margin=2cm]{geometry}
\usepackage{longtable}
\setlength{\parindent}{0pt}
\setlength{\parskip}{0.6em}
\setlength{\tabcolsep}{4pt}
\raggedright
\begin{document}"""
# Longer cells than this are set as paragraphs.
LONG_CELL = 50

_GREEK = "α alpha β beta γ gamma δ delta ε epsilon η eta θ theta λ lambda μ mu π pi ρ rho σ sigma"
_SIGNS = "τ tau φ phi Σ Sigma Δ Delta · cdot × times ± pm ≤ leq ≥ geq ≠ neq ≈ approx √ surd ∞ infty"
_MORE = "→ rightarrow ∈ in ∑ sum ∇ nabla ∂ partial ‖ Vert … ldots"
_NAMES = f"{_GREEK} {_SIGNS} {_MORE}".split()
_SPELLED = {
    **{sign: f"$\\{name}$" for sign, name in zip(_NAMES[::2], _NAMES[1::2], strict=True)},
    **{sign: f"\\{sign}" for sign in "#$%&_{}"},
    # In braces they cannot be read as an argument of the command before them.
    **{sign: f"{{{sign}}}" for sign in "[]*"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    "'": r"\textquotesingle{}",
    "−": "$-$",
    "–": "--",
    "—": "---",
    "⁄": "/",
    "’": "'",
    "ß": r"\ss{}",
}
_ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0304\u0308\u030c\u0327", "`'^~=\"vc", strict=True))


def write(document: Document) -> str:
    """Return the document as LaTeX."""
    title = rf"\section*{{{escape(document.title)}}}"
    parts = [PREAMBLE, title, *map(_block, document.unfolded()), r"\end{document}"]
    return "\n\n".join(parts) + "\n"


def escape(text: str) -> str:
    """Return LaTeX that shows as this text, on one line."""
    return _spell(one_line(text))


def _spell(text: str) -> str:
    # Braces keep the two hyphens of an option from joining into a dash.
    return "-{}-".join("".join(map(_character, part)) for part in text.split("--"))


def _character(sign: str) -> str:
    if sign in _SPELLED or sign.isascii():
        return _SPELLED.get(sign, sign)
    parts = unicodedata.normalize("NFKD", sign)
    if parts == sign:
        return f"{{[}}U+{ord(sign):04X}{{]}}"
    if len(parts) == 2 and parts[0].isascii() and parts[0].isalpha() and parts[1] in _ACCENTS:
        return f"\\{_ACCENTS[parts[1]]}{{{parts[0]}}}"
    kind = unicodedata.decomposition(sign).split()[0]
    command = {"<super>": r"\textsuperscript", "<sub>": r"\textsubscript"}.get(kind, "")
    return f"{command}{{{_spell(parts)}}}"


def _block(block: Block) -> str:
    match block:
        case Banner(word=word, text=text):
            return rf"\textbf{{\large {escape(word)}}}: {escape(text)}"
        case Heading(text=text, level=level):
            return rf"\{'sub' * (level - 1)}section*{{{escape(text)}}}"
        case Paragraph(text=text):
            return escape(text)
        case Items(items=items):
            return _environment("itemize", [rf"\item {escape(item)}" for item in items])
        case Facts(pairs=pairs):
            lines = [rf"\item[{{{escape(name)}}}] {escape(value)}" for name, value in pairs]
            return _environment("description", lines)
        case Code(text=text):
            # Not verbatim, which the text itself could end.
            lines = [
                _code_line(line) for line in visible(text).expandtabs().strip("\n").split("\n")
            ]
            return "\n".join([r"{\ttfamily\small\setlength{\parskip}{0pt}", *lines, "}"])
    assert isinstance(block, Table)
    return _table(block)


def _code_line(line: str) -> str:
    return r"\mbox{}" + _spell(line).replace(" ", r"\ ") + r"\par"


def _environment(name: str, lines: list[str], argument: str = "") -> str:
    return "\n".join([rf"\begin{{{name}}}{argument}", *lines, rf"\end{{{name}}}"]) if lines else ""


def _table(table: Table) -> str:
    rows = [[text_of(cell) for cell in row] for row in (table.headers, *table.rows)]
    is_long = [max(map(len, column)) > LONG_CELL for column in zip(*rows, strict=True)]
    columns = "".join(
        rf"p{{{0.5 / sum(is_long):.2f}\linewidth}}" if long else "r" if table.is_figure(i) else "l"
        for i, long in enumerate(is_long)
    )
    head, *body = (" & ".join(map(escape, row)) + r" \\" for row in rows)
    if table.groups:
        groups = [rf"\multicolumn{{{span}}}{{r}}{{{escape(name)}}}" for name, span in table.groups]
        head = " & ".join([""] * table.ungrouped() + groups) + " \\\\\n" + head
    lines = [r"\hline", head, r"\hline", r"\endhead", *body, r"\hline"]
    return r"{\footnotesize" + "\n" + _environment("longtable", lines, f"[l]{{{columns}}}") + "}"
