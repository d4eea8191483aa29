"""One self-contained page, with no script."""

import html
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from conformance.render.document import (
    Banner,
    Block,
    Cell,
    Code,
    Document,
    Drawing,
    Facts,
    Folded,
    Heading,
    Items,
    Marked,
    Paragraph,
    Table,
    text_of,
)
from conformance.render.escape import visible

# Whatever the page holds, the browser is to run nothing and fetch nothing.
POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"
PAGE = """\
<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
</head>
<body style="margin: 0">
{body}
</body>
</html>
"""


def write(document: Document) -> str:
    """Return the document as a whole page."""
    return PAGE.format(policy=POLICY, title=escape(document.title), body=fragment(document))


def fragment(document: Document) -> str:
    """Return the document with its styles, which touch nothing else on a page that embeds it."""
    body = f"<h1>{escape(document.title)}</h1>\n{_blocks(document.blocks)}"
    return f'<style>\n{_styles()}</style>\n<div class="conformance tex2jax_ignore mathjax_ignore">\n{body}\n</div>'


def escape(text: str) -> str:
    """Return HTML that shows as this text, in an element or an attribute."""
    return html.escape(visible(text))


@cache
def _styles() -> str:
    return Path(__file__).with_name("page.css").read_text(encoding="utf-8")


def _blocks(blocks: Iterable[Block]) -> str:
    return "\n".join(map(_block, blocks))


def _block(block: Block) -> str:
    match block:
        case Banner(word=word, text=text, tone=tone):
            return f'<p class="banner {tone}"><strong>{escape(word)}</strong> {escape(text)}</p>'
        case Heading(text=text, level=level, anchor=anchor):
            return f"<h{level}{_attribute('id', anchor)}>{escape(text)}</h{level}>"
        case Paragraph(text=text, tone=tone):
            return f"<p{_attribute('class', tone)}>{escape(text)}</p>"
        case Items(items=items):
            return f"<ul>{''.join(f'<li>{escape(item)}</li>' for item in items)}</ul>"
        case Facts(pairs=pairs, fixed_width=fixed_width):
            rows = (f"<dt>{escape(name)}</dt><dd>{escape(value)}</dd>" for name, value in pairs)
            return f"<dl{_attribute('class', 'fixed' * fixed_width)}>{''.join(rows)}</dl>"
        case Code(text=text):
            return f"<pre><code>{escape(text.rstrip())}</code></pre>"
        case Drawing():
            return block.html
        case Folded(title=title, blocks=blocks):
            return f"<details><summary>{escape(title)}</summary>\n{_blocks(blocks)}</details>"
    return _table(block)


def _table(table: Table) -> str:
    def row(tag: str, cells: Iterable[Cell]) -> str:
        return f"<tr>{''.join(_cell(tag, one, table.is_figure(i)) for i, one in enumerate(cells))}</tr>"

    head = row("th", table.headers)
    if table.groups:
        groups = (f'<th colspan="{span}">{escape(name)}</th>' for name, span in table.groups)
        head = f'<tr class="groups">{"<td></td>" * table.ungrouped()}{"".join(groups)}</tr>{head}'
    body = "\n".join(row("td", cells) for cells in table.rows)
    return (
        f'<div class="scrolls"><table><thead>{head}</thead><tbody>\n{body}\n</tbody></table></div>'
    )


def _cell(tag: str, cell: Cell, is_figure: bool) -> str:
    content, classes = escape(text_of(cell)), ["figure"] * is_figure
    if isinstance(cell, Marked):
        classes += [cell.tone] if cell.tone else []
        content = f'<a href="{escape(cell.link)}">{content}</a>' if cell.link else content
    return f"<{tag}{_attribute('class', ' '.join(classes))}>{content}</{tag}>"


def _attribute(name: str, value: str | None) -> str:
    return f' {name}="{escape(value)}"' if value else ""
