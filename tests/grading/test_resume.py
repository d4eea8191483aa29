"""Nothing is lost, and nothing is run twice."""

import json
import subprocess
import sys
import time
from functools import partial
from signal import SIG_DFL, SIGINT
from signal import signal as set_handler

import pytest

from tests.grading.classroom import NATS, RIGHT, Classroom, toml, write

SLOW = RIGHT.replace("    shares", "    import time; time.sleep(0.02)\n    shares")


def test_only_what_changed_runs_again(tmp_path):
    room = Classroom(tmp_path, {"s1.py": RIGHT, "s2.py": NATS, "s3.py": "def"})
    assert room.grade(jobs=3).graded.ran == 3
    first = room.rows, room.page("s2")
    assert room.grade().graded.ran == 0 and (room.rows, room.page("s2")) == first

    rescored = toml(each="weights = {form = 0}").replace("points = 10", "points = 4")
    write(room.assignment, {"assignment.toml": rescored})
    assert room.grade().graded.ran == 0
    assert [room.result(one)[1] for one in ("s1", "s2")] == [4, 0]

    write(room.submissions, {"s2.py": RIGHT})
    assert room.grade().graded.ran == 1 and room.result("s2") == ("graded", 4)

    write(room.assignment, {"assignment.toml": toml(each='level = "core"')})
    assert room.grade().graded.ran == 3

    next((room.out / "results").iterdir()).write_text("{")
    assert room.grade().result("s1") == ("graded", 10)


def test_marks_are_the_same_for_any_number_of_jobs(tmp_path):
    files = {
        f"s{i}.py": [RIGHT, NATS, RIGHT.replace("return -", "return ")][i % 3] for i in range(6)
    }
    one, many = (Classroom(tmp_path / str(n), files, toml(top="")).grade(jobs=n) for n in (1, 6))
    assert one.rows == many.rows and one.page("s1") == many.page("s1")


@pytest.mark.parametrize("signal", [2, 9])
def test_an_interrupted_run_resumes(tmp_path, signal):
    room = Classroom(tmp_path, {"s1.py": RIGHT, "s2.py": SLOW, "s3.py": SLOW + "#"})
    command = [sys.executable, "-m", "conformance", "grade", room.assignment, room.submissions]
    # A shell starts background jobs with Ctrl-C ignored, and their children inherit that.
    heed_interrupts = partial(set_handler, SIGINT, SIG_DFL)
    with subprocess.Popen(
        [*command, "--out", room.out, "--jobs", "1"], preexec_fn=heed_interrupts
    ) as process:
        while process.poll() is None and not list(room.out.glob("feedback/*.html")):
            time.sleep(0.01)
        process.send_signal(signal)
    assert process.returncode != 0 and not (room.out / "grades.csv").exists()
    assert room.grade().graded.ran in (1, 2)
    assert {row["total"] for row in room.rows.values()} == {"10"}


def test_a_result_stored_in_the_first_format_still_opens(tmp_path):
    room = Classroom(tmp_path, {"s1.py": RIGHT}).grade()
    requirement = {
        "id": "entropy.answers",
        "level": "core",
        "status": "pass",
        "cases": 3,
        "form_only": True,
    }
    outcome = {"kind": "deviates", "file": "s1.py", "requirements": [requirement]}
    next((room.out / "results").iterdir()).write_text(
        json.dumps({"format": 1, "outcomes": [outcome]})
    )
    assert room.grade().result("s1") == ("graded", 1.17)


def test_a_rerun_destroys_no_edit_and_leaves_no_outdated_report(tmp_path):
    roster = write(tmp_path, {"roster.csv": "ID,Homework 1\ns1,7\ns2,10\n"}) / "roster.csv"
    room = Classroom(tmp_path, {"s1.py": RIGHT, "s2.py": RIGHT}).grade(roster=roster)
    assert room.graded.warnings[-1].endswith("which the sheet replaces: s1.")
    assert room.grade(roster=roster).graded.earlier is None

    edits = {"grades.csv": "by hand", "gradebook.csv": "by hand", "feedback/s1.html": "by hand"}
    write(room.out, edits)
    (room.submissions / "s2.py").unlink()
    room.grade()
    earlier = room.out / "earlier" / "1"
    assert {name: (earlier / name).read_text() for name in edits} == edits
    assert (earlier / "feedback" / "s2.html").exists() and list(room.rows) == ["s1"]
    assert [one.name for one in room.out.glob("feedback/*")] == ["s1.html"]
    assert not (room.out / "gradebook.csv").exists()

    write(room.out, {"grades.csv": "again"})
    assert (room.grade().graded.earlier / "grades.csv").read_text() == "again"
    assert (earlier / "grades.csv").read_text() == "by hand"


def test_a_mark_entered_by_hand_survives_when_the_sheet_is_the_next_roster(tmp_path):
    write(tmp_path, {"roster.csv": "ID\ns1\ns2\n"})
    room = Classroom(tmp_path, {"s1.py": NATS, "s2.pdf": "%PDF"})
    sheet = room.grade(roster=tmp_path / "roster.csv").graded.sheet
    sheet.write_text(sheet.read_text().replace("s2,", "s2,6"))
    write(room.submissions, {"s1.py": RIGHT})
    assert room.grade(roster=sheet).graded.sheet.read_text() == "ID,Homework 1\ns1,10\ns2,6\n"
