"""Files that are kept between runs to save time, and are safe to delete."""

import contextlib
import os
import tempfile
import zlib
from collections.abc import Iterable
from pathlib import Path

lazy from platformdirs import user_cache_path


def cache_folder() -> Path:
    """Return the folder named by CONFORMANCE_CACHE, or else the user's cache folder."""
    if chosen := os.environ.get("CONFORMANCE_CACHE"):
        return Path(chosen)
    return user_cache_path("ml-conformance")


def fingerprint(files: Iterable[str | os.PathLike[str]]) -> str:
    """Return a short text that changes when any of these files does."""
    states = [(str(file), (stat := os.stat(file)).st_mtime_ns, stat.st_size) for file in files]
    return f"{zlib.crc32(repr(states).encode()):08x}"


def read(name: str, stamp: str) -> bytes | None:
    """Return what was stored, or None if it is absent, damaged, or has another stamp."""
    try:
        stored = (cache_folder() / name).read_bytes()
    except OSError:
        return None
    content = stored[4:]
    return content if stored[:4] == _checksum(content, stamp) else None


def write(name: str, stamp: str, content: bytes) -> None:
    """Store the content in one step, so that a reader never sees half of it."""
    path = cache_folder() / name
    # A cache that cannot be written costs time and nothing else.
    with contextlib.suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as draft:
            draft.write(_checksum(content, stamp) + content)
        os.replace(draft.name, path)


def _checksum(content: bytes, stamp: str) -> bytes:
    return zlib.crc32(content, zlib.crc32(stamp.encode())).to_bytes(4)
