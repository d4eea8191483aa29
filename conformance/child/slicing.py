"""Chooses the top-level statements that one name needs.

A statement is firm if the name cannot do without it. It is doubtful if it merely might matter:
it serves a method that nothing calls, or it tries the candidate out and touches a global on the
way. Doubtful statements are run too, but may be cut short, and what they use is not held against
the candidate.
"""

import ast
import builtins
import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cached_property

from conformance.child.leash import CHANGING_SECONDS, DOUBTFUL_SECONDS
from conformance.child.program import (
    DYNAMIC,
    FOLDERS,
    OPENING,
    PRESENTATION,
    SIBLINGS,
    Program,
    library_state,
    top_level,
)
from conformance.child.uses import Uses

# Methods that are called from outside. Any other counts once needed code mentions its name.
ENTRY = re.compile(r"$|__|fit|train|build|predict|transform|inverse_|decision_|score_samples")
# Methods for the author's own eyes, which often read the notebook's data set.
REPORTING = re.compile(r"plot|show|draw|vis|display|print|anim|test|demo|compare|accuracy|score$")
# Their `import *` replaces built-in names such as sum and pow, and each other's log and exp.
SHADOWING = frozenset({"numpy", "math", "cmath", "pylab", "scipy", "random", "operator", "sympy"})


class Slice:
    """The statements that give a name its final value, and let that value work when called."""

    def __init__(self, program: Program, wanted: str | None, given: Collection[str] = ()) -> None:
        # Position of each chosen statement, and whether it is firm.
        self.chosen: dict[int, bool] = {}
        # Names that must hold their last value, and whether they are firm.
        self.final: dict[str, bool] = {}
        self._program = program
        self._wanted = wanted or ""
        self._given = given
        self._end = len(program.statements)
        self._defined_at = max(program.definitions.get(self._wanted, [self._end]))
        self._demos = program.users_of([self._wanted])
        self._code: list[Uses] = []
        self._called = {self._wanted} | {
            name for one in program.statements for _, b in one.uses.bodies for name in b.calls
        }
        self._words: set[str] = set()
        self._firm_names: set[str] = set()
        self._unmentioned: dict[str, list[Uses]] = defaultdict(list)
        self._seen: set[tuple[str, int, bool]] = set()
        self._pending = [(wanted or SIBLINGS, self._end, bool(wanted))]
        self._close()
        for method, bodies in self._unmentioned.items():
            for body in bodies:
                if REPORTING.match(method):
                    self._code.append(body)
                    self._pending += [(n, self._end, False) for n in body.reads & self._cheap]
                else:
                    self._need_all(body, self._end, firm=False)
        for name in (library_state("sys"), library_state("os")):
            self._pending.append((name, self._end, False))
        self._close()

    def protects(self, name: str, index: int) -> bool:
        """Return whether this is a function that later cells must not take away.

        Notebooks go on to say `accuracy = accuracy(y, p)` or `sum = 0`, or import a library's
        version for comparison.
        """
        is_function = name in self._program.definitions or hasattr(builtins, name)
        return index > self._defined_at and is_function and name in self._called

    def seconds_for(self, index: int) -> float | None:
        """Return how long a statement may take, or None if nothing could stand in for it."""
        if not self.chosen[index]:
            return DOUBTFUL_SECONDS
        statement, binders = self._program.statements[index], self._program.binders
        needed = statement.uses.binds & self._firm_names
        defines = statement.imported or statement.uses.bodies
        return None if defines or any(len(binders[n]) == 1 for n in needed) else CHANGING_SECONDS

    def can_wait(self, index: int) -> bool:
        """Return whether this import can be left until its name is first used."""
        program, statement = self._program, self._program.statements[index]
        module = statement.imported
        if module is None or (self.chosen[index] and top_level(module) not in PRESENTATION):
            return False
        (name,) = statement.uses.binds
        return (
            name in self.final
            and name != self._wanted
            and all(program.statements[i].imported == module for i in program.binders[name])
            and not any(name in program.statements[i].uses.reads for i in self.chosen)
            and not self.is_passed_around(name)
        )

    def is_passed_around(self, name: str) -> bool:
        """Return whether the chosen code does more with a name than call it or read from it."""
        return any(name in uses.bare for uses in self._code)

    def cannot_avoid(self, name: str) -> bool:
        """Return whether firm code reads the name outside any `if`, `try` or annotation."""
        statements = self._program.statements
        pending: list[ast.AST] = [
            statements[i].piece.node for i, firm in self.chosen.items() if firm
        ]
        while pending and name != self._wanted:
            match node := pending.pop():
                case ast.Name(found, ast.Load()) if found == name:
                    return True
                case ast.If(test) | ast.IfExp(test):
                    pending.append(test)
                case ast.Try() | ast.TypeAlias() | ast.arg():
                    pass
                case ast.FunctionDef(returns=annotation) | ast.AnnAssign(annotation=annotation):
                    pending += (one for one in ast.iter_child_nodes(node) if one is not annotation)
                case _:
                    pending += ast.iter_child_nodes(node)
        return name == self._wanted

    def relies_on_star(self, name: str) -> bool:
        """Return whether firm code reads a name that only an `import *` can have supplied."""
        unbound = not self._program.binders.get(name) and not hasattr(builtins, name)
        return unbound and name.isidentifier() and name in self._firm_names

    def attributes(self) -> set[tuple[str, str]]:
        """Return each `name.attribute` that the chosen code mentions."""
        return {pair for uses in self._code for pair in uses.attributes}

    def _close(self) -> None:
        while self._pending:
            need = self._pending.pop()
            if need not in self._seen and need[0] not in self._given:
                self._seen.add(need)
                self._need(*need)
            if not self._pending:
                self._pending = [need for need in self._earlier_values() if need not in self._seen]

    def _earlier_values(self) -> Iterator[tuple[str, int, bool]]:
        """Yield the needs of functions that are called before a global has its last value."""
        program = self._program
        for name, firm in self.final.items():
            if len(program.binders.get(name, ())) > 1 and name not in self._given:
                users = program.users_of([name])
                for index, chosen_firmly in self.chosen.items():
                    if program.statements[index].uses.reads & users:
                        yield name, index, firm and chosen_firmly

    def _need(self, name: str, before: int, firm: bool) -> None:
        """Choose what gives the name its value at that position."""
        program = self._program
        if firm:
            self._firm_names.add(name)
        if before == self._end:
            self.final[name] = firm or self.final.get(name, False)
        if name in program.libraries:
            self._pending.append((library_state(program.libraries[name]), self._end, False))
        if name in program.sibling_names:
            self._pending.append((SIBLINGS, self._end, False))
        every = program.binders.get(name, [])
        # What a script does under `if __name__ == "__main__"` is only a last resort.
        usual = [i for i in every if not program.statements[i].piece.main_only]
        main_too = bool(every) and not usual
        binders = [i for i in usual or every if not self._spoils(name, i)]
        earlier = [i for i in binders if i < before]
        first = max((i for i in earlier if self._settles(i)), default=-1)
        last = min((i for i in binders if i >= before and self._settles(i)), default=self._end)
        for index in (i for i in earlier if i >= first):
            doubtful = self._is_demo(index) or self.protects(name, index)
            self._choose(index, firm and (len(earlier) == 1 or not doubtful))
        for index in self._changers(name):
            if first < index <= last and (
                main_too or not program.statements[index].piece.main_only
            ):
                self._choose(index, firm and not self._is_demo(index))
        if name.isidentifier():
            unknown = not earlier and not hasattr(builtins, name)
            for index in program.binders.get("*", []):
                library = top_level(program.statements[index].imported or "numpy")
                if first < index < before and (unknown or library in SHADOWING):
                    self._choose(index, False)

    def _changers(self, name: str) -> list[int]:
        """Return the statements that change the name, themselves or through a function."""
        program = self._program
        direct = program.changers.get(name, [])
        # What the candidate does to a global when it is tried out is nothing that it needs.
        writers = program.users_of(program.writers.get(name, ()), barrier=self._wanted)
        if not writers:
            return direct
        return direct + [i for i, one in enumerate(program.statements) if one.uses.reads & writers]

    def _settles(self, index: int) -> bool:
        """Return whether the statement makes earlier values of its name irrelevant."""
        statement = self._program.statements[index]
        node = statement.piece.node
        if isinstance(node, ast.Assign):
            return not statement.uses.reads and statement.piece.error is None
        return isinstance(node, ast.FunctionDef | ast.ClassDef)

    def _spoils(self, name: str, index: int) -> bool:
        """Return whether the statement plainly replaces a protected function by something else."""
        program, statement = self._program, self._program.statements[index]
        if name not in program.definitions or not self.protects(name, index):
            return False
        if statement.uses.bodies or statement.piece.error or index in program.siblings:
            return False
        return name in statement.uses.calls or not statement.uses.reads & program.definitions.keys()

    def _is_demo(self, index: int) -> bool:
        statement = self._program.statements[index]
        if isinstance(statement.piece.node, ast.FunctionDef | ast.ClassDef):
            return False
        uses = statement.uses
        tried = uses.calls | {name for name, _ in uses.attributes} - uses.changes
        return bool(tried & self._demos) or isinstance(statement.piece.node, ast.While)

    def _choose(self, index: int, firm: bool) -> None:
        if index in self.chosen and (self.chosen[index] or not firm):
            return
        self.chosen[index] = firm
        uses = self._program.statements[index].uses
        self._need_all(uses, index, firm)
        for method, body in uses.bodies:
            if firm and method not in self._words and not ENTRY.match(method):
                self._unmentioned[method].append(body)
            else:
                self._need_all(body, self._end, firm)

    def _need_all(self, uses: Uses, before: int, firm: bool) -> None:
        self._code.append(uses)
        self._pending += [(name, before, firm) for name in uses.reads]
        self._pending += [(word, before, firm) for word in uses.words if "." in word]
        if any(map(OPENING.match, uses.words | uses.calls)):
            self._pending.append((FOLDERS, before, False))
        if uses.imports_locally:
            self._pending.append((SIBLINGS, self._end, False))
        if uses.reads & DYNAMIC or ("sys", "modules") in uses.attributes:
            self._pending += [(name, before, False) for name in uses.words | self._simple]
        if firm:
            self._words |= uses.words
            for method in uses.words & self._unmentioned.keys():
                for body in self._unmentioned.pop(method, []):
                    self._need_all(body, self._end, firm)

    @cached_property
    def _simple(self) -> set[str]:
        """The names that eval or globals() may be after without spelling them out."""
        return self._cheap | {
            name
            for one in self._program.statements
            if isinstance(one.piece.node, ast.Assign)
            and not isinstance(one.piece.node.value, ast.Call)
            for name in one.uses.binds
        }

    @cached_property
    def _cheap(self) -> set[str]:
        """The names that are not the result of a computation."""
        names = set(self._program.definitions)
        for statement in self._program.statements:
            node = statement.piece.node
            simple = isinstance(node, ast.Assign) and not statement.uses.reads
            if simple or statement.imported:
                names |= statement.uses.binds
        return names
