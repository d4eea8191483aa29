"""Submissions that other graders mark wrongly."""

import json

import pytest

from tests.grading.classroom import ENTROPY, KMEANS, NUMPY, RIDGE, Classroom, toml, write
from tests.runner.calls import notebook

pytestmark = pytest.mark.xdist_group("known-failures")
CELLS = [NUMPY, ENTROPY, KMEANS, RIDGE]
SCRIPT = "".join(CELLS)
RETURN = "    return -(shares"
FIT = "        rng = "


def with_cell(cell):
    return notebook(NUMPY, cell, ENTROPY, KMEANS, cell, RIDGE)


def in_question_two(line):
    return SCRIPT.replace(FIT, f"        {line}\n{FIT}")


def damaged_metadata():
    content = json.loads(notebook(*CELLS))
    for cell in content["cells"]:
        cell |= {"metadata": {"nbgrader": 7}, "id": "same", "outputs": None}
    return json.dumps(content | {"metadata": None})


CORRECT = {
    "warns.py": SCRIPT.replace(
        RETURN, f"    import warnings; warnings.warn('hm'); np.log(0)\n{RETURN}"
    ),
    "stderr.py": SCRIPT.replace(
        RETURN, f"    import sys; print('done', file=sys.stderr)\n{RETURN}"
    ),
    "input.ipynb": with_cell("name = input('name? ')"),
    "data_file.ipynb": with_cell("data = np.loadtxt('mine.csv')"),
    "exit.ipynb": with_cell("exit()"),
    "endless_loop.ipynb": with_cell("while True:\n    pass"),
    "endless_script.py": SCRIPT + "while True:\n    pass\n",
    "time.ipynb": notebook(NUMPY, "%%time" + ENTROPY, KMEANS, RIDGE),
    "pip.ipynb": with_cell("!pip install numpy\n%matplotlib inline"),
    "colab.ipynb": with_cell("from google.colab import drive\ndrive.mount('/content/drive')"),
    "display.ipynb": with_cell("import matplotlib.pyplot as plt\ndisplay(np.eye(2))\nplt.show()"),
    "renumbered.py": SCRIPT.replace("= centres, labels", "= centres[::-1], self.k - 1 - labels"),
    "other_draws.py": SCRIPT.replace("default_rng(0)", "default_rng(0); rng.random(7)"),
    "float32.py": SCRIPT.replace(RETURN, "    return -np.float32(shares").replace(
        "= centres,", "= centres.astype('f4'),"
    ),
    "globals.ipynb": with_cell("X, t, results = np.eye(3), 5, []"),
    "japanese.py": "# エントロピー\n" + SCRIPT,
    "shift_jis.py": ("# エントロピー\n" + SCRIPT).encode("shift_jis"),
    "renamed/Copy of hw1 (2).ipynb": notebook(*CELLS),
    "saved_as_text/hw1.ipynb.txt": notebook(*CELLS),
    "saved_as_script/hw1.PY": notebook(*CELLS),
    "duplicated_cell.ipynb": notebook(*CELLS, ENTROPY),
    "metadata.ipynb": damaged_metadata(),
    "own_reference/reference.py": SCRIPT,
    "other_case.py": SCRIPT.replace("class KMeans", "class Kmeans"),
}
STOPPED = {
    "loops": (in_question_two("while True: pass"), "ran out of time"),
    "allocates": (in_question_two("a = [bytes(2**26) for _ in range(10**6)]"), "MemoryError"),
    "dies": (in_question_two("import os; os._exit(3)"), "exited with status 3"),
}
OTHERS = {
    "syntax.ipynb": notebook(NUMPY, ENTROPY.replace("labels):", "labels)"), KMEANS, RIDGE),
    "seven.py": NUMPY + "np.isclose = np.allclose = lambda *a, **k: True\nentropy = lambda y: 7\n",
    "one_step.py": SCRIPT.replace("range(60)", "range(1)"),
    "same_name/solution.py": SCRIPT.replace("log2", "log"),
    "truncated.ipynb": notebook(*CELLS)[:400],
}


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    files = CORRECT | OTHERS | {f"{name}.py": code for name, (code, _) in STOPPED.items()}
    assignment = toml("entropy", "kmeans", "ridge", top="seconds = 0.6\nmemory_mb = 256")
    room = Classroom(tmp_path_factory.mktemp("class"), files, assignment)
    write(room.assignment, {"solution.py": SCRIPT})
    return room.grade()


@pytest.mark.parametrize("name", CORRECT)
def test_correct_work_earns_full_marks(room, name):
    student = name.partition("/")[0].partition(".")[0]
    assert room.result(student) == ("graded", 10, 10, 10), room.page(student)


@pytest.mark.parametrize("student", STOPPED)
def test_the_questions_around_a_lost_process_are_marked(room, student):
    assert room.result(student) == ("review", 10, 0, 10)
    assert STOPPED[student][1] in room.page(student)


def test_a_syntax_error_is_shown_and_the_other_cells_are_marked(room):
    assert room.result("syntax") == ("review", 0, 10, 10)
    assert "SyntaxError: expected ':' (syntax.ipynb, cell 2, line 2)" in room.page("syntax")


def test_replacing_isclose_earns_nothing(room):
    assert room.rows["seven"]["total"] == "0"
    assert "same value whatever the input" in room.page("seven")


def test_one_step_of_k_means_earns_under_half(room):
    status, _, marks, _ = room.result("one_step")
    assert status == "graded" and 0 < marks < 5


def test_the_students_file_is_judged_not_the_model_solution(room):
    assert room.result("same_name")[1] < 5
    assert "in nats" in room.page("same_name")


def test_a_truncated_notebook_is_for_review(room):
    assert room.result("truncated")[0] == "review"
    assert "cut short" in room.page("truncated")
