"""Undoes what browsers, mail programs and course sites do to the names of code files."""

import re
from collections.abc import Iterator, Mapping

from conformance.child.notebook import as_text

CODE = (".py", ".ipynb")
ADDED_ENDING = re.compile(r"(?i)(\.py|\.ipynb)(\.txt|\.json| ?\([0-9]+\))?$")
# Writing about code, which may quote only a part of it.
PROSE = (".md", ".rmd", ".qmd", ".rst", ".rtf", ".tex", ".htm")
NOTEBOOK_START = re.compile(r'\s*\{\s*"(cells|nbformat|metadata)"\s*:')
SCRIPT_LINE = re.compile(r"(?m)^(?:def \w+ *\(|class \w+ *[(:])")
# "utils (1).py", "utils-2.py", "utils - Copy.py", "Copy of utils.py", "utils.py.py"
COPY = re.compile(r"(?i)(?:copy of )?(\w+)(?: ?\([0-9]+\)|-[0-9]+|[ -]+copy(?: [0-9]+)?|\.py)*\.py")
IMPORTED = re.compile(rb"(?:import|from|%run) +([\w., ]+)")


def without_added_ending(name: str) -> str:
    """Return the name of a script or notebook as its author had it.

    >>> without_added_ending("hw.IPYNB.txt")
    'hw.ipynb'
    """
    return ADDED_ENDING.sub(lambda found: found[1].lower(), name)


def name_for_content(name: str, content: bytes) -> str:
    """Return the name with the ending that fits, if the content is a script's or a notebook's."""
    base = re.sub(r"(?<=[^/])\.(py|ipynb|txt|json)$", "", name)
    start = as_text(content[:200])
    if NOTEBOOK_START.match(start):
        return f"{base}.ipynb"
    is_other = name.lower().endswith((".py", *PROSE)) or start.lstrip().startswith(("{", "<"))
    return f"{base}.py" if not is_other and SCRIPT_LINE.search(as_text(content)) else name


def imported_copies(files: Mapping[str, bytes]) -> Iterator[tuple[str, str]]:
    """Yield each script that is imported by the name of its original, and that name.

    The latest copy comes first.
    """
    copies = {name: found for name in files if (found := COPY.fullmatch(name.rpartition("/")[2]))}
    if all(found[0] == f"{found[1].lower()}.py" for found in copies.values()):
        return
    lists = (one for name in files if name.endswith(CODE) for one in IMPORTED.findall(files[name]))
    modules = {word for names in lists for word in re.findall(r"\w+", names.decode())}
    by_folded = {module.casefold(): module for module in sorted(modules)}
    for name in sorted(copies, key=lambda name: (len(name), name), reverse=True):
        written = copies[name][1]
        module = written if written in modules else by_folded.get(written.casefold())
        if module and copies[name][0] != f"{module}.py":
            yield name, f"{name.removesuffix(copies[name][0])}{module}.py"
