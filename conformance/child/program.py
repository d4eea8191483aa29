"""Which statements of a file bind each name, and which may change its object."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from conformance.child.layout import SUBCLASS_HOOKS, File, Layout, Statement
from conformance.child.scanner import root
from conformance.child.uses import ARGUMENT, RESULT, SHOWING, Uses
from conformance.errors import UsageError

# Stands for the state of the candidate's other files.
SIBLINGS = "<siblings>"
# Stands for the folders that files may be written in.
FOLDERS = "<folders>"
# Reach names without spelling them out.
DYNAMIC = frozenset({"globals", "eval", "exec"})
# Libraries that show results and compute none.
PRESENTATION = frozenset(
    {"IPython", "bokeh", "google", "graphviz", "ipywidgets", "matplotlib", "mpl_toolkits"}
    | {"plotly", "pydot", "pydotplus", "pylab", "seaborn"}
)
CONFIGURING = re.compile(r"set|config|update|enable|register|insert|append|extend|chdir|addsite")
SAVING = re.compile(r"save|dump|write|to_")
OPENING = re.compile(r"open$|save|dump|write|FileHandler|basicConfig")


class Program:
    """An index of one file's statements, by their position."""

    def __init__(self, file: File, layout: Layout) -> None:
        self.statements = layout.expanded(file)
        self.binders: dict[str, list[int]] = defaultdict(list)
        self.definitions: dict[str, list[int]] = defaultdict(list)
        # Imports of the candidate's other files, and the library behind each other import.
        self.siblings: dict[int, Path] = {}
        self.libraries: dict[str, str] = {}
        self.sibling_names: dict[str, Path] = {}
        self._aliases: dict[str, set[str]] = defaultdict(set)
        self._users: dict[str, set[str]] = defaultdict(set)
        self._layout = layout
        for index, statement in enumerate(self.statements):
            self._index(index, statement, layout.source_of(statement.piece.node, file))
        bodies = [
            (statement.uses.binds, method, body)
            for statement in self.statements
            for method, body in statement.uses.bodies
        ]
        self._changing = file.argument_changers
        self._rebound = {name for _, _, body in bodies for name in body.binds}
        self._hooked = any(SUBCLASS_HOOKS & (body.words | {method}) for _, method, body in bodies)
        for name, callee, argument in {r for one in self.statements for r in one.uses.results}:
            self._aliases[name] |= (
                self._held_by_result(callee, argument) if name != RESULT else set()
            )
        self.changers: dict[str, list[int]] = defaultdict(list)
        for index, statement in enumerate(self.statements):
            for name in self._changed_by(statement):
                if not self._is_constant(name):
                    self.changers[name].append(index)
        # The functions and classes that change each global when they are used.
        self.writers: dict[str, set[str]] = defaultdict(set)
        for names, _, body in bodies:
            changed = {name for name in self._changed_in(body) if not self._is_constant(name)}
            for name in body.binds | changed:
                self.writers[name] |= names

    def users_of(self, names: Iterable[str], barrier: str = "") -> set[str]:
        """Return the names, and all that are built on them without passing the barrier."""
        found = set(names) - {barrier}
        pending = list(found)
        while pending:
            more = self._users[pending.pop()] - found - {barrier}
            found |= more
            pending += more
        return found

    def _index(self, index: int, statement: Statement, sibling: Path | None) -> None:
        uses, node = statement.uses, statement.piece.node
        is_lambda = isinstance(node, ast.Assign) and isinstance(node.value, ast.Lambda)
        defines = is_lambda or isinstance(node, ast.FunctionDef | ast.ClassDef)
        for name in uses.binds:
            self.binders[name].append(index)
            if defines:
                self.definitions[name].append(index)
        for name in uses.reads.union(*(body.reads for _, body in uses.bodies)):
            self._users[name] |= uses.binds
        for name, other in uses.aliases:
            self._aliases[name].add(other)
        if sibling is not None:
            self.siblings[index] = sibling
            self.sibling_names |= dict.fromkeys(uses.binds, sibling)
        else:
            self.libraries |= {name: top_level(module) for name, module in uses.imports.items()}

    def _held_by_result(self, callee: str, argument: str) -> set[str]:
        """Return the names whose objects may be changed through the result of this call."""
        statements = [self.statements[index] for index in self.definitions.get(callee, ())]
        bodies = [body for statement in statements for _, body in statement.uses.bodies]
        if any(isinstance(statement.piece.node, ast.ClassDef) for statement in statements):
            kept = {attribute for body in bodies for attribute in body.kept}
            return {argument} if any(kept & body.altered for body in bodies) else set()
        return {argument if name == ARGUMENT else name for body in bodies for name in body.returns}

    def _is_constant(self, name: str) -> bool:
        """Return whether the name only ever holds a number or a string, which nothing can change."""
        nodes = [self.statements[index].piece.node for index in self.binders.get(name, ())]
        return (
            bool(nodes)
            and name not in self._rebound
            and all(
                isinstance(node, ast.Assign | ast.AnnAssign)
                and isinstance(node.value, ast.Constant)
                and node.value.value is not None
                for node in nodes
            )
        )

    def _changed_by(self, statement: Statement) -> set[str]:
        uses, node = statement.uses, statement.piece.node
        changed = self._changed_in(uses, decorating=isinstance(node, ast.FunctionDef))
        if isinstance(node, ast.ClassDef):
            bases = {root(base) for base in node.bases}
            changed |= bases & self.definitions.keys() if self._hooked else set()
            # The hook that collects subclasses may be in the file of the base class.
            if any(self._is_stateful(base, uses) for base in bases):
                changed.add(SIBLINGS)
        # `import a.b` gives `a` an attribute, whichever name `a` goes by.
        if isinstance(node, ast.Import) and "." in node.names[0].name and not node.names[0].asname:
            changed.add(library_state(top_level(node.names[0].name)))
        if any(SAVING.match(word) for word in uses.words | uses.calls):
            changed |= {word for word in uses.words if "." in word}
        if {"mkdir", "makedirs"} & (uses.words | uses.calls) and not statement.uses.bodies:
            changed.add(FOLDERS)
        if uses.calls & {"exec", "globals", "locals"} or ("sys", "modules") in uses.attributes:
            changed.add(library_state("sys"))
        return changed - {library_state(name) for name in PRESENTATION}

    def _changed_in(self, uses: Uses, decorating: bool = False) -> set[str]:
        changed = set(uses.changes)
        for name, method in uses.orders:
            if name in self.libraries and name not in self.definitions:
                changed |= {name} if CONFIGURING.match(method) else set()
            elif name not in self.sibling_names or self._is_stateful(name, uses):
                changed.add(name)
        for name, callee, argument in uses.results:
            changed |= self._held_by_result(callee, argument) if name == RESULT else set()
        for callee, name, for_effect in uses.handed:
            if name not in self.libraries and self._may_change(
                callee, name, for_effect, decorating
            ):
                changed.add(name)
        for name in uses.calls:
            if self._is_stateful(name, uses) or (
                name in self.libraries and CONFIGURING.match(name)
            ):
                changed.add(name)
        pending = list(changed)
        while pending:
            more = self._aliases[pending.pop()] - changed - self.libraries.keys()
            changed |= more
            pending += more
        if changed & self.sibling_names.keys():
            changed.add(SIBLINGS)
        borrowed = changed & self.libraries.keys() - self.definitions.keys()
        return changed - borrowed - {""} | {library_state(self.libraries[n]) for n in borrowed}

    def _may_change(self, callee: str, argument: str, for_effect: bool, decorating: bool) -> bool:
        if callee in self.definitions:
            return callee in self._changing
        if other := self._file_behind(callee):
            known = callee in other.functions
            return callee in other.argument_changers if known else for_effect
        if callee in SHOWING or self.libraries.get(callee) in PRESENTATION:
            return False
        owner = self._file_behind(argument)
        is_function = argument in self.definitions or bool(owner and argument in owner.functions)
        return for_effect and (decorating or not is_function)

    def _is_stateful(self, name: str, uses: Uses) -> bool:
        """Return whether this use of a name from another file may change that file's state."""
        if (other := self._file_behind(name)) is None:
            return False
        node = self.statements[self.binders[name][-1]].piece.node
        if isinstance(node, ast.ImportFrom) and node.names[0].name in other.functions:
            return node.names[0].name in other.stateful
        wanted = {attribute for owner, attribute in uses.attributes if owner == name}
        # An object, or something that the other file has from a third, may do anything.
        ordered = any(owner == name for owner, _ in uses.orders)
        return bool(wanted & other.stateful or (ordered and wanted - other.functions))

    def _file_behind(self, name: str) -> File | None:
        with suppress(KeyError, UsageError):
            return self._layout.file(self.sibling_names[name])
        return None


def top_level(module: str) -> str:
    """Return the library that a module belongs to."""
    return module.partition(".")[0]


def library_state(library: str) -> str:
    """Return the name that stands for the settings of a library."""
    return f"<{library}>"
