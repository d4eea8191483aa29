"""The guides' commands work, and the committed example report is current."""

import shutil

from conformance.grading.course import Request, grade
from tests.grading.classroom import run
from tests.manual import DOCS, follow

EXAMPLE = DOCS.parent / "fixtures" / "example_class"


def test_the_instructors_guide(tmp_path):
    shutil.copytree(EXAMPLE, tmp_path, dirs_exist_ok=True)
    assert follow("grading.md", tmp_path) == 6


def test_the_students_guide(tmp_path):
    run("assignment", "new", tmp_path / "hw", "--method", "entropy", "--title", "Homework 1")
    run("assignment", "export", tmp_path / "hw", "--to", "students", "--out", tmp_path / "handout")
    assert follow("students.md", tmp_path / "handout") == 1


def test_the_example_report_has_the_marks_that_grading_gives(tmp_path):
    grade(Request(EXAMPLE, EXAMPLE / "submissions", tmp_path, EXAMPLE / "roster.csv"))
    for name in ("grades.csv", "gradebook.csv"):
        committed = DOCS.parent / "reports" / "example_class" / name
        assert (tmp_path / name).read_text() == committed.read_text()
