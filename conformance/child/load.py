"""Turns a Source into the object that it names."""

import importlib.util
import pickle
import pkgutil
import sys
from operator import attrgetter
from pathlib import Path
from typing import Any

from conformance.messages import Source


def load(source: Source, directory: str) -> Any:
    """Return the candidate, with the user's adapter applied."""
    base = Path.cwd() if source.files else Path(source.directory or directory)
    for name, content in source.files.items():
        (base / name).parent.mkdir(parents=True, exist_ok=True)
        (base / name).write_bytes(content)
    sys.path += [str(base), *source.import_paths]
    original = pickle.loads(source.pickled) if source.pickled else _resolve(source.target, base)
    return _resolve(source.adapter, base)(original) if source.adapter else original


def _resolve(target: str, base: Path) -> Any:
    place, _, name = target.rpartition(":")
    if not place.endswith(".py"):
        return pkgutil.resolve_name(target)
    path = base / place
    sys.path.append(str(path.parent))
    spec = importlib.util.spec_from_file_location(f"_candidate_{path.stem}", path)
    assert spec and spec.loader
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return attrgetter(name)(module)
