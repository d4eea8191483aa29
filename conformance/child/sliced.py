"""A module whose top-level code runs only as far as the names asked of it require."""

import __future__

import ast
import os
import sys
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

from conformance.child.program import Program
from conformance.child.slicing import Slice
from conformance.child.sources import Piece
from conformance.observe import describe
lazy from conformance.child.importer import Importer

ABSENT = object()


class Deferred:
    """Stands in for a global until it is first called or asked for an attribute."""

    def __init__(self, produce: Callable[[], Any]) -> None:
        self.__produce = produce

    def __getattr__(self, name: str) -> Any:
        return getattr(self.__produce(), name)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.__produce()(*args, **kwargs)


class Execution:
    """Runs slices of one file in its module. No statement is run twice."""

    def __init__(self, module: ModuleType, place: Path, importer: Importer) -> None:
        self.file = importer.layout.file(place)
        self.program = Program(self.file, importer.layout)
        self.namespace = vars(module)
        # Names that hold something else, whatever the file says.
        self.given: dict[str, Any] = {}
        self.attributes: set[tuple[str, str]] = set()
        self._importer = importer
        self._bound: dict[int, dict[str, Any]] = {}
        self._errors: dict[str, BaseException] = {}
        self._asked: dict[str | None, BaseException | None] = {}
        self._depth = 0
        self._flags = 0
        if self.program.libraries.get("annotations") == "__future__":
            self._flags = __future__.annotations.compiler_flag

    def provide(self, name: str | None) -> None:
        """Run what the name needs, or with None only what the file does to other files.

        Raise the error that keeps the name, or something that it cannot do without, undefined.
        """
        if name not in self._asked:
            self._asked[name] = None
            chosen = Slice(self.program, name, self.given)
            self._run(chosen)
            self.attributes |= chosen.attributes()
            self._asked[name] = self._account_for_missing(chosen)
        if error := self._asked[name]:
            self.namespace.pop(name or "", None)
            raise error

    def _run(self, chosen: Slice) -> None:
        self.namespace.update(self.given)
        settled = dict(self.namespace)
        self._depth += 1
        try:
            for index in sorted(chosen.chosen.keys() | self.program.siblings.keys()):
                if index in chosen.chosen:
                    self._step(index, chosen)
                if not self.program.statements[index].piece.main_only:
                    self._importer.import_for_effect(index, self.program)
        finally:
            self._depth -= 1
        self.namespace.update(settled)
        if self._depth:
            return
        # A name left at an intermediate value must be worked out afresh if it is asked for.
        for name in self.namespace.keys() - settled.keys() - chosen.final.keys():
            affecting = self.program.binders.get(name, []) + self.program.changers.get(name, [])
            if name in self.program.writers or not self._bound.keys() >= set(affecting):
                del self.namespace[name]

    def _step(self, index: int, chosen: Slice) -> None:
        statement, namespace = self.program.statements[index], self.namespace
        if index in self._bound:
            namespace.update(self._bound[index])
            return
        if chosen.can_wait(index):
            (name,) = statement.uses.binds
            namespace[name] = Deferred(lambda: self._import_now(statement.piece, name))
            return
        self._bound[index] = {}
        before = dict(namespace)
        self._attempt(index, chosen.chosen[index], chosen.seconds_for(index))
        changed = [name for name, new in namespace.items() if before.get(name, ABSENT) is not new]
        from_library = statement.imported is not None and index not in self.program.siblings
        for name in changed:
            spoilt = not callable(namespace[name]) or (from_library and name in before)
            if spoilt and chosen.protects(name, index):
                namespace[name] = before.get(name, namespace["__builtins__"].get(name))
            elif "*" in statement.uses.binds and chosen.relies_on_star(name):
                self._importer.watch.note_import(statement.imported or "")
        namespace.update(self.given)
        names = statement.uses.binds.union(changed) & namespace.keys()
        self._bound[index] = {name: namespace[name] for name in names}

    def _attempt(self, index: int, firm: bool, seconds: float | None) -> None:
        statement, importer = self.program.statements[index], self._importer
        path = list(sys.path)
        try:
            with importer.watch.excusing(not firm), importer.leash.holding(seconds):
                self._execute(statement.piece)
        except BaseException as error:
            # The first failure is the one to report, not the NameErrors that follow from it.
            missing = error.name if isinstance(error, NameError) else None
            cause = self._errors.get(missing or "", error)
            self._errors |= dict.fromkeys(statement.uses.binds, cause)
            if firm and cause is error and statement.piece.error is None:
                importer.notes.append(f"A top-level statement failed: {explain(error)}")
        if sys.path != path:
            # Last, so that the candidate's files never hide a library from the harness.
            sys.path[:] = path + [os.path.abspath(new) for new in sys.path if new not in path]

    def _execute(self, piece: Piece) -> None:
        if piece.error is not None:
            raise piece.error
        tree = ast.Module([piece.node], [])
        exec(compile(tree, piece.filename, "exec", self._flags, dont_inherit=True), self.namespace)

    def _import_now(self, piece: Piece, name: str) -> Any:
        self._execute(piece)
        return self.namespace[name]

    def _account_for_missing(self, chosen: Slice) -> BaseException | None:
        """Return why an unavoidable name is undefined. Others may never be reached."""
        fatal = None
        for name, firm in chosen.final.items():
            if name in self.namespace or name in self.namespace["__builtins__"]:
                continue
            from_star = firm and chosen.relies_on_star(name)
            error = self._errors.get(name) or (self._errors.get("*") if from_star else None)
            if error is not None and firm and chosen.cannot_avoid(name):
                fatal = fatal or error
            elif error is not None:
                self._importer.missing[name] = explain(error)
        return fatal


def explain(error: BaseException) -> str:
    """Return one line that says what went wrong, and where in the candidate's files."""
    if isinstance(error, SyntaxError) and error.filename:
        where = f"{Path(error.filename).name}, line {error.lineno}"
        return f"{type(error).__name__}: {error.msg} ({where})"
    raised = describe(error)
    text = " ".join(f"{raised.kind}: {raised.message}".split()).removesuffix(":")
    return f"{text} ({raised.where})" if raised.where[:1] not in ("", "<") else text
