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


def is_larger(folder: str, pid: int, size: int) -> bool:
    """Return whether the folder and the process's nameless files hold more than that many bytes."""
    with suppress(OSError), os.scandir(f"/proc/{pid}/fd") as open_files:
        for file in open_files:
            with suppress(OSError):
                size -= file.stat().st_size if file.stat().st_nlink == 0 else 0
    pending = [folder]
    while pending and size >= 0:
        try:
            with os.scandir(pending.pop()) as entries:
                for entry in entries:
                    with suppress(FileNotFoundError):
                        size -= max(entry.stat(follow_symlinks=False).st_size, BLOCK)
                    if entry.is_dir(follow_symlinks=False):
                        pending.append(entry.path)
        except FileNotFoundError, NotADirectoryError:
            continue
        except OSError:
            # A folder that is closed to us, or too deep to name, could hold anything.
            return True
    return size < 0


def remove(folder: str) -> None:
    """Remove the folder and all that is in it."""
    with suppress(RecursionError):
        shutil.rmtree(folder, ignore_errors=True)
    if os.name == "posix" and os.path.isdir(folder) and not os.path.islink(folder):
        # These cope with closed and very deep folders.
        import subprocess

        for command in (["chmod", "-R", "u+rwx"], ["rm", "-rf"]):
            subprocess.run([*command, folder], capture_output=True, check=False)
