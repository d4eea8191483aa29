"""Makes one standalone script out of the reference's files, keeping only what is needed."""

import ast
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path

# Input checks, which are nobody's method.
COMMON = "reference.arrays"
SCOPES = (ast.FunctionDef, ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)

# A module, and a name at its top level. An empty name stands for the module itself.
Global = tuple[str, str]


@dataclass(frozen=True)
class Mention:
    """A place in a statement where a top-level name of ours is written."""

    line: int
    start: int
    end: int
    of: Global
    # The local names there, which would hide it.
    hidden_by: frozenset[str] = frozenset()


class Module:
    """What a file defines, what it takes from its own package, and what from libraries."""

    def __init__(self, name: str) -> None:
        found = find_spec(name)
        assert found is not None and found.origin is not None
        text = Path(found.origin).read_text(encoding="utf-8")
        self.name, self.lines, self.tree = name, text.encode().splitlines(), ast.parse(text)
        self.definitions: dict[str, list[ast.stmt]] = {}
        self.borrowed: dict[str, Global] = {}
        self.imports: dict[str, str] = {}
        for node in self.tree.body:
            if isinstance(node, ast.Import | ast.ImportFrom):
                self._note_import(node)
            elif isinstance(node, ast.FunctionDef | ast.ClassDef):
                self.definitions.setdefault(node.name, []).append(node)
            else:
                for bound in _bound(node):
                    self.definitions.setdefault(bound, []).append(node)

    def resolve(self, name: str) -> Global:
        """Return where a name is defined, following imports within the package."""
        module, original = self.borrowed.get(name, (self.name, name))
        return (
            _module(module).resolve(original)
            if original and module != self.name
            else (module, original)
        )

    def mentions(self, node: ast.AST, local: frozenset[str] = frozenset()) -> Iterator[Mention]:
        """Yield each use of a top-level name in the node, and the name in its own definition."""
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and node in self.tree.body:
            start = self.lines[node.lineno - 1].index(b" ") + 1
            yield Mention(
                node.lineno, start, start + len(node.name.encode()), (self.name, node.name)
            )
        root = node.value if isinstance(node, ast.Attribute) else node
        if isinstance(root, ast.Name) and root.id not in local and isinstance(node, ast.expr):
            module, name = self.resolve(root.id)
            if isinstance(node, ast.Attribute) and not name:
                module, name = _module(module).resolve(node.attr)
            elif isinstance(node, ast.Attribute):
                node = root
            if name in _module(module).definitions or name in _module(module).imports:
                yield Mention(
                    node.lineno, node.col_offset, node.end_col_offset or 0, (module, name), local
                )
            return
        inner = local | _bound(node) if isinstance(node, SCOPES) else local
        for child in ast.iter_child_nodes(node):
            yield from self.mentions(child, inner)

    def _note_import(self, node: ast.Import | ast.ImportFrom) -> None:
        source = node.module or "" if isinstance(node, ast.ImportFrom) else ""
        for alias in node.names:
            bound = alias.asname or alias.name.partition(".")[0]
            if source.partition(".")[0] != self.name.partition(".")[0]:
                single = ast.ImportFrom(source, [alias], 0) if source else ast.Import([alias])
                self.imports[bound] = f"{self.imports.get(bound, '')}{ast.unparse(single)}\n"
            elif _is_module(source, alias.name):
                self.borrowed[bound] = (f"{source}.{alias.name}", "")
            else:
                self.borrowed[bound] = (source, alias.name)


def standalone(targets: Mapping[str, str]) -> str:
    """Return a script that defines each symbol as its target, "package.module:Name", does."""
    wanted = {symbol: _origin(target) for symbol, target in targets.items()}
    needed = _needed(list(wanted.values()))
    names = _final_names(wanted, needed)
    imports = {
        line
        for module, name in needed
        for line in _module(module).imports.get(name, "").splitlines()
    }
    parts = [
        "\n".join(
            sorted(
                imports, key=lambda line: (line.split()[1] != "__future__", line[0] == "f", line)
            )
        )
    ]
    for module in _in_import_order([module for module, _ in wanted.values()]):
        kept = {
            node
            for name, nodes in module.definitions.items()
            if (module.name, name) in needed
            for node in nodes
        }
        parts += [_rewritten(module, node, names) for node in module.tree.body if node in kept]
    parts += [f"{symbol} = {names[one]}" for symbol, one in wanted.items() if names[one] != symbol]
    return "\n\n\n".join(parts) + "\n"


def modules_behind(name: str) -> list[str]:
    """Return the module, and those of its package that do part of its work."""
    return [module.name for module in _in_import_order([name]) if module.name != COMMON]


@cache
def _module(name: str) -> Module:
    return Module(name)


def _origin(target: str) -> Global:
    module, _, name = target.partition(":")
    return _module(module).resolve(name)


def _is_module(package: str, name: str) -> bool:
    found = find_spec(package)
    return bool(found and found.submodule_search_locations and find_spec(f"{package}.{name}"))


def _bound(node: ast.AST) -> frozenset[str]:
    """Return the names that are given a value anywhere inside the node."""
    names = set()
    for one in ast.walk(node):
        if isinstance(one, ast.Name) and isinstance(one.ctx, ast.Store):
            names.add(one.id)
        elif isinstance(one, ast.arg):
            names.add(one.arg)
        elif isinstance(one, ast.FunctionDef) and one is not node:
            names.add(one.name)
    return frozenset(names)


def _in_import_order(names: list[str], seen: dict[str, Module] | None = None) -> list[Module]:
    seen = {} if seen is None else seen
    for name in names:
        if name not in seen:
            _in_import_order([module for module, _ in _module(name).borrowed.values()], seen)
            seen[name] = _module(name)
    return list(seen.values())


def _needed(roots: list[Global]) -> dict[Global, list[Mention]]:
    """Return all that the roots use, each with the places where it is mentioned."""
    needed: dict[Global, list[Mention]] = {root: [] for root in roots}
    pending = list(needed)
    for module, name in pending:
        for node in _module(module).definitions.get(name, ()):
            for mention in _module(module).mentions(node):
                pending += [] if mention.of in needed else [mention.of]
                needed.setdefault(mention.of, []).append(mention)
    return needed


def _final_names(
    wanted: Mapping[str, Global], needed: Mapping[Global, list[Mention]]
) -> dict[Global, str]:
    """Name everything as it was, or after its file where two names would clash."""
    names = {one: one[1] for one in needed if one[1] in _module(one[0]).imports}
    taken = {*wanted, *names.values()}
    for one, mentions in needed.items():
        module, name = one
        hidden = {local for mention in mentions for local in mention.hidden_by}
        asked = [
            symbol for symbol, target in wanted.items() if target == one and symbol not in hidden
        ]
        stem = module.rpartition(".")[2]
        choices = (name, f"{stem}_{name.lstrip('_')}", f"{module.replace('.', '_')}_{name}")
        free = [choice for choice in choices if choice not in taken and choice not in hidden]
        taken.add(names.setdefault(one, (asked or free)[0]))
    return names


def _rewritten(module: Module, node: ast.stmt, names: Mapping[Global, str]) -> str:
    lines = list(module.lines)
    for one in sorted(module.mentions(node), key=lambda one: -one.start):
        line = lines[one.line - 1]
        lines[one.line - 1] = line[: one.start] + names[one.of].encode() + line[one.end :]
    first = min(one.lineno for one in (node, *getattr(node, "decorator_list", ()))) - 1
    while first and re.match(b"#", lines[first - 1]):
        first -= 1
    return b"\n".join(lines[first : node.end_lineno]).decode()
