"""Hidden cases stay hidden, and other people's text stays text."""

import os
import subprocess
import sys

import pytest

from conformance.catalogue import find_spec
from conformance.errors import UsageError
from conformance.grading.assignment import load_assignment
from conformance.grading.seed import secret_of
from conformance.grading.solution import standalone
from conformance.runner import launcher
from tests.grading.classroom import NUMPY, RIDGE, RIGHT, Classroom, toml, write

FIT = "        centred = X -"


def ridge_that(line):
    return (
        NUMPY
        + "seen = []"
        + RIDGE.replace(FIT, f"        seen.append(X.ravel()[:4]); {line}\n{FIT}")
    )


def test_nothing_that_is_written_depends_on_the_hidden_cases(tmp_path):
    files = {
        "raises.py": ridge_that("raise ValueError(seen)"),
        "raises_later.py": ridge_that("assert len(seen) < 5, seen"),
        "prints.py": ridge_that("print(seen); y = -y"),
        "prints_and_is_right.py": ridge_that("print(seen)"),
        "returns.py": ridge_that("y = y + seen[0][0]"),
        "names_an_error.py": ridge_that("raise type(str(X[0]), (Exception,), {})"),
    }
    written = []
    for seed in (1, 2):
        room = Classroom(tmp_path / str(seed), files, toml("ridge", top=f"seed = {seed}")).grade()
        stored = sorted(one.read_text() for one in (room.out / "results").iterdir())
        written.append([room.page(name[:-3]) for name in files] + stored)
        written[-1].append((room.out / "summary.html").read_text(encoding="utf-8"))
    assert written[0] == written[1]
    assert "): [array(" in written[0][0]


def test_answers_that_are_right_only_on_public_cases_lose_marks(tmp_path):
    from conformance.engine.bank import draw_cases

    cases = [case for seed in range(3) for case in draw_cases(find_spec("ridge"), seed)]
    public = sorted({float(case.X.flat[0]) for case in cases})
    cheat = ridge_that(f"y = y if X.flat[0] in {public} else -y")
    room = Classroom(tmp_path, {"s1.py": cheat}, toml("ridge", top="seed = 0")).grade()
    assert room.result("s1")[1] < 5
    assert "fails on a hidden case" in room.page("s1") and " X_new " not in room.page("s1")


def test_a_submission_reads_neither_the_seed_nor_its_neighbour(tmp_path):
    paths = [tmp_path / "hw" / "assignment.toml", tmp_path / "class" / "s1.py", tmp_path / "out"]
    files = {"s1.py": RIGHT}
    for number, path in enumerate(paths):
        reads = f"os.listdir({str(path)!r})" if path.name == "out" else f"open({str(path)!r})"
        files[f"reads{number}.py"] = RIGHT.replace(
            "    shares", f"    import os; {reads}\n    shares"
        )
    room = Classroom(tmp_path, files).grade()
    assert all("PermissionError" in room.page(f"reads{number}") for number in range(3))
    room.grade(unconfined=True)
    assert {row["total"] for row in room.rows.values()} == {"10"}
    assert "unconfined" in (room.out / "summary.html").read_text(encoding="utf-8")


def test_without_guards_it_stops(tmp_path, monkeypatch):
    monkeypatch.setattr(launcher, "CAN_FORK", False)
    with pytest.raises(UsageError, match="--unconfined"):
        Classroom(tmp_path, {"s1.py": RIGHT}).grade()


def test_an_assignment_with_no_seed_gets_a_lasting_secret_of_its_users(tmp_path, monkeypatch):
    def secret(folder, user):
        monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / user))
        path = write(tmp_path / folder, {"hw.toml": toml(top="")}) / "hw.toml"
        return secret_of(load_assignment(path), path)

    first = secret("a", "user1")
    assert first == secret("a", "user2") == secret("copy", "user1") != secret("b", "user2")
    assert (tmp_path / "a" / "hw.seed").stat().st_mode & 0o077 == 0


def test_names_and_output_stay_text(tmp_path):
    loud = RIGHT.replace("    return -", "    print('<script>x</script>\\x1b[2J'); return ")
    room = Classroom(tmp_path, {"=1+1.py": RIGHT, "<img src=x>.py": loud}).grade()
    assert set(room.rows) == {"'=1+1", "<img src=x>"}
    pages = [one.read_text(encoding="utf-8") for one in room.out.rglob("*.html")]
    assert not any(bad in page for page in pages for bad in ("<script", "<img", "\x1b"))
    assert "<script>x</script>" in room.page("%3Cimg src=x%3E")


def test_names_that_are_not_ascii_survive_a_locale_that_is(tmp_path):
    room = Classroom(tmp_path, {"学生1/課題.py": "# エントロピー\n" + RIGHT})
    plain = {"LC_ALL": "POSIX", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    command = [sys.executable, "-m", "conformance", "grade", room.assignment, room.submissions]
    subprocess.run([*command, "--out", room.out], env=os.environ | plain, check=True)
    assert room.result("学生1") == ("graded", 10)
    assert "課題.py" in room.page("学生1")


def test_a_pasted_reference_is_pointed_out(tmp_path):
    pasted = standalone({"Ridge": find_spec("ridge").reference}) + RIGHT
    files = {"s1.py": pasted, "s2.py": RIGHT + RIDGE}
    room = Classroom(tmp_path, files, toml("ridge", "entropy")).grade()
    assert room.result("s1") == ("graded", 10, 10)
    assert room.graded.warnings[0].endswith("the reference's own text in them: s1.")
