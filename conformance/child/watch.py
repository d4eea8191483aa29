"""Notices when the candidate uses a library, class or function that it was to write itself.

Nothing is imported for the purpose: a watched object is marked once somebody else has imported
it. The marks live in the candidate's process, so they catch shortcuts, not sabotage.
"""

import builtins
import functools
import gc
import importlib
import inspect
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from types import FrameType, FunctionType, ModuleType
from typing import Any

# Code that calls or imports on behalf of whoever called it.
OUR_IMPORTERS = frozenset({"conformance.child.importer", __name__})
IMPORTS_FOR = sys.stdlib_module_names | OUR_IMPORTERS
CALLS_FOR = IMPORTS_FOR | {"numpy", "pandas", "joblib"}
# How far into wrappers, such as functools.partial, a graded symbol is followed.
DEPTH = 3


class Watch:
    """The watched names, and those that have been used."""

    def __init__(self, names: Iterable[str], scratch: str) -> None:
        self.used: set[str] = set()
        # The candidate's files, and among them those that are the instructor's.
        self.files: set[str] = set()
        self.excused_files: set[str] = set()
        self._names = tuple(names)
        self._scratch = scratch + os.sep
        self._marked: dict[str, Any] = {}
        self._excused = False
        self._importing = 0
        self._module_count = 0
        self._originals: list[tuple[Any, str, Any]] = []

    def begin(self) -> None:
        """Mark what is loaded already, and look again after every import."""
        if self._names:
            for module, name in ((builtins, "__import__"), (importlib, "import_module")):
                original = getattr(module, name)
                self._replace(module, name, original, self._following(original))
            self._mark_loaded()

    def end(self) -> None:
        """Take the marks off, as the next candidate may be allowed what this one was not."""
        # A library that was imported meanwhile may have kept hold of our import_module.
        self._names = ()
        while self._originals:
            setattr(*self._originals.pop())

    @contextmanager
    def excusing(self, excused: bool) -> Iterator[None]:
        """Run a block whose uses do not count, if so excused."""
        before, self._excused = self._excused, self._excused or excused
        try:
            yield
        finally:
            self._excused = before

    def note_import(self, module: str) -> None:
        """Count the import of a module as use of each watched one that holds it."""
        for name in self._names:
            if _within(module, name) and name not in self._marked:
                self.used.add(name)

    def note_symbol(self, symbol: Any, depth: int = DEPTH) -> None:
        """Count a graded symbol that is, inherits from or wraps something watched."""
        if not self._names or isinstance(symbol, ModuleType):
            return
        kinds = inspect.getmro(symbol) if isinstance(symbol, type) else (symbol, type(symbol))
        for kind in kinds:
            self.used.update(name for name, marked in self._marked.items() if marked is kind)
        if isinstance(symbol, type | FunctionType) and depth == DEPTH:
            self.note_import(str(symbol.__module__))
        if isinstance(symbol, type):
            parts = [part for kind in kinds[:-1] for part in vars(kind).values()]
        elif isinstance(symbol, FunctionType):
            parts = list(vars(symbol).values())
        else:
            parts = [part for part in gc.get_referents(symbol)[:50] if part is not type(symbol)]
        for part in parts if depth else ():
            self.note_symbol(part, depth - 1)

    def _replace(self, holder: Any, name: str, original: Any, marked: Any) -> None:
        setattr(holder, name, marked)
        self._originals.append((holder, name, original))

    def _following(self, original: Callable[..., Any]) -> Callable[..., Any]:
        def follow(name: str, *args: Any, **kwargs: Any) -> Any:
            if not self._importing and self._is_candidate(sys._getframe(1), name, IMPORTS_FOR):
                fromlist = args[2] if len(args) > 2 else kwargs.get("fromlist")
                wanted = [f"{name}.{part}" for part in fromlist or ()]
            else:
                wanted = None
            self._importing += 1
            try:
                return original(name, *args, **kwargs)
            finally:
                self._importing -= 1
                if not self._importing:
                    self._mark_loaded()
                for module in () if wanted is None else (name, *wanted):
                    self.note_import(module)

        return follow

    def _is_candidate(self, frame: FrameType | None, watched: str, via: frozenset[str]) -> bool:
        """Return whether the candidate is behind this frame, and no library or the harness."""
        while frame is not None and not self._excused:
            filename = frame.f_code.co_filename.partition(", cell ")[0]
            if filename in self.files or filename.startswith(self._scratch):
                return filename not in self.excused_files
            module = str(frame.f_globals.get("__name__", ""))
            library = module.partition(".")[0]
            passes_on = module in via or library in via
            is_own_business = library == watched.partition(".")[0] and module not in OUR_IMPORTERS
            if is_own_business or not (passes_on or filename == "<string>"):
                return False
            frame = frame.f_back
        return False

    def _note_call(self, name: str, via: frozenset[str] = CALLS_FOR) -> None:
        if name not in self.used and self._is_candidate(sys._getframe(2), name, via):
            self.used.add(name)

    def _mark_loaded(self) -> None:
        if len(sys.modules) == self._module_count:
            return
        self._module_count = len(sys.modules)
        self._importing += 1
        try:
            for name in self._names:
                if name in sys.modules:
                    self._mark_modules(name)
                elif name not in self._marked:
                    self._mark_object(name)
        finally:
            self._importing -= 1

    def _mark_modules(self, watched: str) -> None:
        """Catch a module that was reached with no import, as through sys.modules."""
        note_call = self._note_call

        class Marked(ModuleType):
            def __getattribute__(self, attribute: str) -> Any:
                if not attribute.startswith("__"):
                    note_call(watched, via=frozenset())
                return ModuleType.__getattribute__(self, attribute)

        for module in _modules_within(watched):
            if type(module) is ModuleType:
                self._replace(module, "__class__", ModuleType, Marked)

    def _mark_object(self, name: str) -> None:
        parts = name.split(".")
        loaded = [n for n in range(1, len(parts)) if ".".join(parts[:n]) in sys.modules]
        if not loaded:
            return
        module = ".".join(parts[: loaded[-1]])
        holder = None
        found: Any = sys.modules[module]
        for part in parts[loaded[-1] :]:
            # Asking a module for an attribute that it lacks could start an import.
            is_module = isinstance(found, ModuleType)
            holder, found = (
                found,
                vars(found).get(part) if is_module else getattr(found, part, None),
            )
        if not callable(found):
            return
        self._marked[name] = found
        if isinstance(found, type):
            with suppress(TypeError):
                self._mark_class(name, found)
                return
        marked = self._marked[name] = self._reporting(name, found)
        with suppress(AttributeError, TypeError):
            self._replace(holder, parts[-1], found, marked)
        # The same object under its private names.
        for one in _modules_within(parts[0]):
            for attribute in {parts[-1], getattr(found, "__name__", "")}:
                if vars(one).get(attribute) is found:
                    self._replace(one, attribute, found, marked)

    def _mark_class(self, name: str, kind: type) -> None:
        members = {key: one for key, one in vars(kind).items() if not key.startswith("__")}
        for attribute, member in (members | {"__init__": kind.__init__}).items():  # type: ignore[misc]
            if isinstance(member, FunctionType):
                self._replace(kind, attribute, member, self._reporting(name, member))

    def _reporting(self, name: str, original: Any) -> Any:
        if not isinstance(original, FunctionType):
            return _Reporter(original, functools.partial(self._note_call, name))

        @functools.wraps(original)
        def report(*args: Any, **kwargs: Any) -> Any:
            self._note_call(name)
            return original(*args, **kwargs)

        return report


class _Reporter:
    """Stands in for a callable object, such as a ufunc or scipy.stats.norm, and its methods."""

    def __init__(self, original: Any, note_call: Callable[[], None]) -> None:
        self.__wrapped__ = original
        self.__note_call = note_call

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        self.__note_call()
        return self.__wrapped__(*args, **kwargs)

    def __getattr__(self, attribute: str) -> Any:
        if not attribute.startswith("_"):
            self.__note_call()
        return getattr(self.__wrapped__, attribute)


def _within(module: str, package: str) -> bool:
    return module == package or module.startswith(package + ".")


def _modules_within(package: str) -> list[ModuleType]:
    similar = [name for name in list(sys.modules) if name.startswith(package)]
    found = [sys.modules.get(name) for name in similar if _within(name, package)]
    return [module for module in found if isinstance(module, ModuleType)]
