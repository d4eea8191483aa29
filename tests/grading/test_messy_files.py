"""Right answers earn their marks however the files were named, saved or packed."""

import pytest

from conformance.grading.entries import Entry
from conformance.grading.unpack import unpack
from tests.grading.classroom import NATS, RIGHT, Classroom, zipped
from tests.runner.calls import notebook

STUB = "def entropy(labels):\n    raise NotImplementedError\n"
IMPORTS = "from utils import h\ndef entropy(y): return h(y)\n"
HELPER = RIGHT.replace("def entropy", "def h")
CUT_SHORT = zipped({"hw.py": RIGHT})[:40]

FULL_MARKS = {
    "damaged archive beside it": {"hw.py": RIGHT, "data.zip": CUT_SHORT},
    "numbered helper": {"hw.py": IMPORTS, "utils (1).py": "", "utils (2).py": HELPER},
    "copied helper": {"hw.ipynb": notebook(IMPORTS), "Copy of Utils.py": HELPER},
    "utf-16": {"hw.py": RIGHT.replace("\n", "\r\n").encode("utf-16")},
    "padded": {"hw.py": RIGHT + "\0\0"},
    "no ending": {"homework": RIGHT},
    "text": {"hw.txt": RIGHT},
    "notebook with no ending": {"Homework 1": notebook(RIGHT)},
    "script named as a notebook": {"hw.ipynb": RIGHT},
    "notebook in a local encoding": {
        "hw.ipynb": notebook("#?\n" + RIGHT).replace("?", "é").encode("cp1252")
    },
    "two that come to one name": {"hw.py": RIGHT, "hw.py.txt": NATS},
}
FOR_REVIEW = {
    "hw.zip cannot be read": {"hw.zip": CUT_SHORT},
    "new.zip may hold a better answer": {"hw.py": NATS, "new.zip": CUT_SHORT},
    "only zip and tar archives": {"starter.py": STUB, "answers.rar": "Rar!"},
    "It differs from utils.py": {
        "hw.py": IMPORTS,
        "utils.py": HELPER.replace("log2", "log"),
        "utils (1).py": HELPER,
    },
    "is a web page": {"hw.ipynb": "<!DOCTYPE html>"},
    "No .py or .ipynb file": {"report.md": NATS},
}


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    everyone = FULL_MARKS | FOR_REVIEW
    files = {f"{who}/{name}": one for who, own in everyone.items() for name, one in own.items()}
    return Classroom(tmp_path_factory.mktemp("messy"), files).grade()


@pytest.mark.xdist_group("messy")
@pytest.mark.parametrize("student", FULL_MARKS)
def test_full_marks(room, student):
    assert room.result(student) == ("graded", 10)


@pytest.mark.xdist_group("messy")
@pytest.mark.parametrize("cause", FOR_REVIEW)
def test_a_doubt_is_set_for_review_with_its_cause(room, cause):
    [grade] = [one for one in room.graded.grades if one.student == cause]
    assert grade.marks.status == "review" and cause in grade.doubts[0][1]


def test_a_numbered_file_that_nothing_imports_keeps_its_name():
    entries = [Entry((name,), 0, RIGHT.encode) for name in ("part-1.py", "hw (1).py")]
    assert list(unpack(entries, 1)) == ["part-1.py", "hw (1).py"]
