"""The instructor's edits reach the students, and their answers do not."""

import json
import zipfile

import pytest

from tests.grading.classroom import RIGHT, run, write, zipped


@pytest.fixture
def folder(tmp_path):
    run("assignment", "new", tmp_path / "hw", "--method", "entropy", "kmeans")
    return tmp_path / "hw"


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


def export(folder, to="students"):
    return run("assignment", "export", folder, "--to", to, "--out", folder.with_suffix(".zip"))


def handed_out(folder, name="starter.py"):
    assert export(folder).exit_code == 0
    return zipfile.ZipFile(folder.with_suffix(".zip")).read(name).decode()


def test_a_starter_with_other_placeholders_is_kept(folder):
    edit(folder / "starter.py", "raise NotImplementedError", "pass  # your code here")
    assert handed_out(folder) == (folder / "starter.py").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "answer", [RIGHT, "### BEGIN SOLUTION\nbase = np.log2(2)\n"], ids=["answer", "marked"]
)
def test_a_starter_with_an_answer_is_held_back_however_many_placeholders_remain(folder, answer):
    edit(folder / "starter.py", "class KMeans", f"# NotImplementedError\n{answer}\nclass KMeans")
    assert "log2" not in handed_out(folder)
    assert "a blank starter is handed out" in export(folder).stderr


def test_starters_follow_the_assignment_and_keep_their_edits(folder):
    edit(folder / "assignment.toml", '# require = ["multiclass"]', 'require = ["multiclass"]')
    edit(folder / "assignment.toml", 'symbol = "KMeans"', 'symbol = "Clusters"')
    with open(folder / "assignment.toml", "a") as file:
        file.write('[[question]]\nname = "g"\nmethod = "gini"\nsymbol = "impurity"\npoints = 1\n')
    for name in ("starter.py", "starter.ipynb"):
        edit(folder / name, "import numpy as np", "import numpy as np  # and nothing else")
        text = handed_out(folder, name)
        wanted = ("and nothing else", "It must handle", "class Clusters", "def impurity")
        assert all(one in text for one in wanted) and "class KMeans" not in text
    assert json.loads(text)["cells"][-1]["cell_type"] == "code"


@pytest.mark.parametrize(("level", "count"), [("core", 0), ("edge", 1), ("stress", 2)])
def test_a_starter_states_the_awkward_data_that_counts(folder, level, count):
    edit(folder / "assignment.toml", '# level = "edge"', f'level = "{level}"')
    text = handed_out(folder)
    assert [one in text for one in ("A second fit", "offset by")] == [count > 0, count > 1]
    assert text.count("class KMeans") == 1


@pytest.mark.parametrize("to", ["students", "gradescope"])
def test_an_adapter_in_the_solutions_file_is_refused(folder, to):
    write(folder, {"solution.py": RIGHT + "def same(original):\n    return original\n"})
    edit(
        folder / "assignment.toml",
        'symbol = "entropy"',
        'symbol = "entropy"\nadapter = "solution.py:same"',
    )
    assert "it answers entropy" in export(folder, to).stderr
    assert not folder.with_suffix(".zip").exists()


def test_only_an_export_of_the_same_kind_is_overwritten(folder):
    assert [export(folder, to).exit_code for to in ("students", "students", "gradescope")] == [
        0,
        0,
        2,
    ]
    work = zipped({"s1.py": RIGHT})
    folder.with_suffix(".zip").write_bytes(work)
    assert export(folder).exit_code == 2 and folder.with_suffix(".zip").read_bytes() == work


def test_other_users_cannot_read_the_seed_or_the_solution(folder):
    export(folder, "gradescope")
    secrets = (folder / "assignment.toml", folder / "solution.py", folder.with_suffix(".zip"))
    assert [one.stat().st_mode & 0o077 for one in secrets] == [0, 0, 0]
