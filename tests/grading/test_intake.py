"""Downloads as the sites deliver them, and archives that must be refused."""

import io
import tarfile
import unicodedata
import zipfile
from contextlib import suppress
from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from conformance.errors import UsageError
from conformance.grading import names
from conformance.grading.assignment import Assignment, Question
from conformance.grading.entries import Entry, Refused, zip_entries
from conformance.grading.feedback import page_name
from conformance.grading.intake import listing, sort_out
from conformance.grading.unpack import unpack
from tests.grading.classroom import NATS, RIGHT, Classroom, toml, write, zipped
from tests.runner.calls import notebook

QUESTION = Question(name="q", method="entropy", symbol="entropy", points=1)
ASSIGNMENT = Assignment(title="Homework 1", questions=[QUESTION])
INDEX = """\
---
submission_11:
  :submitters:
  - :name: Student 1
    :sid: 0041
    :email: s1@example.org
  - :name: Student 2
    :sid:
    :email: s2@example.org
  :created_at: 2030-02-02 10:00:00.000000000 -08:00
"""


def intake(download, **options):
    content = download if isinstance(download, bytes) else zipped(download)
    entries = zip_entries(zipfile.ZipFile(io.BytesIO(content)))
    return sort_out(entries, ASSIGNMENT, zip_name="download", **options)


def files(download, **options):
    found = intake(download, **options).submissions
    return {one.student: sorted(unpack(one.entries, 1)) for one in found}


def tarred(name, content=b"x"):
    buffer, member = io.BytesIO(), tarfile.TarInfo(name)
    member.size = len(content)
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        archive.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("paths", "expected"),
    [
        (
            ["s.1.py", "s2/a.py", "s2/lib/b.ipynb", "s2.ipynb"],
            {"s.1": ["s.1.py"], "s2": ["a.py", "lib/b.ipynb", "s2.ipynb"]},
        ),
        (["s1.py", "__MACOSX/._s1.py", ".DS_Store", "s1/.git/a.py"], {"s1": ["s1.py"]}),
        (["week 3/s1.py", "week 3/s2/a.py"], {"s1": ["s1.py"], "s2": ["a.py"]}),
        (["s1/hw.py", "s1/hw.ipynb"], {"s1": ["hw.ipynb", "hw.py"]}),
        (["s1\\a.py", "./s2//a.py"], {"s1": ["a.py"], "s2": ["a.py"]}),
        (
            ["s1_2030_3_hw.py", "s2_2030_3_hw.py"],
            {f"s{n}_2030_3_hw": [f"s{n}_2030_3_hw.py"] for n in "12"},
        ),
        (
            [
                "one_4101_901_hw.py",
                "one_4101_902_2030_1_x.py",
                "étudiant_12_LATE_4102_903_hw 1-1.py",
            ],
            {"4101": ["2030_1_x.py", "hw.py"], "4102": ["hw 1.py"]},
        ),
        (
            ["student_12_4101_901_hw.py", "LATE_anon_aB3xZ_902_hw.py"],
            {"4101": ["hw.py"], "aB3xZ": ["hw.py"]},
        ),
        (
            [f"hw_1_20{n}_a.py" for n in "123"],
            {f"hw_1_20{n}_a": [f"hw_1_20{n}_a.py"] for n in "123"},
        ),
        (["นักเรียน_4101_901_hw.py", "छात्र_4102_902_hw.py"], {"4101": ["hw.py"], "4102": ["hw.py"]}),
        (
            ["HW_s1_attempt_2030-01-02-03-04-05_run_2030-01-01-01-01-01_a.py"],
            {"s1": ["run_2030-01-01-01-01-01_a.py"]},
        ),
        (["s1.py", "README.md"], {"s1": ["s1.py"]}),
        (["submissions/one_4101_901_hw.py"], {"4101": ["hw.py"]}),
        (["Student 1_71_assignsubmission_file/hw.py"], {"71": ["hw.py"]}),
        (
            [
                "学生_72_assignsubmission_file_/a/hw.py",
                "Participant_73_assignsubmission_file_my_hw.py",
                "Default group_assignsubmission_file/hw.py",
            ],
            {"72": ["a/hw.py"], "73": ["my_hw.py"], "Default group": ["hw.py"]},
        ),
        (
            [
                "HW_1_s_1_attempt_2030-01-02-03-04-05_my_hw.py",
                "HW_1_t2_Versuch_2030-01-02-03-04-05_hw.py",
            ],
            {"s_1": ["my_hw.py"], "t2": ["hw.py"]},
        ),
        (["Homework_1_s_1_attempt_2030-01-02-03-04-05_hw.py"], {"s_1": ["hw.py"]}),
    ],
)
def test_layouts(paths, expected):
    download = {path: notebook(RIGHT) if path.endswith(".ipynb") else RIGHT for path in paths}
    assert files(download) == expected


def test_one_students_repeated_uploads_do_not_hide_canvass_layout():
    paths = [f"one_4101_90{n}_hw.py" for n in "123"] + [f"s_420{n}_91{n}_hw.py" for n in "123"]
    assert intake(dict.fromkeys(paths, RIGHT)).layout == "canvas"


def test_a_roster_settles_where_a_blackboard_username_starts():
    download = {f"Task_s_{n}_attempt_2030-01-02-03-04-05_hw.py": RIGHT for n in "12"}
    assert set(files(download, known={"s_1", "s_2"})) == {"s_1", "s_2"}


@pytest.mark.parametrize(
    "copy", ["s1 (1).py", "s1(2).ipynb", "s1 - Copy (2).py", "s1 copy.py", "Copy of s1.py"]
)
def test_a_second_download_is_the_same_students(copy):
    found = files(dict.fromkeys(["s1.py", copy, "s2 (1).py"], ""))
    assert found == {"s1": sorted(["s1.py", copy]), "s2": ["s2 (1).py"]}


@pytest.mark.parametrize(
    ("ids", "known"),
    [
        (["team (1)", "team (2)"], ()),
        (["hw", *(f"hw ({n})" for n in range(1, 5))], ()),
        (["s1", "s1 (2)"], {"s1", "s1 (2)"}),
        (["s1", "s1 (2030)", "s1-1", "(1)"], ()),
    ],
)
def test_numbers_that_tell_students_apart_are_kept(ids, known):
    assert list(files({f"{id}.py": "" for id in ids}, known=known)) == ids


def test_the_better_download_counts_and_keeps_its_own_helpers(tmp_path):
    main = "import helper\ndef entropy(labels):\n    return helper.entropy(labels)\n"
    download = {
        "s1.py": RIGHT,
        "s1 (1).py": NATS,
        "s2/hw.py": main,
        "s2/helper.py": NATS,
        "s2 (1)/hw.py": main,
        "s2 (1)/helper.py": RIGHT,
        "s3.zip": zipped({"hw.py": NATS}),
        "s3 (1).zip": zipped({"hw.py": RIGHT}),
    }
    room = Classroom(tmp_path, download).grade()
    assert {one: room.result(one) for one in room.rows} == {f"s{n}": ("graded", 10) for n in "123"}
    assert room.graded.warnings[0].endswith(": s1 (1).py, s2 (1), s3 (1).zip.")
    assert "in s2 (1)/helper.py" in room.page("s2")


def test_one_file_is_a_class_of_one(tmp_path):
    with listing(write(tmp_path, {"s1.py": RIGHT}) / "s1.py") as entries:
        [only] = sort_out(entries, ASSIGNMENT, zip_name="s1").submissions
        assert (only.student, unpack(only.entries, 1)) == ("s1", {"s1.py": RIGHT.encode()})


def test_a_gradescope_group_gives_each_member_the_submission():
    download = {"export/submission_metadata.yml": INDEX, "export/submission_11/hw.py": RIGHT}
    assert files(download) == {"0041": ["hw.py"], "s2@example.org": ["hw.py"]}
    assert intake(download).submissions[0].handed_in == datetime.fromisoformat("2030-02-02T18:00Z")


def test_two_who_give_the_same_number_on_gradescope_both_keep_their_work():
    second = INDEX.removeprefix("---").replace("_11", "_12").replace("Student", "Other")
    download = {"submission_11/a.py": "", "submission_12/b.py": ""}
    found = files(download | {"submission_metadata.yml": INDEX + second})
    assert (found["0041"], found["0041 (submission_12)"]) == (["a.py"], ["b.py"])


def test_an_unpacked_download_may_keep_its_outer_folder(tmp_path):
    with listing(write(tmp_path, {"submissions/s1.py": "", "submissions/s2.py": ""})) as entries:
        assert [one.student for one in sort_out(entries, ASSIGNMENT).submissions] == ["s1", "s2"]


def test_names_from_macos_are_read_as_they_were_written():
    name = unicodedata.normalize("NFD", "é.py").encode()
    placeholder = b"x" * (len(name) - 3) + b".py"
    assert files(zipped({placeholder.decode(): RIGHT}).replace(placeholder, name)) == {
        "é": ["é.py"]
    }


def test_archives_inside_archives_are_opened():
    inner = zipped({"__MACOSX/._a.py": "", "more.tar.gz": tarred("hw/a.py")})
    assert files({"s1.zip": inner}) == {"s1": ["s1/more/hw/a.py"]}


def nested(depth):
    return zipped({"a.zip": nested(depth - 1)} if depth else {"a.py": ""})


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        ({"s1.zip": zipped({"../a.py": ""})}, "outside"),
        ({"s1.zip": zipped({"/tmp/.a.py": ""})}, "outside"),
        ({"s1.zip": zipped({"C:\\a.py": ""})}, "outside"),
        ({"s1.tgz": tarred("a/../../a.py")}, "outside"),
        ({"s1/../s2/a.py": ""}, "outside"),
        ({"s1.zip": zipped({"a.py": "", "zeros": bytes(2**21)})}, "larger than 1 MB"),
        ({"s1.tgz": tarred("zeros", bytes(2**21))}, "larger than 1 MB"),
        ({"s1.zip": zipped({f"{n}.zip": zipped({"z": bytes(2**18)}) for n in range(9)})}, "larger"),
        ({"s1.zip": nested(6)}, "inside one another"),
    ],
)
def test_refusals(content, reason):
    [submission] = intake(content).submissions
    with pytest.raises(Refused, match=reason):
        unpack(submission.entries, 1)


def test_links_are_not_followed(tmp_path):
    write(tmp_path, {"solution.py": RIGHT, "class/s1/notes.txt": ""})
    (tmp_path / "class/s1/hw.py").symlink_to(tmp_path / "solution.py")
    (tmp_path / "class/s1/all").symlink_to(tmp_path)
    with listing(tmp_path / "class") as entries:
        assert list(unpack(entries, 1)) == ["s1/notes.txt"]


def test_a_damaged_download_is_one_line(tmp_path):
    with pytest.raises(UsageError, match="neither a folder nor a complete zip"):
        Classroom(tmp_path, zipped({"s1.py": RIGHT})[:50]).grade()


def test_a_canvas_download_from_end_to_end(tmp_path):
    download = {
        "one_4101_901_hw.py": NATS,
        "one_4101_905_hw-1.py": RIGHT,
        "two_4102_902_hw.py": RIGHT,
        "two_4102_906_hw-1.py": NATS,
        "three_LATE_4103_903_hw.zip": zipped({"hw/hw.py": RIGHT}),
        "four_4104_904_hw.zip": zipped({"../hw.py": RIGHT}),
        "five_4105_907_part-1.py": RIGHT,
        "five_4105_908_part-2.py": "other = 1  # entropy is in part 1",
        "seven_4107_910_part-1.py": RIGHT,
        "seven_4107_911_part-2.py": "def entropy(labels):\n    raise NotImplementedError",
        "../stray.py": RIGHT,
    }
    rows = "".join(f"Student {n},410{n},A,{'3' if n == 4 else ''}\n" for n in range(1, 7))
    write(tmp_path, {"roster.csv": "Student,ID,Section,Homework 1 (7)\n" + rows})
    room = Classroom(tmp_path, zipped(download), toml(top="late_penalty = 0.25"))
    room.grade(roster=tmp_path / "roster.csv")
    statuses = [row["status"] for row in room.rows.values()]
    assert statuses == ["graded", "graded", "graded", "review", "graded", "missing", "graded"]
    sheet = (room.out / "gradebook.csv").read_text().splitlines()[1:]
    assert [line.split(",")[3] for line in sheet] == ["10", "1", "7.5", "3", "10", ""]
    assert "../stray.py" in room.graded.warnings[-1] and not list(tmp_path.rglob("*.py"))


def test_blackboards_last_attempt_counts_and_is_late_by_its_time(tmp_path):
    download = {
        "HW_s1_attempt_2030-01-30-10-00-00_first.py": NATS,
        "HW_s1_attempt_2030-02-02-10-00-00_second.py": RIGHT,
        "HW_s1_attempt_2030-02-02-10-00-00.txt": "Name: Student 1 (s1)",
        "HW_s2_attempt_2030-01-30-10-00-00_a.py": RIGHT,
        "HW_s2_attempt_2030-01-31-23-59-00_b.py": NATS,
    }
    assignment = toml(top="due = 2030-01-31\nlate_penalty_per_day = 0.1")
    rows = Classroom(tmp_path, zipped(download), assignment).grade().rows
    assert [row["total"] for row in rows.values()] == ["8", "1"]


PIECES = [
    "_",
    "_",
    "/",
    "\\",
    ".",
    "..",
    "-1",
    "LATE",
    "anon",
    "4101",
    "0",
    "٣",
    "é",
    "\n",
    " ",
    "s",
]
PIECES += ["_assignsubmission_file", "_attempt_2030-01-02-03-04-05", "_attempt_2030-99-02-03-04-05"]
PIECES += ["_4101_902_", ".py", ".zip", ".txt", "text.html", "submission_metadata.yml", "C:"]
NAMES = st.lists(st.sampled_from(PIECES), min_size=1, max_size=9).map("".join)


@settings(max_examples=150)
@given(st.lists(NAMES, min_size=1, max_size=4, unique=True))
def test_any_names_give_distinct_students_whose_files_stay_inside(paths):
    try:
        found = intake(dict.fromkeys(paths, "x")).submissions
    except UsageError as error:
        assert "submission_metadata.yml" in str(error)
        return
    assert len({page_name(one.student) for one in found}) == len(found)
    for one in found:
        assert one.student and "/" not in page_name(one.student)
        try:
            unpacked = unpack(one.entries, 1)
        except Refused:
            continue
        assert not any(Entry(tuple(name.split("/")), 0, None).escapes for name in unpacked)


@given(
    st.from_regex(r"[a-zé_]{1,9}[0-9]{0,2}", fullmatch=True),
    st.booleans(),
    st.integers(100, 10**9),
    NAMES,
)
def test_a_canvas_name_is_read_back(person, is_late, user, filename):
    upload = names.canvas(f"{person}{'_LATE' * is_late}_{user}_77_x{filename}")
    assert (upload.student, upload.filename, upload.is_late) == (str(user), f"x{filename}", is_late)


DOWNLOAD = zipped(
    {"submission_11/a.zip": zipped({"a.py": RIGHT}), "submission_metadata.yml": INDEX}
)


@settings(max_examples=150)
@given(st.integers(0, len(DOWNLOAD) - 1), st.binary(min_size=1, max_size=1))
def test_a_damaged_byte_gives_submissions_or_one_line(tmp_path_factory, at, byte):
    path = tmp_path_factory.getbasetemp() / "damaged.zip"
    path.write_bytes(DOWNLOAD[:at] + byte + DOWNLOAD[at + 1 :])
    with suppress(UsageError, Refused), listing(path) as entries:
        for one in sort_out(entries, ASSIGNMENT).submissions:
            scripts = [
                text for name, text in unpack(one.entries, 1).items() if name.endswith("a.py")
            ]
            assert set(scripts) <= {RIGHT.encode()}


def test_a_member_with_no_name_is_passed_over():
    download = zipped({"s1.py": RIGHT, "#nameless": ""}).replace(b"#nameless", b"\0nameless")
    assert files(download) == {"s1": ["s1.py"]}
