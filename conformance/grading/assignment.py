"""An assignment, as its TOML file states it."""

import json
import keyword
import re
import tomllib
import unicodedata
from collections.abc import Iterable
from datetime import date, datetime, time
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from conformance.catalogue import find_spec
from conformance.engine.check import validate
from conformance.engine.options import Options
from conformance.errors import UsageError, unknown_name
from conformance.kit.spec import Spec
from conformance.record import Level
lazy from conformance.child.sources import defined_names

FORMAT = 1
# The columns of grades.csv that come before the questions'.
COLUMNS = ("student", "status", "total", "max")
WEIGHTS = {"form": 20.0, "core": 65.0, "edge": 15.0, "stress": 10.0}

Amount = Annotated[float, Meta(ge=0, le=1e6)]
Share = Annotated[float, Meta(ge=0, le=1)]
Seconds = Annotated[float, Meta(gt=0, le=3600)]
Text = Annotated[str, Meta(pattern=r"\S")]
Dotted = Annotated[str, Meta(pattern=r"^\w+(\.\w+)*$")]
# The keys and list positions that lead to a value.
Place = tuple[str | int, ...]
# What msgspec says of a value, in an instructor's words. The first that fits is used.
PLAIN = {
    r"Object missing required field (.*)": r"it needs \1",
    r".*matching regex .*S'": "it must not be empty",
    r".*matching regex": "it must be a module's name",
    r"Invalid enum": "it must be core, edge or stress",
    r"Expected `float` <= 1\.0$": "it is a share of the marks, so 10% is 0.1",
    r"Expected `float( \| null)?`, got `str`": "it must be a number, without quotes or units",
    r"Expected `int( \| null)?`, got": "it must be a whole number, without quotes or units",
    r"Expected `bool": "it must be true or false, without quotes",
    r"Expected `str( \| null)?`, got": "it must be text, in quotes",
    r"Expected `array( \| null)?`, got": 'it must be a list, such as ["one", "another"]',
    r".*datetime": "it must be like 2030-01-31 or 2030-01-31T23:59:00+01:00, without quotes",
}


class Settings(Struct, kw_only=True, omit_defaults=True):
    """What can be set for the whole assignment, and again for one question."""

    level: Level | None = None
    seconds: Seconds | None = None
    banned: tuple[Dotted, ...] | None = None
    allow_library: bool | None = None
    weights: dict[str, Amount] = {}


class Question(Settings, kw_only=True):
    name: Text
    method: str
    symbol: str
    points: Amount
    adapter: str | None = None
    accept: tuple[str, ...] = ()
    reject: tuple[str, ...] = ()
    require: tuple[str, ...] = ()
    # Questions whose wrong answer may be swapped for the reference's. None means any.
    helpers: tuple[str, ...] | None = None

    @property
    def top_name(self) -> str:
        """The name that a file defines: Tree, for the symbol Tree.entropy."""
        return self.symbol.partition(".")[0]


class Assignment(Settings, kw_only=True):
    # A file that does not state it is in the first format.
    format: int | None = None
    title: Text
    seed: int | Text | None = None
    memory_mb: Annotated[int, Meta(ge=64, le=2**20)] = 1024
    submission_mb: Annotated[int, Meta(ge=1, le=2**12)] = 100
    due: datetime | None = None
    late_penalty: Share = 0.0
    late_penalty_per_day: Share = 0.0
    questions: Annotated[list[Question], Meta(min_length=1)] = msgspec.field(name="question")

    @property
    def points(self) -> float:
        return round(sum(one.points for one in self.questions), 6)

    @property
    def adapter_files(self) -> list[str]:
        return list(dict.fromkeys(filter(None, map(adapter_file, self.questions))))

    def setting(self, question: Question, name: str) -> Any:
        """Return the question's own value, or else the assignment's."""
        own = getattr(question, name)
        return getattr(self, name) if own is None else own

    def weights_of(self, question: Question) -> dict[str, float]:
        return WEIGHTS | self.weights | question.weights


class Mistyped(Exception):
    """Something is wrong at a place in the file."""

    def __init__(self, place: Place, problem: object) -> None:
        self.place, self.problem = place, problem


def load_assignment(path: Path) -> Assignment:
    """Read and check the file. Anything wrong with it is refused with its line."""
    if not path.is_file():
        raise UsageError(f"there is no assignment file {path}")
    if path.suffix.lower() in (".py", ".ipynb", ".zip", ".csv"):
        raise UsageError(f"{path} is not an assignment; its TOML file comes first")
    content = path.read_bytes()
    try:
        text = re.sub(r"\r\n?", "\n", content.decode(json.detect_encoding(content)))
        table = tomllib.loads(text)
    except UnicodeDecodeError as error:
        raise UsageError(f"{path.name} is not saved as UTF-8 (at byte {error.start})") from None
    except tomllib.TOMLDecodeError as error:
        raise UsageError(f"{path.name} is not valid TOML: {error}{_quote(text, error)}") from None
    try:
        assignment = _convert(table)
        _check_weights(("weights",), assignment.weights, [])
        for index in range(len(assignment.questions)):
            _check_question(assignment, index, path.parent)
    except Mistyped as error:
        raise UsageError(f"{path.name}{_describe(text, error.place)}: {error.problem}") from None
    return assignment


def assignment_file(given: Path) -> Path:
    """Return the TOML file, given either it or its folder."""
    return given / "assignment.toml" if given.is_dir() else given


def spec_of(question: Question, folder: Path) -> Spec:
    """Return the question's spec. A spec file is relative to the assignment."""
    is_file = question.method.endswith(".py")
    return find_spec(str(folder / question.method) if is_file else question.method)


def adapter_file(question: Question) -> str | None:
    return question.adapter.rpartition(":")[0] if question.adapter else None


def _convert(table: dict[str, Any]) -> Assignment:
    if isinstance(table.get("format"), int) and table["format"] > FORMAT:
        raise Mistyped(("format",), "it was written for a later release of ml-conformance")
    _check_keys((), table, Assignment)
    if not isinstance(table.get("question"), list):
        raise Mistyped(("question",), "each question must start with the line [[question]]")
    for index, question in enumerate(table["question"]):
        if isinstance(question, dict):
            _check_keys(("question", index), question, Question)
    if type(table.get("due")) is date:
        table["due"] = datetime.combine(table["due"], time.max)
    try:
        return msgspec.convert(table, Assignment)
    except msgspec.ValidationError as error:
        problem, _, at = str(error).partition(" - at `$")
        place = tuple(int(one) if one.isdigit() else one for one in re.findall(r"\w+", at))
        plain = (
            found.expand(text) for one, text in PLAIN.items() if (found := re.match(one, problem))
        )
        raise Mistyped(place, next(plain, problem)) from None


def _check_keys(place: Place, table: dict[str, Any], kind: type[Struct]) -> None:
    known = kind.__struct_encode_fields__
    for key in table:
        if key not in known and key in Assignment.__struct_encode_fields__:
            raise Mistyped((*place, key), "it belongs above the first [[question]]")
        if key not in known and key in Question.__struct_encode_fields__:
            raise Mistyped((*place, key), "it belongs under a [[question]]")
        if key not in known:
            raise Mistyped((*place, key), unknown_name("setting", key, known))


def _check_question(assignment: Assignment, index: int, folder: Path) -> None:
    question, place = assignment.questions[index], ("question", index)
    names = [one.name for one in assignment.questions]
    if question.name.casefold() in map(str.casefold, (*COLUMNS, *names[:index])):
        raise Mistyped((*place, "name"), f"grades.csv already has a column {question.name!r}")
    if not all(
        one.isidentifier() and not keyword.iskeyword(one) for one in question.symbol.split(".")
    ):
        raise Mistyped((*place, "symbol"), f"{question.symbol!r} is not a Python name")
    key = "method"
    try:
        spec = spec_of(question, folder)
        for key in ("accept", "reject", "require"):
            validate(spec, Options(**{key: getattr(question, key)}))
        key = "adapter"
        _check_adapter(question, folder)
    except UsageError as error:
        raise Mistyped((*place, key), error) from None
    for name in question.helpers or ():
        if name not in names:
            raise Mistyped((*place, "helpers"), unknown_name("question", name, names))
    ids = [one.id for one in spec.requirements] + [one.id for one in spec.situations]
    _check_weights((*place, "weights"), question.weights, ids)


def _check_adapter(question: Question, folder: Path) -> None:
    if question.adapter is None:
        return
    file, _, function = question.adapter.rpartition(":")
    if not file.endswith(".py") or not function.isidentifier():
        raise UsageError(f"{question.adapter!r} is not of the form FILE.py:FUNCTION")
    if not (folder / file).is_file():
        raise UsageError(f"there is no file {folder / file}")
    names = defined_names(file, (folder / file).read_bytes(), imported=True)
    if function not in names:
        raise unknown_name(f"function in {file}", function, names)


def _check_weights(place: Place, weights: dict[str, float], ids: Iterable[str]) -> None:
    known = [*WEIGHTS, *ids]
    for name, weight in weights.items():
        if name not in known:
            raise Mistyped(place, unknown_name("weight", name, known))
        if name == "core" and weight == 0:
            raise Mistyped(place, "core must weigh more than 0")


def _quote(text: str, error: tomllib.TOMLDecodeError) -> str:
    """Name the character at fault where it only looks right, as a word processor's do."""
    found = re.search(r"line (\d+), column (\d+)", str(error))
    sign = text.split("\n")[int(found[1]) - 1][int(found[2]) - 1 :][:1] if found else ""
    return (
        "" if sign.isascii() else f": it has a {unicodedata.name(sign, ascii(sign)).lower()} there"
    )


def _describe(text: str, place: Place) -> str:
    """Return the line and the name of a place. tomllib keeps no positions, so it is searched for."""
    code = re.sub(r"(?m)^[ \t]*#.*", "", text)
    start, words = 0, [one for one in place if isinstance(one, str)][:1]
    if place[:1] == ("question",) and len(place) > 1 and isinstance(index := place[1], int):
        headers = list(re.finditer(r"\[\[\s*question\s*\]\]", code))
        openings = headers or list(re.finditer(r"[\[,]\s*(?=\{)", code))
        start = openings[index].end() if index < len(openings) else 0
        words = [f"question {index + 1}", *map(str, place[2:3])]
        place = place[2:]
    key = place and re.search(rf"(?<![\w-]){re.escape(str(place[0]))}['\"]?\s*[=.\]]", code[start:])
    position = start + key.start() if key else start
    line = [f"line {code.count(chr(10), 0, position) + 1}"] if key or start else []
    return "".join(f", {one}" for one in (*line, *words))
