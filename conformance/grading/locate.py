"""Finds which of a submission's files answers a question.

It only searches text: this process holds the secrets, so it does not even parse their code.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass

from conformance.child.notebook import as_text, code_cells
from conformance.errors import UsageError
from conformance.grading.misnamed import CODE, imported_copies
from conformance.grading.names import bare

# The folder for the reasons why files could not be read. No submission has a hidden folder.
UNREADABLE = ".unreadable/"
# The folder for uploads that a later one of the same name has replaced.
EARLIER = "earlier uploads"
MOST_FOLDERS = 20

DEFINITION = re.compile(r"(?m)^(?:(?:def|class)[ \t]+(\w+)|(\w+)[ \t]*=(?!=))")
TOP_LEVEL = re.compile(r"(?m)^(?=[^\s#)\]}])")


@dataclass(frozen=True)
class Target:
    file: str
    symbol: str
    # Why the file cannot be tried, if it cannot.
    damage: str = ""


class Code:
    """The scripts and notebooks of one submission."""

    def __init__(self, files: dict[str, bytes]) -> None:
        self.files = files
        self._texts: dict[str, str] = {}
        self._unreadable: dict[str, str] = {}
        for name in sorted(files, key=_most_recent_first):
            try:
                if name.startswith(UNREADABLE):
                    original = name.removeprefix(UNREADABLE).removesuffix(".txt")
                    self._unreadable[original] = as_text(files[name])
                elif name.endswith(CODE):
                    self._texts[name] = _text(name, files[name])
            except UsageError as error:
                self._unreadable[name] = str(error)
        self._passed_over = {
            copy: f"It differs from {original}, which is the one that is imported."
            for copy, original in imported_copies(files)
            if files.get(original, files[copy]) != files[copy] and not copy.startswith(EARLIER)
        }

    def __bool__(self) -> bool:
        return bool(self._texts or self._unreadable)

    @property
    def text(self) -> str:
        return "\n".join(self._texts.values())

    def targets(self, symbol: str) -> list[Target]:
        """Return the places to try, of which the best counts. Loading tells if one is wrong."""
        first = symbol.partition(".")[0]
        word = re.compile(rf"\b{re.escape(first)}\b")
        current = [name for name in self._texts if not name.startswith(EARLIER)]
        defining = [name for name in self._texts if first in self._defined(name)]
        # A damaged file may have held a better answer than any that can be read.
        damaged = [one for one in self._unreadable.items() if not one[0].startswith(EARLIER)]

        def within(names: list[str]) -> list[Target]:
            return [Target(name, symbol) for name in names]

        found = within([name for name in defining if name in current])
        found = found or self._spelt_otherwise(symbol)
        if not found:
            # It may be imported, or be defined inside another statement.
            mentioning = [name for name in current if word.search(self._texts[name])]
            starred = [name for name in current if "import *" in self._texts[name]]
            found = within(mentioning + ([] if damaged else defining[:1]) or starred[:1])
        doubts = damaged + (list(self._passed_over.items()) if found else [])
        return found + [Target(name, symbol, reason) for name, reason in doubts[:1]]

    def spares(self, symbol: str) -> list[Target]:
        """Return where else the answer may be, if the targets hold only a placeholder."""
        earlier = [name for name in self._texts if name.startswith(EARLIER)]
        replaced = [Target(name, symbol) for name in earlier if symbol in self._defined(name)]
        return self._spelt_otherwise(symbol) + replaced

    def redefines(self, target: Target) -> bool:
        """Say whether the file has two definitions of the symbol that differ."""
        blocks = TOP_LEVEL.split(self._texts.get(target.file, ""))
        starts = ((DEFINITION.match(block), block.strip()) for block in blocks)
        return len({block for found, block in starts if found and found[1] == target.symbol}) > 1

    def defines(self, symbols: list[str]) -> set[str]:
        """Return those of the symbols that some file defines."""
        return {name for file in self._texts for name in self._defined(file)} & {*symbols}

    def reachable(self, symbol: str) -> set[str]:
        """Return the names that the symbol's definition mentions, directly or through others."""
        mentions: dict[str, set[str]] = {}
        for text in self._texts.values():
            for block in TOP_LEVEL.split(text):
                if defined := DEFINITION.match(block):
                    words = re.findall(r"\w+", block)
                    mentions.setdefault(defined[1] or defined[2], set()).update(words)
        reached, pending = set(), [symbol.partition(".")[0]]
        while pending:
            if (name := pending.pop()) not in reached:
                reached.add(name)
                pending += mentions.get(name, ())
        return reached

    def _spelt_otherwise(self, symbol: str) -> list[Target]:
        """Find `Kmeans` or `k_means` where `KMeans` is asked for."""
        return [
            Target(file, name)
            for file in self._texts
            if not file.startswith(EARLIER)
            for name in dict.fromkeys(self._functions(file))
            if name != symbol and bare(name) == bare(symbol)
        ]

    def _functions(self, file: str) -> list[str]:
        return [one for one, _ in DEFINITION.findall(self._texts[file]) if one]

    def _defined(self, file: str) -> set[str]:
        return {one or other for one, other in DEFINITION.findall(self._texts[file])}


def _text(name: str, content: bytes) -> str:
    if name.endswith(".ipynb"):
        return "\n".join(code_cells(name, content).values())
    return as_text(content).replace("\0", "")


def _most_recent_first(name: str) -> tuple[bool, str]:
    """Earlier uploads are numbered from the latest backwards."""
    return name.startswith(EARLIER), name


def import_folders(files: Collection[str]) -> tuple[str, ...]:
    """Return the folders to find helpers in, as a student's own sys.path means nothing here."""
    scripts = sorted((name for name in files if name.endswith(".py")), key=_most_recent_first)
    folders = dict.fromkeys(name.rpartition("/")[0] for name in scripts)
    # A hidden folder is the instructor's, and a package is imported by its own name.
    own = [one for one in folders if one[:1] not in "." and f"{one}/__init__.py" not in files]
    return tuple(own[:MOST_FOLDERS])
