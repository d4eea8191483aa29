"""GitHub-flavoured Markdown."""

import re

lazy from tabulate import tabulate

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

# An underscore inside a word is no markup. The second line would start a list or a link.
_MARKUP = re.compile(
    r"[\\`*\[\]|~$#@]|(?<![^\W_])_|_(?![^\W_])"
    r"|^[-+=]|(?<=\d)[.)](?= |$)|:(?=//)|(?<=www)\."
)
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


def write(document: Document) -> str:
    """Return the document as Markdown."""
    parts = [f"# {escape(document.title)}", *map(_block, document.unfolded())]
    return "\n\n".join(parts) + "\n"


def escape(text: str) -> str:
    """Return Markdown that shows as this text, on one line."""

    def escaped(found: re.Match[str]) -> str:
        ends_a_sentence = found[0] in ".)" and not re.fullmatch(
            r"\d+|.*www", found.string[: found.start()]
        )
        return found[0] if ends_a_sentence else f"\\{found[0]}"

    return _MARKUP.sub(escaped, one_line(text)).translate(_ENTITIES)


def _block(block: Block) -> str:
    match block:
        case Banner(word=word, text=text):
            return f"**{escape(word)}**: {escape(text)}"
        case Heading(text=text, level=level):
            return f"{'#' * level} {escape(text)}"
        case Paragraph(text=text):
            return escape(text)
        case Items(items=items):
            return "\n".join(f"- {escape(item)}" for item in items)
        case Facts(pairs=pairs):
            return "\n".join(f"- **{escape(name)}**: {escape(value)}" for name, value in pairs)
        case Code(text=text):
            fence = "`" * max([2, *map(len, re.findall("`+", text))]) + "`"
            return "\n".join([fence, visible(text).strip("\n"), fence])
    assert isinstance(block, Table)
    return _table(block)


def _table(table: Table) -> str:
    rows = [[escape(text_of(cell)) for cell in row] for row in table.rows]
    headers = [escape(name) for name in table.full_headers()]
    sides = ["right" if table.is_figure(i) else "left" for i in range(len(headers))]
    return tabulate(rows, headers, "pipe", disable_numparse=True, colalign=sides if rows else None)
