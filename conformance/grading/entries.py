"""Lists the files in a folder or an archive without reading them, and writes nothing to disk."""

import gzip
import io
import os
import stat
import tarfile
import unicodedata
import zipfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

ARCHIVES = (".zip", ".tar", ".tar.gz", ".tgz")
LITTER = frozenset(
    {"__macosx", "__pycache__", "thumbs.db", "desktop.ini", "venv", "site-packages", "node_modules"}
)
UTF8_FLAG = 0x800


class Refused(Exception):
    """One submission cannot be unpacked. The message is a sentence for its author."""

    def __str__(self) -> str:
        return f"Refused: {self.args[0]}"


@dataclass(frozen=True, slots=True)
class Entry:
    """A file. An empty folder has an empty last part, and a link has nothing to read."""

    parts: tuple[str, ...]
    size: int
    read: Callable[[], bytes] | None

    @property
    def name(self) -> str:
        return "/".join(self.parts)

    @property
    def escapes(self) -> bool:
        """Whether it would be unpacked outside its folder."""
        first = self.parts[0]
        return ".." in self.parts or (len(self.parts) > 1 and (not first or first[1:] == ":"))

    def at(self, *parts: str) -> Entry:
        return replace(self, parts=parts)


def file_entry(path: Path) -> Entry:
    return Entry((_on_disk(path.name),), path.stat().st_size, path.read_bytes)


def folder_entries(folder: Path, spared: set[str], above: tuple[str, ...] = ()) -> Iterator[Entry]:
    """Yield all below the folder but the spared paths. Links are never followed."""
    try:
        children = sorted(os.scandir(folder), key=lambda child: child.name)
    except OSError as error:
        if not above:
            raise
        yield Entry((*above, "*.py"), 0, partial(_fail, error))
        return
    if above and not children:
        yield Entry((*above, ""), 0, None)
    for child in children:
        parts = (*above, _on_disk(child.name))
        if _is_litter(parts[-1]) or child.path in spared:
            continue
        if child.is_dir(follow_symlinks=False) and len(parts) < 100:
            yield from folder_entries(Path(child.path), spared, parts)
        elif child.is_file(follow_symlinks=False):
            yield Entry(parts, child.stat().st_size, Path(child.path).read_bytes)
        else:
            yield Entry(parts, 0, None)


def zip_entries(archive: zipfile.ZipFile) -> list[Entry]:
    entries = []
    for member in archive.infolist():
        name = member.filename
        if not member.flag_bits & UTF8_FLAG:
            # macOS writes UTF-8 without saying so.
            with suppress(UnicodeError):
                name = name.encode("cp437").decode()
        is_file = name[-1:] not in "/" and not stat.S_ISLNK(member.external_attr >> 16)
        entries += _entry(
            name, member.file_size, partial(_unzip, archive, member) if is_file else None
        )
    return entries


def archive_entries(name: str, content: bytes, most_bytes: int, most_files: int) -> list[Entry]:
    """List an archive that a student made. One past the limits is refused before it is listed."""
    too_many = Refused(f"{name} holds more than {most_files} files.")
    if name.lower().endswith(".zip"):
        # Every entry in a zip's directory starts with these bytes.
        if content.count(b"PK\x01\x02") > most_files:
            raise too_many
        return zip_entries(zipfile.ZipFile(io.BytesIO(content)))
    if name.lower().endswith("gz"):
        content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(most_bytes + 1)
        if len(content) > most_bytes:
            return [Entry((name,), len(content), None)]
    archive = tarfile.TarFile(fileobj=io.BytesIO(content), errors="backslashreplace")
    entries = []
    for count, member in enumerate(archive):
        if count >= most_files:
            raise too_many
        if not member.isdir():
            file = archive.extractfile(member) if member.isfile() else None
            entries += _entry(member.name, member.size, cache(file.read) if file else None)
    return entries


def _entry(name: str, size: int, read: Callable[[], bytes] | None) -> list[Entry]:
    """Return the entry for a name in an archive, unless it is litter."""
    first, *middle = _tidy(name).replace("\\", "/").split("/")
    parts = (first, *filter(None, middle[:-1]), *middle[-1:])
    entry = Entry(tuple(part for part in parts if part != ".") or ("",), size, read)
    return [entry] if entry.escapes or not any(map(_is_litter, entry.parts)) else []


def _unzip(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    # zipfile bounds what it expands only for these two, and only when it is given a length.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError("it is not compressed in the ordinary way (deflate)")
    with archive.open(member) as file:
        return file.read(member.file_size)


def _is_litter(part: str) -> bool:
    return part.startswith((".", "~$")) or part.lower() in LITTER


def _on_disk(name: str) -> str:
    """Read a file's name as UTF-8, whatever the locale."""
    return _tidy(os.fsencode(name).decode(errors="backslashreplace"))


def _tidy(name: str) -> str:
    """macOS stores an accent apart from its letter; rosters do not."""
    return unicodedata.normalize("NFC", name)


def _fail(error: OSError) -> bytes:
    raise error
