"""Ends what a fresh interpreter has started, on any system."""

from contextlib import suppress

import psutil


def kill_descendants(pid: int) -> None:
    """Kill every process below this one."""
    with suppress(psutil.Error):
        for process in psutil.Process(pid).children(recursive=True):
            with suppress(psutil.Error):
                process.kill()
