"""The folder that a candidate runs in, which is the only place where it is meant to write."""

import os
import shutil
import tempfile
from contextlib import suppress

PREFIX = "conformance-"
# What an empty file or folder is counted as, so that their number is capped too.
BLOCK = 4096


def create() -> str:
    """Return a new folder that only this user can enter."""
    return os.path.realpath(tempfile.mkdtemp(prefix=PREFIX))


def enter(folder: str) -> None:
    """Make the folder the current one, and the place for temporary files."""
    os.chdir(folder)
    os.environ["TMPDIR"] = tempfile.tempdir = folder


def is_larger(folder: str, size: int) -> bool:
    """Return whether the folder holds more than that many bytes."""
    pending = [folder]
    while pending and size >= 0:
        with suppress(OSError), os.scandir(pending.pop()) as entries:
            for entry in entries:
                size -= max(entry.stat(follow_symlinks=False).st_size, BLOCK)
                if entry.is_dir(follow_symlinks=False):
                    pending.append(entry.path)
    return size < 0


def remove(folder: str) -> None:
    """Remove the folder and all that is in it."""
    shutil.rmtree(folder, ignore_errors=True)
