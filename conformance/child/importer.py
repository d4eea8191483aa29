"""Makes modules of the candidate's files, and answers the import statements in them.

These files get an `__import__` of their own, so a `reference.py` or `random.py` among them is
found by its siblings and by nobody else.
"""

import ast
import builtins
import importlib
import linecache
import re
import sys
from contextlib import suppress
from functools import partial
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn

from conformance.child.layout import File, Layout, library_place
from conformance.child.leash import Leash
from conformance.child.program import Program
from conformance.child.sliced import Execution, explain
from conformance.child.watch import Watch
from conformance.errors import UsageError

# The notebook's progress bar raises an error anywhere else.
STAND_INS = {"tqdm.notebook": "tqdm.auto"}
NOT_IN_A_NAME = re.compile(r"\W")


class Importer:
    """The modules of one candidate, each made once whatever names it is imported by."""

    def __init__(self, layout: Layout, watch: Watch, swaps: dict[str, Any]) -> None:
        self.layout = layout
        self.watch = watch
        self.leash = Leash()
        self.notes: list[str] = []
        # Why each global that a job may yet reach was left undefined.
        self.missing: dict[str, str] = {}
        self._swaps = swaps
        self._modules: dict[Path, ModuleType] = {}
        self._executions: dict[Path, Execution] = {}

    def open(self, path: Path) -> tuple[ModuleType, list[str]]:
        """Return the module of a file that a target names, and the names that it binds."""
        module = self._module(path)
        execution = self._execution(path)
        # The file may use a swapped helper that it never got as far as defining.
        execution.given |= {
            name: value
            for name, value in self._swaps.items()
            if not execution.program.binders.get(name) or name in execution.program.libraries
        }
        names = [name for name, places in execution.program.binders.items() if places]
        return module, [name for name in names if name != "*"]

    def import_for_effect(self, index: int, program: Program) -> None:
        """Let an imported file register or patch things, even if no name is wanted from it."""
        if index not in program.siblings:
            return
        place, node = program.siblings[index], program.statements[index].piece.node
        inner = (
            self.layout.child(place, node.names[0].name)
            if isinstance(node, ast.ImportFrom)
            else None
        )
        for one in filter(None, (place, inner)):
            with suppress(UsageError, RecursionError):
                self._start(one)

    def settle(self) -> None:
        """Work out now each `sibling.name` that would otherwise be worked out during a job."""
        done: set[tuple[Path, str, str]] = set()
        while (
            todo := {
                (place, *pair) for place, one in self._executions.items() for pair in one.attributes
            }
            - done
        ):
            done |= todo
            for place, name, attribute in sorted(todo):
                module = self._executions[place].namespace.get(name)
                if isinstance(module, ModuleType) and vars(module).get("__sliced__"):
                    with suppress(Exception):
                        getattr(module, attribute)

    def _start(self, place: Path) -> ModuleType:
        """Return the module, once it and its packages have had their effects."""
        if (place.parent / "__init__.py").is_file() and place.parent != place:
            self._start(place.parent)
        self._execution(place).provide(None)
        return self._module(place)

    def _execution(self, place: Path) -> Execution:
        if place not in self._executions:
            module = self._module(place)
            execution = self._executions[place] = Execution(module, place, self)
            program, file = execution.program, execution.file
            execution.given |= {
                name: value
                for name, value in self._swaps.items()
                if program.binders.get(name) and name not in program.libraries
            }
            vars(module)["__builtins__"] = vars(builtins) | {
                "__import__": partial(self._import, file),
                "display": print,
                "input": _no_input,
            }
            self.watch.files.add(str(file.path))
            for name, text in file.parsed.texts.items():
                linecache.cache[name] = (len(text), None, text.splitlines(keepends=True), name)
            errors = [piece.error for piece in file.parsed.pieces if piece.error]
            self.notes += [
                f"Code that does not parse was left out: {explain(e)}" for e in errors[:5]
            ]
        return self._executions[place]

    def _module(self, place: Path) -> ModuleType:
        if place not in self._modules:
            name = NOT_IN_A_NAME.sub("_", place.name if place.is_dir() else place.stem)
            if (place.parent / "__init__.py").is_file() and place.parent != place:
                name = f"{self._module(place.parent).__name__}.{name}"
            while name in sys.modules or ("." not in name and library_place(name or "_")):
                name += "_candidate"
            module = self._modules[place] = sys.modules[name] = ModuleType(name)
            module.__spec__ = ModuleSpec(name, None, is_package=place.is_dir())
            vars(module).update(
                __sliced__=True,
                __file__=str(place / "__init__.py" if place.is_dir() else place),
                __package__=module.__spec__.parent,
                __getattr__=partial(self._attribute, place),
                __dir__=lambda: self.open(place)[1],
            )
            if place.is_dir():
                module.__path__ = module.__spec__.submodule_search_locations = [str(place)]
        return self._modules[place]

    def _attribute(self, place: Path, name: str) -> Any:
        """Answer for a name that the module does not have yet."""
        execution = self._execution(place)
        if name == "__all__" and not execution.program.binders.get(name):
            return [one for one in self.open(place)[1] if not one.startswith("_")]
        known = execution.program.binders.get(name) or name in execution.program.writers
        if known or not name.startswith("__"):
            if (place.parent / "__init__.py").is_file():
                self._start(place.parent)
            execution.provide(name)
            if name in execution.namespace:
                return execution.namespace[name]
        if place.is_dir() and (inner := self.layout.child(place, name)):
            return execution.namespace.setdefault(name, self._start(inner))
        raise AttributeError(f"module {self._module(place).__name__!r} has no attribute {name!r}")

    def _import(
        self,
        importer: File,
        name: str,
        globals: Any = None,
        locals: Any = None,
        fromlist: Any = (),
        level: int = 0,
    ) -> ModuleType:
        place = self.layout.locate("." * level + name, importer, frozenset(fromlist or ()))
        if place is None:
            name = STAND_INS.get(name, name) if fromlist else name
            return builtins.__import__(name, globals, locals, fromlist, level)
        module = self._start(place)
        if not fromlist and "." in name:
            return self._start(place.parents[name.count(".") - 1])
        for wanted in fromlist or ():
            if place.is_dir() and wanted != "*" and not hasattr(module, wanted):
                # A compiled extension is left to Python.
                with suppress(ModuleNotFoundError):
                    importlib.import_module(f"{module.__name__}.{wanted}")
        return module


def _no_input(prompt: object = "") -> NoReturn:
    raise EOFError("input() was called, but nobody is there to type an answer")
