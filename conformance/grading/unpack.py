"""Reads one submission's files into memory, opening the archives among them."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from conformance.grading.entries import ARCHIVES, Entry, Refused, archive_entries
from conformance.grading.locate import UNREADABLE
from conformance.grading.misnamed import (
    CODE,
    imported_copies,
    name_for_content,
    without_added_ending,
)
from conformance.runner.limits import MB

MOST_FILES = 20_000
DEEPEST = 4
# Files other than code come along while they are small, as code may read a table of its own.
DATA_BYTES, DATA_FILES = 4 * MB, 100
CODE_FILES = 500
NEVER_READ = (".pdf", ".html", ".png", ".jpg", ".jpeg", ".docx", ".pyc")
NEVER_OPENED = (".rar", ".7z")


def unpack(entries: Sequence[Entry], most_mb: int) -> dict[str, bytes]:
    """Return the files by name. Raise Refused if they escape or are too large.

    A file that may hold code but cannot be read is replaced by the reason, under UNREADABLE.
    """
    unpacker = _Unpacker(most_mb)
    unpacker.add(entries, "", 0)
    if not unpacker.has_code:
        unpacker.look_for_code()
    files = unpacker.files
    for copy, original in list(imported_copies(files)):
        if original not in files:
            files[original] = files.pop(copy)
    return files


def stem(filename: str) -> str:
    """Return a file's name without its ending.

    >>> stem("s.1.py"), stem("s2.tar.gz"), stem("s3.ipynb.txt")
    ('s.1', 's2', 's3')
    """
    return re.sub(r"(?i)(?<=.)(\.tar|\.py|\.ipynb)?\.[^.]*$", "", filename, count=1)


class _Unpacker:
    def __init__(self, most_mb: int) -> None:
        self.files: dict[str, bytes] = {}
        self._others: dict[str, Callable[[], bytes]] = {}
        self._most_mb = most_mb
        self._bytes, self._count = most_mb * MB, MOST_FILES
        self._data_bytes, self._data_files, self._code_files = DATA_BYTES, DATA_FILES, CODE_FILES

    @property
    def has_code(self) -> bool:
        return self._code_files < CODE_FILES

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
            name = without_added_ending(folder + entry.name)
            with self._noting_damage(name):
                self._add_file(entry, name, depth)

    def look_for_code(self) -> None:
        """Take as code whatever reads like it, since no name says so."""
        for name, read in self._others.items():
            with self._noting_damage(name):
                if name_for_content(name, content := read()) != name:
                    self.files.pop(name, None)
                    self._add_code(name, content)

    @contextmanager
    def _noting_damage(self, name: str) -> Iterator[None]:
        try:
            yield
        except Refused:
            raise
        # Damaged archives raise errors of a dozen kinds.
        except Exception as error:
            if name.lower().endswith((*CODE, *ARCHIVES, *NEVER_OPENED)):
                reason = f"{name} cannot be read: {getattr(error, 'strerror', None) or error}."
                self.files[f"{UNREADABLE}{name}.txt"] = reason.encode(errors="replace")

    def _add_file(self, entry: Entry, name: str, depth: int) -> None:
        if entry.read is None or name.lower().endswith(NEVER_READ):
            return
        if name.lower().endswith(NEVER_OPENED):
            raise ValueError("only zip and tar archives are opened")
        if name.lower().endswith(ARCHIVES):
            if depth >= DEEPEST:
                raise Refused(f"Archives lie inside one another more than {DEEPEST} deep.")
            inside = archive_entries(entry.name, entry.read(), self._bytes, self._count)
            self.add(inside, f"{stem(name)}/", depth + 1)
        elif name.endswith(CODE):
            self._add_code(name, entry.read())
        else:
            self._others[name] = entry.read
            if entry.size <= self._data_bytes and self._data_files:
                self._data_bytes -= entry.size
                self._data_files -= 1
                self.files[name] = entry.read()

    def _add_code(self, name: str, content: bytes) -> None:
        self._code_files -= 1
        if self._code_files < 0:
            raise Refused(f"The submission holds more than {CODE_FILES} scripts and notebooks.")
        name = name_for_content(name, content)
        # Neither of hw.py and hw.py.txt may hide the other.
        while self.files.get(name, content) != content:
            name = re.sub(r"\.\w+$", r" (1)\g<0>", name)
        self.files[name] = content
