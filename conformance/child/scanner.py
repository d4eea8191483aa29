"""Reads a statement's uses off its syntax."""

import ast
import re
from collections.abc import Iterable

from conformance.child.uses import RESULT, Uses, as_body, merge

# Methods that change their object even when their result is kept.
CHANGING = frozenset({"pop", "popitem", "popleft", "setdefault", "register", "add", "fit"})
# Methods whose result is part of their object.
SHARING = frozenset({"get", "setdefault", "values", "items", "view", "reshape", "ravel"})
# Every job reseeds, so draws made beforehand are of no account. Nor is what was logged.
HARMLESS = frozenset({"shuffle", "seed", "debug", "info", "warning"})
FILE_NAME = re.compile(r"[\w./-]+\.\w{1,7}")
Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda


def scan(node: ast.AST) -> Uses:
    """Return the uses of one top-level statement."""
    scanner = _Scanner()
    try:
        scanner.visit(node)
    except RecursionError:
        return _roughly(node)
    return scanner.uses


def _roughly(node: ast.AST) -> Uses:
    """For a statement too deep to follow scopes in: every name in it may be a global."""
    uses, body = Uses(), Uses()
    names = {one.id for one in ast.walk(node) if isinstance(one, ast.Name)}
    uses.reads = uses.bare = body.reads = names
    uses.binds = _held(ast.List(getattr(node, "targets", []))) | {getattr(node, "name", "")} - {""}
    uses.bodies = [("", body)]
    return uses


def root(node: ast.AST) -> str:
    """Return the name that `name.a[i].b()` starts from, or "" if there is none."""
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Call | ast.Starred):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else ""


def _held(node: ast.AST) -> set[str]:
    """Return the names whose objects, or parts of them, the expression may evaluate to."""
    match node:
        case ast.Name(name):
            return {name}
        case ast.Attribute(value) | ast.Subscript(value) | ast.Starred(value):
            return _held(value)
        case ast.Tuple(parts) | ast.List(parts) | ast.Dict(values=parts) | ast.BoolOp(values=parts):
            return {name for part in parts for name in _held(part)}
        case ast.IfExp(_, one, other):
            return _held(one) | _held(other)
        case ast.Call(ast.Attribute(value, method)) if method in SHARING:
            return _held(value)
        case ast.Call(ast.Name("zip" | "enumerate" | "getattr" | "vars"), parts):
            return {name for part in parts for name in _held(part)}
    return set()


class _Scanner(ast.NodeVisitor):
    def __init__(self) -> None:
        self.uses = Uses()

    def visit_all(self, nodes: Iterable[ast.AST | None]) -> None:
        for node in nodes:
            if node is not None:
                self.visit(node)

    def visit_Constant(self, node: ast.Constant) -> None:
        text = node.value
        if isinstance(text, str) and (text.isidentifier() or FILE_NAME.fullmatch(text[:99])):
            self.uses.words.add(text)

    def visit_Name(self, node: ast.Name) -> None:
        if isinstance(node.ctx, ast.Store):
            self.uses.binds.add(node.id)
        else:
            self.uses.reads.add(node.id)
            self.uses.bare.add(node.id)

    def visit_Attribute(self, node: ast.Attribute) -> None:
        self.uses.words.add(node.attr)
        if not isinstance(node.ctx, ast.Load):
            self.uses.changes.add(root(node))
        if isinstance(node.value, ast.Name):
            self.uses.reads.add(node.value.id)
            self.uses.attributes.add((node.value.id, node.attr))
        else:
            self.visit(node.value)

    def visit_Subscript(self, node: ast.Subscript) -> None:
        if not isinstance(node.ctx, ast.Load):
            self.uses.changes.add(root(node))
            self.uses.altered.add(getattr(node.value, "attr", ""))
        self.visit_all((node.value, node.slice))

    def visit_Expr(self, node: ast.Expr) -> None:
        value = node.value
        if isinstance(value, ast.ListComp):
            self.visit_ListComp(value, for_effect=True)
        elif isinstance(value, ast.Call):
            self.visit_Call(value, for_effect=True)
        else:
            self.visit(value)

    def visit_Call(self, node: ast.Call, for_effect: bool = False) -> None:
        callee = root(node.func)
        self.note_call(node.func, for_effect)
        for argument in (*node.args, *(keyword.value for keyword in node.keywords)):
            self.visit(argument)
            for name in _held(argument):
                self.uses.handed.add((callee, name, for_effect))
        if callee in ("setattr", "delattr", "next") and node.args:
            self.uses.changes.add(root(node.args[0]))
        self.uses.changes.update(root(word.value) for word in node.keywords if word.arg == "out")

    def note_call(self, callee: ast.expr, for_effect: bool) -> None:
        if isinstance(callee, ast.Name):
            self.uses.reads.add(callee.id)
            self.uses.calls.add(callee.id)
            return
        if isinstance(callee, ast.Call):
            self.visit_Call(callee, for_effect)
            return
        if isinstance(callee, ast.Attribute) and callee.attr not in HARMLESS:
            fresh = isinstance(callee.value, ast.Call) and isinstance(callee.value.func, ast.Name)
            if for_effect or callee.attr in CHANGING:
                self.uses.altered.add(getattr(callee.value, "attr", ""))
                if fresh:
                    self.note_alias(ast.Name(RESULT), callee.value)
                self.uses.orders.add((RESULT if fresh else root(callee), callee.attr))
        self.visit(callee)

    def note_alias(self, target: ast.expr, value: ast.expr) -> None:
        held = _held(value)
        if held and isinstance(target, ast.Attribute):
            self.uses.kept.add(target.attr)
        self.uses.aliases.update((name, other) for name in _held(target) for other in held)
        if isinstance(value, ast.Call):
            given = _held(ast.List([*value.args, *(word.value for word in value.keywords)]))
            callee = root(value)
            self.uses.results.update((a, callee, b) for a in _held(target) for b in {"", *given})

    def visit_Return(self, node: ast.Return) -> None:
        self.uses.returns |= _held(node.value or ast.Pass())
        self.generic_visit(node)

    def visit_Assign(self, node: ast.Assign) -> None:
        for target in node.targets:
            self.note_alias(target, node.value)
        self.generic_visit(node)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> None:
        if node.value is not None:
            self.note_alias(node.target, node.value)
        self.generic_visit(node)

    def visit_AugAssign(self, node: ast.AugAssign) -> None:
        self.uses.reads.add(root(node.target))
        self.uses.changes.add(root(node.target))
        self.generic_visit(node)

    def visit_For(self, node: ast.For | ast.comprehension) -> None:
        self.note_alias(node.target, node.iter)
        self.generic_visit(node)

    def visit_Import(self, node: ast.Import) -> None:
        for alias in node.names:
            name = alias.asname or alias.name.partition(".")[0]
            self.uses.binds.add(name)
            self.uses.imports[name] = alias.name

    def visit_ImportFrom(self, node: ast.ImportFrom) -> None:
        for alias in node.names:
            self.uses.binds.add(alias.asname or alias.name)
            self.uses.imports[alias.asname or alias.name] = "." * node.level + (node.module or "")

    def visit_Global(self, node: ast.Global) -> None:
        self.uses.declared_global.update(node.names)

    def visit_MatchAs(self, node: ast.MatchAs | ast.MatchStar | ast.ExceptHandler) -> None:
        if node.name:
            self.uses.binds.add(node.name)
        self.generic_visit(node)

    visit_MatchStar = visit_ExceptHandler = visit_MatchAs

    def visit_ListComp(self, node: ast.expr, for_effect: bool = False) -> None:
        loops: list[ast.comprehension] = node.generators  # type: ignore[attr-defined]
        self.visit(loops[0].iter)
        inner = _Scanner()
        for child in ast.iter_child_nodes(node):
            if isinstance(child, ast.comprehension):
                inner.visit_For(child)
            else:
                inner.visit(ast.Expr(child) if for_effect else child)  # type: ignore[arg-type]
        local = {name for loop in loops for name in _held(loop.target)}
        merge(self.uses, inner.uses, local)

    visit_SetComp = visit_DictComp = visit_GeneratorExp = visit_ListComp

    def visit_FunctionDef(self, node: Function) -> None:
        spec = node.args
        listed = (*spec.posonlyargs, *spec.args, spec.vararg, *spec.kwonlyargs, spec.kwarg)
        arguments = [argument for argument in listed if argument is not None]
        self.visit_all((*spec.defaults, *spec.kw_defaults, *(a.annotation for a in arguments)))
        inner = _Scanner()
        if isinstance(node, ast.Lambda):
            inner.visit(ast.Expr(node.body))
        else:
            self.uses.binds.add(node.name)
            self.visit_all([node.returns])
            self.decorate(node.decorator_list)
            # `@patch def fit(self: Model)` attaches a method to the class that it names.
            if node.decorator_list and arguments and arguments[0].arg in ("self", "cls"):
                self.uses.changes |= _held(arguments[0].annotation or ast.Pass())
            inner.visit_all(node.body)
        body = as_body(inner.uses, {argument.arg for argument in arguments})
        with_defaults = [
            *zip(reversed(spec.posonlyargs + spec.args), reversed(spec.defaults), strict=False),
            *zip(spec.kwonlyargs, spec.kw_defaults, strict=True),
        ]
        for argument, default in with_defaults:
            if default is not None and argument.arg in inner.uses.changes:
                body.changes |= _held(default)
        self.uses.bodies.append(("", body))

    visit_AsyncFunctionDef = visit_Lambda = visit_FunctionDef

    def decorate(self, decorators: list[ast.expr]) -> None:
        for decorator in decorators:
            self.note_call(decorator, for_effect=True)

    def visit_ClassDef(self, node: ast.ClassDef) -> None:
        self.uses.binds.add(node.name)
        self.decorate(node.decorator_list)
        self.visit_all((*node.bases, *node.keywords))
        for member in node.body:
            inner = scan(member)
            if isinstance(member, ast.FunctionDef) and not member.decorator_list:
                inner.bodies = [(member.name, body) for _, body in inner.bodies]
            # In a class body a name may be the class's own or the module's, so reads are kept.
            inner.words |= inner.reads
            inner.binds &= inner.declared_global
            inner.aliases = {(node.name, other) for _, other in inner.aliases}
            merge(self.uses, inner, set())
