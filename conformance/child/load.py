"""Turns a Source into the object that it names."""

import importlib
import os
import pickle
import pkgutil
import sys
from contextlib import chdir
from pathlib import Path
from typing import Any

from conformance.child import bytecode
from conformance.child.importer import Importer
from conformance.child.layout import Layout, library_place, package_root
from conformance.child.sources import defined_names
from conformance.child.watch import Watch
from conformance.errors import UsageError, unknown_name
from conformance.messages import Raised, Source
from conformance.observe import seed_all

SUFFIXES = (".py", ".ipynb")
FORMS = "package.module:Name, path/file.py:Name or path/notebook.ipynb:Name"


class Loader:
    """Loads one candidate. The current directory is its scratch folder."""

    def __init__(self, source: Source, directory: str) -> None:
        scratch = self._scratch = Path.cwd()
        self._path, self._module_count = list(sys.path), len(sys.modules)
        self._source = source
        self._base = scratch if source.files else Path(directory, source.directory).resolve()
        roots = [self._base, *((self._base / path).resolve() for path in source.import_paths)]
        self._swaps: dict[str, Any] = {}
        self.watch = Watch(source.watched, str(scratch))
        self._importer = Importer(Layout(roots), self.watch, self._swaps)
        self.notes = self._importer.notes

    def load(self) -> Any:
        """Return the candidate, with the user's adapter applied."""
        source = self._source
        # Whatever is drawn while loading must be the same in every worker and every run.
        seed_all(0)
        bytecode.distrust_stale()
        self._write_files()
        _extend_path(self._importer.layout.roots)
        # Swapped-in helpers and the adapter are ours or the instructor's, so they come first.
        swaps = {name: self._resolve(target) for name, target in source.swaps.items()}
        adapt = self._resolve(source.adapter) if source.adapter else None
        self.watch.excused_files |= self.watch.files
        self._swaps |= swaps
        self.watch.begin()
        if source.pickled is not None:
            original = pickle.loads(source.pickled)
        else:
            original = self._resolve(source.target, is_candidate=True)
        self.watch.note_symbol(original)
        if adapt is None:
            return original
        if not callable(adapt):
            raise UsageError(f"the adapter {source.adapter} is not a function")
        adapted = adapt(original)
        if adapted is None:
            raise UsageError(f"the adapter {source.adapter} returned nothing")
        return adapted

    def unload(self) -> None:
        """Make way for another candidate from the same files, which runs them afresh."""
        self.watch.end()
        os.chdir(self._scratch)
        sys.path[:] = self._path
        inside = f"{self._scratch}{os.sep}"
        for name in list(sys.modules)[self._module_count :]:
            if str(getattr(sys.modules[name], "__dict__", {}).get("__file__")).startswith(inside):
                del sys.modules[name]

    def traced(self, raised: Raised) -> Raised:
        """Return an error in a job, as an ImportError if it only follows from a failure to load."""
        for name, cause in self._importer.missing.items():
            if raised.kind == "NameError" and raised.message == f"name {name!r} is not defined":
                return Raised("ImportError", f"{name} could not be loaded: {cause}", raised.where)
        return raised

    def _write_files(self) -> None:
        for name, content in self._source.files.items():
            path = Path(os.path.normpath(self._base / name))
            if not path.is_relative_to(self._base):
                raise UsageError(f"the file {name!r} lies outside the submission's folder")
            # An earlier candidate in this worker may have come with the same files.
            if not path.is_file():
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)

    def _resolve(self, target: str, is_candidate: bool = False) -> Any:
        place, _, dotted = (part.strip() for part in target.rpartition(":"))
        if not place or not all(part.isidentifier() for part in dotted.split(".")):
            raise UsageError(f"{target!r} is not of the form {FORMS}")
        if not place.lower().endswith(SUFFIXES) and "/" not in place and os.sep not in place:
            return _follow(_import_module(place), dotted, place)
        path = self._existing_file(place)
        if is_candidate:
            self.watch.excused_files.discard(str(path))
        root = package_root(path.parent)
        parts = path.with_suffix("").relative_to(root).parts
        if root != path.parent and library_place(parts[0]) == root / parts[0]:
            return _follow(_import_module(".".join(parts).removesuffix(".__init__")), dotted, place)
        self._importer.layout.roots.insert(0, path.parent)
        _extend_path([path.parent, root])
        # A table that the candidate needs is read from beside its file.
        with chdir(path.parent):
            module, names = self._importer.open(path.parent if path.stem == "__init__" else path)
            name = dotted.partition(".")[0]
            for written, text in self._importer.layout.file(path).parsed.written.items():
                if name not in names and name in defined_names(written, text.encode()):
                    module, names = self._importer.open(path.with_name(written))
            found = _follow(module, dotted, place, names)
            self._importer.settle()
        return found

    def _existing_file(self, place: str) -> Path:
        path = (self._base / Path(place).expanduser()).resolve()
        if path.is_file():
            return path
        missing = next(
            one for one in (*reversed(path.parents), path) if not one.is_dir() or one == path
        )
        entries = list(missing.parent.iterdir())
        if missing == path:
            names = [one.name for one in entries if one.suffix.lower() in SUFFIXES]
            raise unknown_name(f"file in {missing.parent}", missing.name, names)
        names = [one.name for one in entries if one.is_dir()]
        raise unknown_name(f"folder in {missing.parent}", missing.name, names)


def _extend_path(folders: list[Path]) -> None:
    sys.path += [str(folder) for folder in dict.fromkeys(folders) if str(folder) not in sys.path]


def _import_module(name: str) -> Any:
    if not all(name.split(".")):
        raise UsageError(f"{name!r} is not a module's name; a target is {FORMS}")
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError as error:
        if not error.name or not f"{name}.".startswith(f"{error.name}."):
            raise
        package = error.name.rpartition(".")[0]
        folders = getattr(sys.modules[package], "__path__", []) if package else None
        known = [f"{package}.{one.name}".lstrip(".") for one in pkgutil.iter_modules(folders)]
        known += [one for one in sys.modules if one.rpartition(".")[0] == package]
        raise unknown_name("module", error.name, known or [package]) from None


def _follow(found: Any, dotted: str, place: str, names: list[str] | None = None) -> Any:
    for part in dotted.split("."):
        try:
            found, names, place = getattr(found, part), None, f"{place}:{part}"
        except AttributeError as error:
            known = dir(found) if names is None else names
            # The name exists, and an AttributeError was raised on the way to its value.
            if part in known and (error.name != part or error.obj is not found):
                raise
            if part in known:
                raise UsageError(f"{place} mentions {part!r} but never gives it a value") from None
            public = [name for name in known if not name.startswith("_")]
            raise unknown_name(f"symbol in {place}", part, public) from None
    return found
