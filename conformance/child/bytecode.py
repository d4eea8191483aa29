"""Keeps a file that has just been edited from being run as it was before."""

import os
from contextlib import suppress
from importlib.machinery import SourceFileLoader
from importlib.util import cache_from_source
from types import CodeType

_get_code = SourceFileLoader.get_code


def distrust_stale() -> None:
    """Compile afresh any module whose source is newer than its cached bytecode.

    Python compares whole seconds and sizes only, so it misses a quick edit of one character.
    """
    SourceFileLoader.get_code = _fresh_code  # type: ignore[method-assign, assignment]


def _fresh_code(loader: SourceFileLoader, name: str) -> CodeType | None:
    with suppress(OSError):
        edited = os.stat(loader.path).st_mtime_ns
        # Bytecode that is older by a second or more is left to Python, which replaces it.
        if 0 < edited - os.stat(cache_from_source(loader.path)).st_mtime_ns < 10**9:
            return loader.source_to_code(loader.get_data(loader.path), loader.path)
    return _get_code(loader, name)
