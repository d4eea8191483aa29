"""Reads a notebook's code cells, and says what IPython's own syntax comes to in plain Python."""

import json
import re
import textwrap
from pathlib import PurePosixPath

from conformance.errors import UsageError

# Cell magics whose body is ordinary Python. The body of any other is another language.
PYTHON_BODIES = frozenset({"time", "timeit", "capture", "prun", "memit", "debug", "px"})

CELL_MAGIC = re.compile(r"(?:\s*#.*\n)*\s*%%(\w+|!)(.*)")
PROMPT = re.compile(r"^(?:>>>|\.\.\.|In \[\d*\]:|\s+\.\.\.:)(?: |$)", re.MULTILINE)
TIMED = re.compile(r"(\s*(?:[\w., ]+=\s*)?)%time\s+(.+)")
RUN = re.compile(r"(\s*)%run\s+(?:-\w\s+)*['\"]?(?:\./)?([\w/]+)(?:\.py|\.ipynb)?['\"]?\s*")
PYLAB = re.compile(r"(\s*)%pylab\b.*")
OTHER = re.compile(
    r"(\s*)(?:(?:[\w., ]+=\s*)?(?:!(?!=)|%+[A-Za-z]).*|\?.*|[\w.]+\?\??\s*"
    r"|(?:pip3?|conda|cd|ls|cat|mkdir|rm|matplotlib|load_ext|autoreload)\s+[^=(\s].*)"
)


def as_text(content: bytes) -> str:
    """Return a file's text. Comments in a local encoding cost nothing."""
    return content.decode(json.detect_encoding(content), errors="replace")


def code_cells(filename: str, content: bytes) -> dict[int, str]:
    """Return the code cells by their number, which counts every kind of cell from 1."""
    if content.lstrip().startswith(b"<"):
        raise UsageError(f"{filename} is a web page, not a notebook: download the notebook itself")
    try:
        notebook = json.loads(as_text(content), strict=False)
        sheets = notebook.get("worksheets") or [notebook]
        cells = [cell for sheet in sheets for cell in sheet["cells"]]
    except (ValueError, RecursionError) as error:
        raise UsageError(
            f"{filename} is not a complete notebook: it may have been cut short ({error})"
        ) from None
    except AttributeError, KeyError, TypeError:
        raise UsageError(f"{filename} is not a notebook: it has no list of cells") from None
    found = {}
    for number, cell in enumerate(cells, start=1):
        if isinstance(cell, dict) and cell.get("cell_type", "code") == "code":
            text = cell.get("source") or cell.get("input") or ""
            text = "".join(map(str, text)) if isinstance(text, list) else str(text)
            found[number] = re.sub(r"\r\n?", "\n", text).encode(errors="replace").decode()
    return found


def python_in(cell: str) -> str:
    """Return the part of a cell that IPython would run as Python, on the same lines."""
    while magic := CELL_MAGIC.match(cell):
        if magic[1] not in PYTHON_BODIES:
            return ""
        cell = "\n" * magic[0].count("\n") + cell[magic.end() :]
    if PROMPT.match(cell.lstrip("\n")):
        cell = PROMPT.sub("", cell)
    return textwrap.dedent(cell)


def written_file(cell: str) -> tuple[str, str] | None:
    """Return the name and text of the module that a %%writefile cell saves."""
    magic = CELL_MAGIC.match(cell)
    if not magic or magic[1] not in ("writefile", "file") or not magic[2].split():
        return None
    name = PurePosixPath(magic[2].split()[-1].strip("'\"")).name
    return (name, cell[magic.end() + 1 :]) if name.endswith(".py") else None


def plain_line(line: str) -> str | None:
    """Return Python for a line that holds a magic, a shell command or a request for help."""
    if found := TIMED.fullmatch(line):
        return found[1] + found[2]
    if found := RUN.fullmatch(line):
        module = found[2].replace("/", ".")
        if all(part.isidentifier() for part in module.split(".")):
            return f"{found[1]}from {module} import *"
    if found := PYLAB.fullmatch(line):
        return f"{found[1]}import numpy, numpy as np, matplotlib.pyplot as plt; from numpy import *"
    if found := OTHER.fullmatch(line):
        return found[1] + "pass"
    return None
