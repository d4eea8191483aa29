"""Reads one submission's files into memory, opening the archives among them."""

import re
from collections.abc import Sequence

from conformance.grading.entries import ARCHIVES, Entry, Refused, archive_entries
from conformance.grading.locate import CODE
from conformance.runner.limits import MB

MOST_FILES = 20_000
DEEPEST = 4
# Files other than code come along while they are small, as code may read a table of its own.
DATA_BYTES, DATA_FILES = 4 * MB, 100
CODE_FILES = 500
NEVER_READ = (".pdf", ".html", ".png", ".jpg", ".jpeg", ".docx", ".pyc")
# Browsers and mail programs add these endings.
CODE_SUFFIX = re.compile(r"(?i)(\.py|\.ipynb)(\.txt|\.json)?$")
NOTEBOOK_START = re.compile(rb'\s*\{\s*"(cells|nbformat|metadata)"\s*:')


def unpack(entries: Sequence[Entry], most_mb: int) -> dict[str, bytes]:
    """Return the files by name. Raise Refused if they escape, are too large or are damaged."""
    unpacker = _Unpacker(most_mb)
    unpacker.add(entries, "", 0)
    return unpacker.files


def stem(filename: str) -> str:
    """Return a file's name without its ending.

    >>> stem("s.1.py"), stem("s2.tar.gz"), stem("s3.ipynb.txt")
    ('s.1', 's2', 's3')
    """
    return re.sub(r"(?i)(?<=.)(\.tar|\.py|\.ipynb)?\.[^.]*$", "", filename, count=1)


class _Unpacker:
    def __init__(self, most_mb: int) -> None:
        self.files: dict[str, bytes] = {}
        self._most_mb = most_mb
        self._bytes, self._count = most_mb * MB, MOST_FILES
        self._data_bytes, self._data_files, self._code_files = DATA_BYTES, DATA_FILES, CODE_FILES

    def add(self, entries: Sequence[Entry], folder: str, depth: int) -> None:
        self._bytes -= sum(entry.size for entry in entries)
        self._count -= len(entries)
        if escaping := [entry.name for entry in entries if entry.escapes]:
            raise Refused(f"{escaping[0]} would be unpacked outside the submission's folder.")
        if self._bytes < 0:
            raise Refused(f"The submission is larger than {self._most_mb} MB when unpacked.")
        if self._count < 0:
            raise Refused(f"The submission holds more than {MOST_FILES} files.")
        for entry in entries:
            try:
                self._add_file(entry, folder + entry.name, depth)
            except Refused:
                raise
            # Damaged archives raise errors of a dozen kinds.
            except Exception as error:
                raise Refused(f"{entry.name} cannot be read: {error}.") from None

    def _add_file(self, entry: Entry, name: str, depth: int) -> None:
        if entry.read is None or name.lower().endswith(NEVER_READ):
            return
        if name.lower().endswith(ARCHIVES):
            if depth >= DEEPEST:
                raise Refused(f"Archives lie inside one another more than {DEEPEST} deep.")
            inside = archive_entries(entry.name, entry.read(), self._bytes, self._count)
            self.add(inside, f"{stem(name)}/", depth + 1)
            return
        name = CODE_SUFFIX.sub(lambda found: found[1].lower(), name)
        if name.endswith(CODE):
            self._code_files -= 1
            if self._code_files < 0:
                raise Refused(f"The submission holds more than {CODE_FILES} scripts and notebooks.")
            content = entry.read()
            is_misnamed = name.endswith(".py") and NOTEBOOK_START.match(content)
            self.files[f"{stem(name)}.ipynb" if is_misnamed else name] = content
        elif entry.size <= self._data_bytes and self._data_files:
            self._data_bytes, self._data_files = self._data_bytes - entry.size, self._data_files - 1
            self.files[name] = entry.read()
