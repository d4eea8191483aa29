"""Private copies of a reference module with some of its text replaced."""

import importlib
from functools import cache
from pathlib import Path
from types import ModuleType

Edits = tuple[tuple[str, str], ...]


class EditMismatch(LookupError):
    """The text to replace is not in the module exactly once."""


def edited_source(module_name: str, edits: Edits) -> str:
    """Return the module's source after the edits, each of which must match exactly once."""
    source = Path(str(importlib.import_module(module_name).__file__)).read_text(encoding="utf-8")
    for old, new in edits:
        if source.count(old) != 1:
            raise EditMismatch(f"{old!r} occurs {source.count(old)} times in {module_name}")
        source = source.replace(old, new)
    return source


@cache
def edited_module(module_name: str, edits: Edits) -> ModuleType:
    """Return the module itself if there are no edits, else a copy that nothing else imports."""
    original = importlib.import_module(module_name)
    if not edits:
        return original
    copy = ModuleType(module_name)
    copy.__package__ = original.__package__
    exec(compile(edited_source(module_name, edits), f"<{module_name}, edited>", "exec"), vars(copy))
    return copy
