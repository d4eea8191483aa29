"""Small mechanical changes to Python source, one at a time."""

import ast
import copy
from collections.abc import Collection, Iterator
from typing import NamedTuple

OPERATORS = {
    ast.Add: ast.Sub,
    ast.Sub: ast.Add,
    ast.Mult: ast.Div,
    ast.Div: ast.Mult,
    ast.FloorDiv: ast.Mult,
    ast.Pow: ast.Mult,
    ast.BitAnd: ast.BitOr,
    ast.BitOr: ast.BitAnd,
    ast.And: ast.Or,
    ast.Or: ast.And,
    ast.Lt: ast.Gt,
    ast.LtE: ast.Gt,
    ast.Gt: ast.Lt,
    ast.GtE: ast.Lt,
    ast.Eq: ast.NotEq,
    ast.NotEq: ast.Eq,
}
OPPOSITES = [
    ("min", "max"),
    ("argmin", "argmax"),
    ("minimum", "maximum"),
    ("sum", "mean"),
    ("all", "any"),
    ("zeros", "ones"),
    ("log", "log2"),
    ("std", "var"),
    ("floor", "ceil"),
]
NAMES = (
    dict(OPPOSITES)
    | {second: first for first, second in OPPOSITES}
    | {"sqrt": "abs", "exp": "exp2"}
)


class Mutant(NamedTuple):
    # The function, and the changed expression before and after. It does not move with line numbers.
    label: str
    source: str


def mutants_of(source: str, lines: Collection[int]) -> Iterator[Mutant]:
    """Yield a mutant per possible change on these lines. Input checks are left alone."""
    tree = ast.parse(source)
    for function in ast.walk(tree):
        if isinstance(function, ast.FunctionDef):
            for parent, node in _nodes(function):
                if getattr(node, "lineno", None) in lines and (changed := _changed(node)):
                    yield _mutant(tree, function.name, parent, node, changed)


def _nodes(parent: ast.AST) -> Iterator[tuple[ast.AST, ast.AST]]:
    for field, value in ast.iter_fields(parent):
        for node in value if isinstance(value, list) else [value]:
            is_code = isinstance(node, ast.AST) and field not in ("returns", "annotation")
            is_check = isinstance(node, ast.Call) and ast.unparse(node.func) == "require"
            if (
                is_code
                and not is_check
                and not isinstance(node, ast.arguments | ast.FunctionDef | ast.Raise)
            ):
                yield parent, node
                yield from _nodes(node)


def _changed(node: ast.AST) -> ast.AST | None:
    changed = copy.copy(node)
    match changed:
        case ast.BinOp() | ast.AugAssign() | ast.BoolOp() if type(changed.op) in OPERATORS:
            changed.op = OPERATORS[type(changed.op)]()
        case ast.Compare(ops=[op]) if type(op) in OPERATORS:
            changed.ops = [OPERATORS[type(op)]()]
        case ast.UnaryOp():
            return changed.operand
        case ast.Attribute() if changed.attr in NAMES:
            changed.attr = NAMES[changed.attr]
        case ast.Constant(value=bool()):
            changed.value = not changed.value
        case ast.Constant(value=int() | float() as value):
            changed.value = 0 if value == 1 else value + 1
        case _:
            return None
    return changed


def _mutant(
    tree: ast.AST, function: str, parent: ast.AST, node: ast.AST, changed: ast.AST
) -> Mutant:
    # A lone number says too little, so it is shown with what stands around it.
    is_lone = isinstance(node, ast.Constant)
    before = ast.unparse(parent if is_lone else node)
    _swap(parent, node, changed)
    after, source = ast.unparse(parent if is_lone else changed), ast.unparse(tree)
    _swap(parent, changed, node)
    return Mutant(f"{function}: {before.splitlines()[0]} -> {after.splitlines()[0]}", source)


def _swap(parent: ast.AST, old: ast.AST, new: ast.AST) -> None:
    for field, value in ast.iter_fields(parent):
        if value is old:
            setattr(parent, field, new)
        elif isinstance(value, list):
            value[:] = [new if item is old else item for item in value]
