"""Cuts a script or a notebook into top-level statements. Nothing here runs any of them."""

import ast
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from importlib.util import decode_source

from conformance.child import notebook
from conformance.child.scanner import scan
from conformance.errors import UsageError

# Each repair parses the text again, so their number is bounded.
MAX_REPAIRS = 200

STATEMENT_START = re.compile(r"(?!(?:else|elif|except|finally)\b)[^\s#)\]}'\"]")
DEFINITION_START = re.compile(r"(?:(?:async\s+)?def|class)\s+(\w+)|(\w+)\s*=(?!=)")
MAIN_GUARDS = ("__name__ == '__main__'", "'__main__' == __name__")

# Remarks on a submission's style are not for the grader's terminal.
warnings.filterwarnings("ignore", module="<unknown>")


@dataclass(frozen=True)
class Piece:
    """A top-level statement. An import of several names is one piece for each."""

    node: ast.stmt
    # As tracebacks show it: "hw.py", or "hw.ipynb, cell 3".
    filename: str
    # Under `if __name__ == "__main__"` in a script.
    main_only: bool = False
    # Set when the text did not parse. The node then only says which name it was to define.
    error: SyntaxError | None = None


@dataclass
class Parsed:
    """A file's statements, the text of each part, and the modules that its cells write."""

    pieces: list[Piece] = field(default_factory=list)
    texts: dict[str, str] = field(default_factory=dict)
    written: dict[str, str] = field(default_factory=dict)


def parse(filename: str, content: bytes) -> Parsed:
    """Return the statements of a file. Raise UsageError if a notebook cannot be read at all."""
    parsed = Parsed()
    is_notebook = filename.lower().endswith(".ipynb")
    if is_notebook:
        for number, cell in notebook.code_cells(re.split(r"[/\\]", filename)[-1], content).items():
            parsed.texts[f"{filename}, cell {number}"] = notebook.python_in(cell)
            if written := notebook.written_file(cell):
                parsed.written[written[0]] = written[1]
    else:
        parsed.texts[filename] = _decode(content)
    for name, text in parsed.texts.items():
        for node, error in _statements(text.split("\n"), name):
            guarded = _main_block(node)
            for inner in [node] if guarded is None else guarded:
                main_only = guarded is not None and not is_notebook
                parsed.pieces += [Piece(one, name, main_only, error) for one in _split(inner)]
    return parsed


def defined_names(filename: str, content: bytes, *, imported: bool = False) -> set[str]:
    """Return the names that a script or notebook defines, or none if it cannot be read.

    A definition with a syntax error counts. Names that are only imported count if asked for.
    """
    names: set[str] = set()
    with suppress(UsageError, RecursionError):
        parsed = parse(filename, content)
        for piece in parsed.pieces:
            if isinstance(piece.node, ast.FunctionDef | ast.ClassDef):
                names.add(piece.node.name)
            else:
                uses = scan(piece.node)
                names |= uses.binds if imported else uses.binds - uses.imports.keys()
        for name, text in parsed.written.items():
            names |= defined_names(name, text.encode(), imported=imported)
    return names


def _decode(content: bytes) -> str:
    try:
        text = decode_source(content)
    except SyntaxError, ValueError, LookupError:
        text = re.sub(r"\r\n?", "\n", notebook.as_text(content))
    # Python would refuse the whole file for one of these, without saying where.
    return text.replace("\0", "")


def _statements(lines: list[str], filename: str) -> Iterator[tuple[ast.stmt, SyntaxError | None]]:
    """Yield what parses, and a stand-in with its error for each statement that does not."""
    repairs = 0
    while isinstance(result := _try_parse(lines, filename), SyntaxError):
        repairs += 1
        at = min(max(result.lineno or 1, 1), len(lines)) - 1
        if repairs > MAX_REPAIRS:
            yield _stand_in([], at), result
            return
        if _replace_magic(lines, at):
            continue
        start, before = _good_beginning(lines, at, filename)
        head = start
        while head + 1 < len(lines) and lines[head].startswith("@"):
            head += 1
        end = _next_start(lines, head + 1)
        yield from ((node, None) for node in before)
        # An error past this statement hides one within it, which is the one to show.
        own = _try_parse([""] * start + lines[start:end], filename) if end <= at else result
        yield _stand_in(lines[start:end], start), own if isinstance(own, SyntaxError) else result
        lines = [""] * end + lines[end:]
    yield from ((node, None) for node in result)


def _try_parse(lines: list[str], filename: str) -> list[ast.stmt] | SyntaxError:
    try:
        # Given a real file's name, Python would read that file to place an error.
        return ast.parse("\n".join(lines)).body
    except SyntaxError as error:
        error.filename = filename
        return error
    except (ValueError, RecursionError, MemoryError) as error:
        return SyntaxError(str(error) or "too deeply nested", (filename, 1, 1, ""))


def _replace_magic(lines: list[str], at: int) -> bool:
    """Only a line that Python has refused is touched, so strings and `a % b` are safe."""
    plain = notebook.plain_line(lines[at])
    if plain is None:
        return False
    last = at
    while plain.endswith("pass") and lines[last].endswith("\\") and last + 1 < len(lines):
        last += 1
    lines[at : last + 1] = [plain] + [""] * (last - at)
    return True


def _good_beginning(lines: list[str], at: int, filename: str) -> tuple[int, list[ast.stmt]]:
    """Return the line where the broken statement starts, and the statements before it."""
    start = at
    while start > 0:
        if STATEMENT_START.match(lines[start]):
            before = _try_parse(lines[:start], filename)
            if not isinstance(before, SyntaxError):
                return start, before
            # The tokenizer's errors are reported ahead of earlier ones of the parser.
            earlier = min(max(before.lineno or 1, 1), start) - 1
            if _replace_magic(lines, earlier):
                continue
            start = earlier + 1
        start -= 1
    return 0, []


def _next_start(lines: list[str], at: int) -> int:
    starts = (index for index in range(at, len(lines)) if STATEMENT_START.match(lines[index]))
    return next(starts, len(lines))


def _stand_in(lines: list[str], start: int) -> ast.stmt:
    found = next(filter(None, map(DEFINITION_START.match, lines)), None)
    if found is None:
        return ast.Pass(lineno=start + 1)
    name = ast.Name(found[1] or found[2], ast.Store())
    return ast.Assign([name], ast.Constant(None), lineno=start + 1)


def _main_block(node: ast.stmt) -> list[ast.stmt] | None:
    if isinstance(node, ast.If) and not node.orelse:
        with suppress(RecursionError):
            return node.body if ast.unparse(node.test) in MAIN_GUARDS else None
    return None


def _split(node: ast.stmt) -> list[ast.stmt]:
    if isinstance(node, ast.Import):
        return [ast.copy_location(ast.Import([name]), node) for name in node.names]
    if isinstance(node, ast.ImportFrom):
        singles = (ast.ImportFrom(node.module, [name], node.level) for name in node.names)
        return [ast.copy_location(single, node) for single in singles]
    match node:
        # A `%%time` cell of a notebook that was saved as a script.
        case ast.Expr(
            ast.Call(ast.Attribute(attr="run_cell_magic"), [magic, _, ast.Constant(str(cell))])
        ):
            if getattr(magic, "value", None) in notebook.PYTHON_BODIES:
                inner = _statements([""] * (node.lineno - 1) + cell.split("\n"), "")
                return [one for part, error in inner if not error for one in _split(part)]
    return [node]
