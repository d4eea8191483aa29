"""The site's sheet gets its marks, and nothing else in it changes."""

import pytest

from conformance.errors import UsageError
from conformance.grading.assignment import Assignment, Question
from conformance.grading.intake import Submission
from conformance.grading.matching import match
from conformance.grading.roster import Roster

QUESTION = Question(name="q", method="entropy", symbol="entropy", points=9)
ASSIGNMENT = Assignment(title="Homework 1", questions=[QUESTION])

# § is where the first student's mark belongs.
CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Homework 10 (5),Homework 1 (6),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,5.00,9.00,(read only)
"Étudiant, ""1"" ",4101,0042,s1,ML 01,4.00,§,80
"Student, 2",4102,4101,s2,ML 01,=1+1,EX,
"""
MOODLE = """\
Identifier,Full name,Email address,Status,Grade,Maximum Grade,Last modified (submission),Last modified (grade),Feedback comments
Participant 4101,Student 1,s1@example.org,Submitted,§,9.00,-,-,"Two
lines"
Participant 4102,Student 2,s2@example.org,No submission,,9.00,-,-,
"""
GERMAN = """\
ID;Vollständiger Name;Status;Bewertung;Bestwertung;Zuletzt geändert (Abgabe);Zuletzt geändert (Bewertung)
Teilnehmer/in4101;Student 1;Abgegeben;§;9,00;-;-
Teilnehmer/in4102;Student 2;Keine Abgabe;;9,00;-;-
"""
BLACKBOARD = """\
"Last Name"\t"First Name"\t"Username"\t"Total [Total Pts: up to 14 Score] |1"\t"Homework 1 [Total Pts: 9 Score] |2"
"Student"\t"1"\t"4101"\t"5"\t"§"
"Student"\t"2"\t"4102"\t"5"\t""
"""
SAVED = {
    "plain": str.encode,
    "marked": lambda text: text.encode("utf-8-sig"),
    "windows": lambda text: text.replace("\n", "\r\n").encode("cp1252"),
    "old mac": lambda text: text.replace("\n", "\r").encode("mac-roman"),
    "unicode text": lambda text: text.encode("utf-16"),
    "titled": lambda text: f"Marks, ML 01\n\n{text}\n\n".encode(),
    "unended": lambda text: text.rstrip("\n").encode(),
    "capitals": lambda text: text.upper().encode(),
}


def read(tmp_path, content, column=None):
    (tmp_path / "roster.csv").write_bytes(
        content if isinstance(content, bytes) else content.encode()
    )
    return Roster(tmp_path / "roster.csv", ASSIGNMENT, column)


def fill(roster, student="4101", layout=None):
    matched, absent = match(roster, [Submission(student)], layout or roster.site)
    return roster.filled({row: 4.5 for rows in matched.values() for row in rows}), dict(absent)


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("sheet", [CANVAS, MOODLE, GERMAN, BLACKBOARD], ids=range(4))
def test_only_the_mark_changes(tmp_path, sheet, saved):
    filled, absent = fill(read(tmp_path, SAVED[saved](sheet.replace("§", ""))))
    assert filled == SAVED[saved](sheet.replace("§", "4,5" if sheet is GERMAN else "4.5"))
    assert list(absent) == ["4102"]


@pytest.mark.parametrize("student", ["s1", "S1", "42"])
def test_a_plain_file_may_be_named_by_any_id(tmp_path, student):
    filled, _ = fill(read(tmp_path, CANVAS.replace("§", "1")), student, "plain")
    assert filled.decode() == CANVAS.replace("§", "4.5")


@pytest.mark.parametrize("student", ["4101", "s2", "s3"])
def test_a_doubtful_excused_or_unlisted_student_is_not_entered(tmp_path, student):
    assert fill(read(tmp_path, CANVAS), student, "plain")[0].decode() == CANVAS


def test_marks_are_scaled_to_the_columns_maximum(tmp_path):
    sheet = MOODLE.replace("9.00", "100.00")
    assert fill(read(tmp_path, sheet))[0].decode() == sheet.replace("§", "50")


def test_every_member_of_a_moodle_group_gets_its_mark(tmp_path):
    sheet = "Identifier,Group,Grade\nParticipant 1,Red,\nParticipant 2,Red,\nParticipant 12,Blue,\n"
    matched, absent = match(read(tmp_path, sheet), [Submission("12", person="Red")], "moodle")
    assert (list(matched.values()), absent) == ([[0, 1]], [("12", "")])


def test_a_moodle_group_is_found_in_any_language(tmp_path):
    sheet = GERMAN.replace("Status", "Gruppe").replace("Abgegeben", "Team_Rot")
    group = Submission("4102", person="Team Rot")
    assert match(read(tmp_path, sheet), [group], "moodle")[0] == {group: [0]}


def test_moodles_participant_numbers_are_not_taken_for_student_numbers(tmp_path):
    sheet = "First name,Surname,ID number\nStudent,1,72\nStudent,2,71\nTwin,A,5\nTwin,A,6\n"
    first, twin = Submission("71", person="Student 1"), Submission("73", person="Twin A")
    matched, absent = match(read(tmp_path, sheet), [first, twin], "moodle")
    assert (matched, absent) == ({first: [0]}, [("71", "Student 2")])


def test_the_rest_of_the_class_settles_an_id_of_two_kinds(tmp_path):
    first, second = Submission("0042"), Submission("4101")
    assert match(read(tmp_path, CANVAS), [first, second], "plain")[0] == {first: [0], second: [1]}


def test_a_student_with_no_number_is_known_by_email(tmp_path):
    sheet = "SID,Email,Total Score\n1,s1@example.org,\n,s2@example.org,§\n,s3@example.org,\n"
    filled, absent = fill(read(tmp_path, sheet.replace("§", "")), "s2@example.org", "gradescope")
    assert filled.decode() == sheet.replace("§", "4.5")
    assert list(absent) == ["s1@example.org", "s3@example.org"]


def test_blackboards_own_total_is_no_place_for_marks(tmp_path):
    sheet = BLACKBOARD.replace("Homework 1", "Coursework")
    filled, _ = fill(read(tmp_path, sheet.replace("§", "")))
    assert filled.decode() == sheet.replace("§", "4.5")


def test_a_sheet_with_no_column_for_marks_gets_one(tmp_path):
    filled, _ = fill(read(tmp_path, "student,room\ns1,A\ns2\n"), "s1", "plain")
    assert filled == b"student,room,Homework 1\ns1,A,4.5\ns2,,\n"


def test_another_assignments_marks_are_never_overwritten(tmp_path):
    sheet = CANVAS.replace("Homework 1 ", "Project ")
    with pytest.raises(UsageError, match=r"--column with one of 'Homework 10 \(5\)', 'Project"):
        read(tmp_path, sheet)
    assert fill(read(tmp_path, sheet, "project"))[0].decode() == sheet.replace("§", "4.5")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"PK\x03\x04", "is a workbook"),
        ("a,b\n1,2\n", "who a student is"),
        ("", "is empty"),
        ("Username,Grade\ns1,\nélève,\n".encode("cp1252"), "line 3: the id is not UTF-8"),
        ("ID,Grade\n", "lists no students"),
        (MOODLE.replace("9.00", "Fail"), "highest mark as 'Fail'"),
        ("ID,Grade\n1,\n1.23457E+11,\n", "line 3: a spreadsheet has rounded"),
        ("ID,Name,Grade\n1,Student, One,7\n", "line 2: it has more cells"),
    ],
)
def test_a_sheet_that_cannot_be_used_says_why(tmp_path, content, cause):
    with pytest.raises(UsageError, match=cause):
        read(tmp_path, content)


@pytest.mark.parametrize(
    "footer",
    [
        "Average,,3.5",
        ",Class average:,#DIV/0!",
        "Max,,4\nMean,,3",
        "8203,Total,7",
        "ID,Name,Quiz",
        "-,-,-",
    ],
)
def test_a_footer_is_not_a_missing_student(tmp_path, footer):
    sheet = f"ID,Name,Quiz\n4101,Student 1,3\ns2,Sum,4\n{footer}\n"
    assert list(fill(read(tmp_path, sheet), layout="plain")[1]) == ["s2"]


def test_a_student_may_be_called_max_and_canvass_test_student_is_nobody(tmp_path):
    assert list(fill(read(tmp_path, "Username\nmax\nmin\n"), layout="plain")[1]) == ["max", "min"]
    assert list(fill(read(tmp_path, CANVAS + '"Student, Test",4999,,x,ML 01,,,\n'))[1]) == ["4102"]


@pytest.mark.parametrize("id", ["4,101", "4.101", "4 101", "4101.0"])
def test_an_id_that_a_spreadsheet_took_for_a_number_is_found(tmp_path, id):
    assert fill(read(tmp_path, f"ID;Grade\n{id};\n"))[0].decode() == f"ID;Grade\n{id};4.5\n"


def test_the_maximum_is_found_below_an_empty_cell(tmp_path):
    assert read(tmp_path, MOODLE.replace("9.00", "", 1).replace("9.00", "100")).maximum == 100


@pytest.mark.parametrize(("label", "maximum"), [("Punkte", 18), ("", 18), ("Average", None)])
def test_canvas_maxima_are_found_whatever_their_row_is_called(tmp_path, label, maximum):
    path = tmp_path / "roster.csv"
    text = CANVAS.replace("Points Possible", label).replace("9.00,(read only)", "18.00,")
    path.write_text(text, encoding="utf-8")
    assert Roster(path, ASSIGNMENT).maximum == maximum
