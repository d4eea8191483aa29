"""Finds the spec of a method: ours by path, and users' by entry point or file."""

import importlib
import sys
from functools import cache
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
lazy from importlib.metadata import entry_points

from conformance.errors import UsageError, unknown_name
lazy from conformance.kit import Spec

ENTRY_POINTS = "conformance.specs"


def method_ids() -> list[str]:
    """Return every method's id. No spec is imported."""
    return sorted({*built_in(), *_installed()})


@cache
def built_in() -> dict[str, Path]:
    """Return the file of each of our own specs. Files that start with _ hold shared parts."""
    files = (Path(__file__).parent / "specs").glob("*/[!_]*.py")
    return {path.stem: path for path in sorted(files)}


def find_spec(method: str) -> Spec:
    """Return the spec with this id, or the one that a Python file of this name defines."""
    if path := built_in().get(method):
        return importlib.import_module(f"conformance.specs.{path.parent.name}.{method}").spec
    if method.endswith(".py"):
        return _from_file(Path(method).resolve())
    if method in _installed():
        return importlib.import_module(_installed()[method]).spec
    raise unknown_name("method", method, method_ids())


@cache
def _installed() -> dict[str, str]:
    return {entry.name: entry.module for entry in entry_points(group=ENTRY_POINTS)}


@cache
def _from_file(path: Path) -> Spec:
    found = spec_from_file_location(f"conformance_spec_{path.stem}", path)
    if not path.is_file() or found is None or found.loader is None:
        raise UsageError(f"there is no spec file {path}")
    # Its reference and twin may lie beside it.
    sys.path.append(str(path.parent))
    module = sys.modules[found.name] = module_from_spec(found)
    try:
        found.loader.exec_module(module)
    except Exception as error:
        raise UsageError(f"the spec {path.name} raised {type(error).__name__}: {error}") from error
    if not isinstance(getattr(module, "spec", None), Spec):
        raise UsageError(f"{path.name} does not define `spec = Spec(...)`")
    return module.spec
