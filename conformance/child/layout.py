"""Finds the candidate's own files from the names in its imports, and says what they define."""

import ast
import importlib.util
import stat
import sys
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path

from conformance.child.scanner import scan
from conformance.child.sources import Piece, parse
from conformance.child.uses import Uses
from conformance.errors import UsageError

PROJECT_DEPTH = 3
SUBCLASS_HOOKS = frozenset({"__init_subclass__", "__subclasses__", "__new__"})


@dataclass(frozen=True)
class Statement:
    """A top-level statement with its uses."""

    piece: Piece
    uses: Uses

    @property
    def imported(self) -> str | None:
        """The module that it imports from, if it is an import and nothing else."""
        is_import = isinstance(self.piece.node, ast.Import | ast.ImportFrom)
        return next(iter(self.uses.imports.values())) if is_import else None


class File:
    """A script, a notebook or a package's __init__.py, parsed once."""

    def __init__(self, path: Path, content: bytes) -> None:
        self.path = path
        self.parsed = parse(str(path), content)
        self.statements = [Statement(piece, scan(piece.node)) for piece in self.parsed.pieces]

    @cached_property
    def functions(self) -> set[str]:
        """The functions and classes that it defines."""
        nodes = (statement.piece.node for statement in self.statements)
        return {node.name for node in nodes if isinstance(node, ast.FunctionDef | ast.ClassDef)}

    @cached_property
    def argument_changers(self) -> set[str]:
        """The functions and classes that may change what they are given."""
        return {
            name
            for statement in self.statements
            if any(body.changes_argument for _, body in statement.uses.bodies)
            for name in statement.uses.binds
        }

    @cached_property
    def stateful(self) -> set[str]:
        """The functions and classes whose use may change one of the file's globals."""
        every = [statement.uses for statement in self.statements]
        imported = {"", *(name for uses in every for name in uses.imports)}
        found: set[str] = set()
        size = -1
        while size < len(found):
            size = len(found)
            for uses in every:
                for method, body in uses.bodies:
                    changed = body.binds | body.changes | {name for name, _ in body.orders}
                    if changed - imported or body.calls & found or method in SUBCLASS_HOOKS:
                        found |= uses.binds
        if any("__subclasses__" in body.words for uses in every for _, body in uses.bodies):
            return found | self.functions
        return found

    def attributes_of(self, module: str) -> frozenset[str]:
        """Return the attributes that are read from the module, under whatever name."""
        every = [statement.uses for statement in self.statements]
        every += [body for uses in every for _, body in uses.bodies]
        names = {name for uses in every for name, place in uses.imports.items() if place == module}
        pairs = {pair for uses in every for pair in uses.attributes}
        return frozenset(attribute for name, attribute in pairs if name in names | {module})


# The answers that follow each other in a worker are in the same files.
_parsed = cache(File)


class Layout:
    """The folders that a candidate imports from. A place is a file or a package's folder."""

    def __init__(self, roots: list[Path]) -> None:
        self.roots = roots
        # A submission's files are written here, and what lies above is not its own.
        self._scratch = Path.cwd()
        self._files: dict[Path, File] = {}
        self._written: dict[Path, bytes] = {}
        self._located: dict[tuple[str, Path, frozenset[str]], Path | None] = {}

    def file(self, place: Path) -> File:
        """Return the code of a place. A folder with no __init__.py has none."""
        path = place / "__init__.py" if place.is_dir() else place
        if path not in self._files:
            content = path.read_bytes() if path.is_file() else self._written.get(path, b"")
            self._files[path] = _parsed(path, content)
            for name, text in self._files[path].parsed.written.items():
                self._written[path.with_name(name)] = text.encode()
        return self._files[path]

    def child(self, folder: Path, name: str) -> Path | None:
        """Return the module or package of that name in the folder, in Python's order."""
        package, script = folder / name, folder / f"{name}.py"
        with suppress(OSError):
            if (package / "__init__.py").is_file():
                return package
            if script.is_file() or script in self._written:
                return script
            if package.is_dir():
                return package
            if (notebook := folder / f"{name}.ipynb").is_file():
                return notebook
        return None

    def locate(self, module: str, importer: File, names: frozenset[str]) -> Path | None:
        """Return the place that an import of these names means, or None if it is a library."""
        key = (module, importer.path, names)
        if key not in self._located:
            self._located[key] = None
            self._located[key] = self._locate(module, importer, names)
        return self._located[key]

    def source_of(self, node: ast.AST, importer: File) -> Path | None:
        """Return the place that an import of one name means, or None if it is a library."""
        if isinstance(node, ast.ImportFrom):
            module = "." * node.level + (node.module or "")
            return self.locate(module, importer, frozenset({node.names[0].name}))
        if isinstance(node, ast.Import):
            return self.locate(node.names[0].name, importer, frozenset())
        return None

    def expanded(self, file: File, seen: frozenset[Path] = frozenset()) -> list[Statement]:
        """Return the statements, with `from sibling import *` spelt out name by name."""
        statements = []
        for statement in file.statements:
            node = statement.piece.node
            place = self.source_of(node, file) if "*" in statement.uses.binds else None
            if place is None or not isinstance(node, ast.ImportFrom):
                statements.append(statement)
                continue
            for one in self._spell_out(node, place, seen | {file.path}):
                piece = replace(statement.piece, node=ast.copy_location(one, node))
                statements.append(Statement(piece, scan(ast.fix_missing_locations(piece.node))))
        return statements

    def _spell_out(
        self, node: ast.ImportFrom, place: Path, seen: frozenset[Path]
    ) -> list[ast.stmt]:
        try:
            file = self.file(place)
        except UsageError:
            return [node]
        theirs = [] if file.path in seen else self.expanded(file, seen)
        names = {name for one in theirs if not one.piece.main_only for name in one.uses.binds}
        names = {name for name in names if not name.startswith("_") and name != "*"}
        for one in theirs:
            if "__all__" in one.uses.binds and isinstance(one.piece.node, ast.Assign):
                names = set(one.uses.words)
            elif "__all__" in one.uses.reads:
                names |= one.uses.words - {"append", "extend"}
        # What the other file merely imports from a library is taken straight from there.
        borrowed: list[ast.stmt] = []
        own: set[str] = set()
        for one in theirs:
            if (
                one.imported
                and not one.imported.startswith(".")
                and not self.source_of(one.piece.node, file)
            ):
                borrowed += [copy(one.piece.node)] if one.uses.binds <= names | {"*"} else []
            else:
                own |= one.uses.binds
        names -= {name for one in theirs for name in one.uses.binds} - own
        single = (ast.ImportFrom(node.module, [ast.alias(n)], node.level) for n in sorted(names))
        return [*borrowed, *single]

    def _locate(self, module: str, importer: File, names: frozenset[str]) -> Path | None:
        parts = module.lstrip(".").split(".") if module.strip(".") else []
        level = len(module) - len(module.lstrip("."))
        folder = importer.path.parent
        if level:
            above = importer.path.parents
            return self._walk(above[level - 1], parts) if level <= len(above) else None
        named = [above.parent for above in importer.path.parents if above.name == parts[0]]
        roots = dict.fromkeys([folder, package_root(folder), *named, *self.roots])
        walked = (self._walk(root, parts) for root in roots)
        places = [place for place in walked if place is not None and place != importer.path]
        if not places:
            return self._in_project(importer, parts)
        library = library_place(parts[0])
        if len(places) == 1 and library is None:
            return places[0]
        # Several things have this name, so it means the one that has what is asked of it.
        names = names or importer.attributes_of(module)
        for place in places:
            installed = library is not None and place.is_relative_to(library)
            if not installed and names and self._offers(place, names, parts[0]):
                return place
        return places[0] if library is None else None

    def _in_project(self, importer: File, parts: list[str]) -> Path | None:
        """Look in the folders above the file, as an editor puts a project's root on the path."""
        if importer.path.is_relative_to(self._scratch):
            return None
        for folder in importer.path.parents[1 : 1 + PROJECT_DEPTH]:
            # Anyone may have put a file in a folder such as /tmp.
            if folder.stat().st_mode & stat.S_IWOTH:
                break
            place = self._walk(folder, parts)
            if place and self.file(place).path.is_file() and library_place(parts[0]) is None:
                return place
        return None

    def _offers(self, place: Path, names: frozenset[str], top: str) -> bool:
        if names == {"*"}:
            return top not in sys.stdlib_module_names and top != "numpy" and place.is_file()
        defined = {name for one in self.expanded(self.file(place)) for name in one.uses.binds}
        return all(name in defined or self.child(place, name) for name in names)

    def _walk(self, folder: Path, parts: list[str]) -> Path | None:
        place: Path | None = folder
        for part in parts:
            place = place and self.child(place, part)
        return place


def package_root(folder: Path) -> Path:
    """Return the first folder, from this one upwards, that is not a package."""
    while (folder / "__init__.py").is_file() and folder != folder.parent:
        folder = folder.parent
    return folder


def library_place(name: str) -> Path | None:
    """Return where the installed library of that name is, or None if there is none."""
    module = sys.modules.get(name)
    if module is not None and vars(module).get("__sliced__"):
        return None
    spec = getattr(module, "__spec__", None) if module else importlib.util.find_spec(name)
    folders = list(spec.submodule_search_locations or ()) if spec else []
    place = Path(folders[0] if folders else (spec and spec.origin) or "built-in").resolve()
    installed = not {"site-packages", "dist-packages"}.isdisjoint(place.parts)
    if module is not None or name in sys.stdlib_module_names or (spec and installed):
        return place
    return None
