"""The TOML file, and what `assignment new` writes."""

import ast
import json
import os
import tomllib

import pytest

from conformance.catalogue import built_in, find_spec
from conformance.errors import UsageError
from conformance.grading.assignment import Question, load_assignment
from conformance.grading.solution import standalone
from conformance.grading.starter import stub
from tests.grading.classroom import Classroom, run, toml, write

TWO = toml("entropy", "kmeans")
METHODS = os.environ["METHODS"].split(",") if "METHODS" in os.environ else list(built_in())


def last(old, new):
    return new.join(TWO.rsplit(old, 1))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (last("points", "ponts"), "line 13, question 2, ponts: .*nearest is 'points'"),
        (last("10", '"ten"'), "line 13, question 2, points: it must be a number"),
        (toml(top='banned = "sklearn"'), "line 2, banned: it must be a list"),
        (toml(top='due = "31/01/2030"'), "line 2, due: it must be like 2030-01-31"),
        (toml(top='memory_mb = "1 GB"'), "line 2, memory_mb: it must be a whole number"),
        (toml(top='allow_library = "yes"'), "line 2, allow_library: it must be true or false"),
        (last('name = "kmeans"', "name = 2"), "line 10, question 2, name: it must be text"),
        (last("10", "-1"), "line 13, question 2, points"),
        (last("10", "nan"), "line 13, question 2, points"),
        (last("points = 10", ""), "line 9, question 2: it needs `points`"),
        (last("kmeans", "k-means"), "line 11, question 2, method: .*nearest is 'kmeans'"),
        (last("KMeans", "K Means"), "line 12, question 2, symbol"),
        (TWO.replace('name = "kmeans"', 'name = "Total"'), "line 10, .*already has a column"),
        (TWO + "late_penalty = 0.1", "line 15, .*belongs above the first"),
        (TWO + 'level = "hard"', "line 15, .*core, edge or stress"),
        (TWO + 'helpers = ["entropi"]', "line 15, .*nearest is 'entropy'"),
        (TWO + 'require = ["start"]', "line 15, .*nearest is 'given-start'"),
        (TWO + "weights = {egde = 1}", "line 15, .*nearest is 'edge'"),
        (TWO + 'adapter = "a.py:f"', "line 15, .*there is no file"),
        (TWO.replace("seed", "sead"), "line 2, sead: .*nearest is 'seed'"),
        (TWO.replace("[[question]]", "[[questions]]"), "line 3, questions: .*'question'"),
        (toml(top="late_penalty = 10"), "line 2, late_penalty: .*10% is 0.1"),
        (toml(top="format = 2"), "later release"),
        (toml(each='accept = ["nat"]'), "line 8, .*nearest is 'nats'"),
        (TWO.replace('"test"', "“test”"), "line 2.*a left double quotation mark"),
        (TWO.replace('"test"', "test"), "not valid TOML.*line 2"),
        (
            'title = "t"\nquestion = [\n{name="a", method="f1", symbol="f", points=1},\n{nme="b"}]',
            "line 4, question 2",
        ),
        ('title = "t"', r"\[\[question\]\]"),
    ],
    ids=lambda text: text[-24:],
)
def test_a_typo_is_refused_with_its_place(tmp_path, text, message):
    with pytest.raises(UsageError, match=message):
        load_assignment(write(tmp_path, {"a.toml": text}) / "a.toml")


def test_arguments_in_the_wrong_order_are_named_as_such(tmp_path):
    write(tmp_path, {"a.toml": TWO, "hw.py": "import numpy"})
    result = run("assignment", "check", tmp_path / "hw.py", tmp_path / "a.toml")
    assert result.exit_code == 2 and "its TOML file comes first" in result.stderr


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_is_the_same(tmp_path, encoding):
    write(tmp_path, {"a.toml": TWO, "b.toml": TWO.replace("\n", "\r\n").encode(encoding)})
    assert load_assignment(tmp_path / "a.toml") == load_assignment(tmp_path / "b.toml")


def test_new_overwrites_nothing_and_its_comments_are_settings(tmp_path):
    assert (
        run("assignment", "new", tmp_path, "--method", "ridge", "--method", "entropy").exit_code
        == 0
    )
    path = tmp_path / "assignment.toml"
    text = path.read_text()
    assert run("assignment", "new", tmp_path, "--method", "gini").exit_code == 2
    assert path.read_text() == text and len(tomllib.loads(text)["seed"]) == 32
    lines = [line.removeprefix("# ") if " = " in line else line for line in text.splitlines()]
    path.write_text("\n".join(lines))
    assert load_assignment(path).questions[1].accept == ("nats",)
    assert json.loads((tmp_path / "starter.ipynb").read_text(encoding="utf-8"))["nbformat"] == 4


@pytest.mark.parametrize("method", METHODS)
def test_each_starter_and_solution_stands_alone(method):
    spec = find_spec(method)
    starter = stub(Question(name="q", method=method, symbol="Answer", points=1), spec)
    assert all(one.name in starter for one in spec.interface.parameters)
    solution = standalone({"Answer": spec.reference})
    for text in (starter, solution):
        imports = [one for one in ast.walk(ast.parse(text)) if isinstance(one, ast.ImportFrom)]
        assert not any(one.module.startswith(("reference", "conformance")) for one in imports)
        exec(text, defined := {})
        assert callable(defined["Answer"])


def test_the_model_solution_of_every_method_earns_full_marks_and_the_starter_none(tmp_path):
    assert run("assignment", "new", tmp_path / "new", "--method", *METHODS).exit_code == 0
    files = {
        name: (tmp_path / "new" / name).read_bytes() for name in ("solution.py", "starter.ipynb")
    }
    room = Classroom(tmp_path, files, (tmp_path / "new" / "assignment.toml").read_text()).grade()
    assert [method for method in METHODS if room.rows["solution"][method] != "5"] == []
    assert room.graded.grades[1].doubts == ()
    assert room.result("starter") == ("graded", *[0] * len(METHODS))
