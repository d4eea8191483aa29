"""Partial credit, swapped helpers, banned libraries and the choice among several files."""

from datetime import UTC, datetime

import pytest

from conformance.grading import examine
from conformance.grading.assignment import WEIGHTS
from conformance.grading.marker import MOST_TRIED
from conformance.grading.outcome import Outcome
from conformance.grading.score import days_late, share
from conformance.record import RequirementResult
from tests.grading.classroom import ENTROPY, GAIN, NATS, NUMPY, RIDGE, RIGHT, Classroom, toml, write
from tests.runner.calls import notebook

pytestmark = pytest.mark.xdist_group("marking")
REST = GAIN + RIDGE
STUB = "def entropy(labels):\n    raise NotImplementedError\n"
FIT = "        centred = X -"
FILES = {
    "helper.py": NATS + REST,
    "both.py": NATS + GAIN.replace("- left", "+ left") + RIDGE,
    "circle.py": NUMPY
    + RIDGE
    + "def entropy(y):\n    return information_gain(y, [[one] for one in y])\n"
    + GAIN,
    "intercept.py": RIGHT + REST.replace(" - X.mean(axis=0) @ self.coef_", ""),
    "refit.py": RIGHT + REST.replace(FIT, f"        if hasattr(self, 'coef_'): return\n{FIT}"),
    "scipy.py": RIGHT.replace(
        "return -", "import scipy.stats; return scipy.stats.entropy(shares, base=2) #"
    )
    + REST,
    "reference.py": RIGHT + GAIN + "from reference.linear.ridge import Ridge\n",
    "twin.py": "import numpy as np, conformance\n"
    + "def entropy(y):\n    import conformance.twins.impurity as ours\n    return ours.entropy(y)\n"
    + REST,
    "checks_itself.py": RIGHT.replace("as np", "as np, conformance") + REST,
    "blocks.py": RIGHT
    + "from reference.arrays import as_matrix\n"
    + REST.replace(FIT, f"        X = as_matrix(X)\n{FIT}"),
    "compares.py": RIGHT + REST + "from sklearn import linear_model\nprint(linear_model.Ridge())\n",
    "lacks_library.py": RIGHT.replace(
        "    shares", "    if len(labels) > 9: import no_such_library\n    shares"
    )
    + REST,
    "two_files/starter.py": STUB,
    "two_files/work.ipynb": notebook(RIGHT, REST),
    "two_files/.ipynb_checkpoints/work.ipynb": notebook(NATS),
    "damaged/starter.py": NUMPY + STUB + REST,
    "damaged/work.ipynb": '{"cells": [',
    "split/src/main.py": NUMPY + "from tools import entropy\n" + REST,
    "split/src/tools.py": RIGHT,
    "far/notebooks/work.ipynb": notebook(
        "import sys\nsys.path.append('/content/drive/src')\nfrom tools import bits",
        NUMPY + "def entropy(labels):\n    return bits(labels)\n" + REST,
    ),
    "far/src/tools.py": RIGHT.replace("entropy", "bits"),
    "unattempted.py": NUMPY + STUB + REST,
    "beside_starter/starter.py": STUB,
    "beside_starter/work.py": (RIGHT + REST).replace("entropy", "Entropy"),
    "above_starter.ipynb": notebook(RIGHT, REST, STUB),
    "essay.pdf": "%PDF",
}


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    assignment = toml("entropy", "information_gain", "ridge")
    return Classroom(tmp_path_factory.mktemp("class"), FILES, assignment).grade()


def test_a_wrong_helper_costs_marks_once(room):
    status, entropy, *others = room.result("helper")
    assert (status, others) == ("graded", [10, 10]) and 0 < entropy < 5
    assert "A correct entropy stood in for yours" in room.page("helper")


def test_a_swap_does_not_hide_a_second_mistake(room):
    assert max(room.result("both")[1:3]) < 5


def test_two_answers_that_only_call_each_other_are_not_both_rescued(room):
    assert min(room.result("circle")[1:3]) == 0


def test_wrong_mathematics_earns_under_half_and_is_named_with_an_input(room):
    assert 0 < room.result("intercept")[3] < 5
    assert "The intercept is the mean of y" in room.page("intercept")
    assert " X_new " in room.page("intercept") and " expected " in room.page("intercept")


def test_failing_only_on_awkward_data_costs_a_little(room):
    assert 8.5 <= room.result("refit")[3] <= 9.5


def test_a_librarys_version_earns_nothing_and_is_for_review(room):
    assert room.result("scipy") == room.result("twin") == ("review", 0, 10, 10)
    assert room.result("reference") == ("review", 10, 10, 0)


@pytest.mark.parametrize(
    "student",
    ["blocks", "checks_itself", "compares", "two_files", "split", "far", "beside_starter"],
)
def test_full_marks(room, student):
    assert room.result(student) == ("graded", 10, 10, 10), room.page(student)


@pytest.mark.parametrize("student", ["damaged", "essay", "lacks_library", "above_starter"])
def test_what_cannot_be_run_is_for_review(room, student):
    assert room.result(student)[0] == "review"


def test_an_untouched_starter_is_a_plain_zero(room):
    assert room.result("unattempted") == ("graded", 0, 10, 10)


def test_the_summary_counts_the_mistakes(room):
    page = (room.out / "summary.html").read_text(encoding="utf-8")
    assert "entropy: nats" in page and "ridge: intercept-is-mean" in page
    assert page.count("<svg") == 5


def test_the_assignments_settings_reach_the_check(tmp_path):
    top = 'banned = ["statistics"]\nallow_library = true'
    assignment = toml("entropy", top=top, each='accept = ["nats"]')
    files = {
        "nats.py": NATS,
        "library.py": "from reference.trees.impurity import entropy\n",
        "banned.py": "import statistics\n"
        + RIGHT.replace(".sum()", ".sum() * statistics.mean([1])"),
    }
    room = Classroom(tmp_path, files, assignment).grade()
    assert room.result("nats") == room.result("library") == ("graded", 10)
    assert room.result("banned") == ("review", 0)


def test_files_that_were_not_tried_are_for_review(tmp_path):
    drafts = {f"s1/draft{number}.py": NATS for number in range(MOST_TRIED)}
    assert Classroom(tmp_path, drafts | {"s1/final.py": RIGHT}).grade().result("s1")[0] == "review"


def test_swapping_can_be_turned_off(tmp_path):
    assignment = toml("entropy", "information_gain", each="helpers = []")
    assert Classroom(tmp_path, {"s1.py": NATS + GAIN}, assignment).grade().result("s1")[2] < 5


def test_a_students_file_cannot_replace_the_adapter(tmp_path):
    files = {"s1/hw.py": NATS, "s1/adapters.py": NUMPY + "def bits(f):\n    return len\n"}
    room = Classroom(tmp_path, files, toml(each='adapter = "adapters.py:bits"'))
    write(
        room.assignment,
        {"adapters.py": NUMPY + "def bits(f):\n    return lambda labels: f(labels) / np.log(2)"},
    )
    assert room.grade().result("s1") == ("graded", 10)


def test_a_fault_of_ours_is_for_review_and_is_tried_again(tmp_path, monkeypatch):
    room = Classroom(tmp_path, {"s1.py": NUMPY + ENTROPY})
    with monkeypatch.context() as patch:
        patch.setattr(examine, "check", lambda *arguments: 1 / 0)
        assert room.grade().result("s1") == ("review", 0)
    assert room.grade().result("s1") == ("graded", 10)


def deviating(core, edge):
    results = [RequirementResult("m.answers", "core", "pass", 1, form_only=True)]
    for level, statuses in (("core", core), ("edge", edge)):
        results += [
            RequirementResult(f"m.{level}{i}", level, one, 1) for i, one in enumerate(statuses)
        ]
    return Outcome("deviates", requirements=results)


def test_shares():
    assert share(deviating(["pass"], ["pass", "fail", "not-applicable"])) == pytest.approx(0.9)
    assert share(deviating(["pass", "fail"], ["pass"])) == pytest.approx((0.2 + 0.325) / 2)
    assert share(deviating(["pass"] * 99 + ["fail"], [])) < 0.5
    assert share(deviating(["fail"], []), WEIGHTS | {"form": 1e6}) < 0.5
    assert share(deviating(["pass", "fail"], []), WEIGHTS | {"m.core1": 0}) == 1


def test_days_late():
    due = datetime(2030, 1, 31, 12)
    times = [due, datetime(2030, 1, 31, 12, 0, 1), datetime(2030, 2, 2, 13, tzinfo=UTC)]
    assert [days_late(due, one) for one in times] == [0, 1, 3]
    assert days_late(None, None, is_flagged=True) == 1


def test_the_assignments_folder_is_not_a_student(tmp_path):
    room = Classroom(tmp_path, {})
    write(tmp_path, {"s1.py": RIGHT, "hw/solution.py": RIGHT})
    room.submissions = tmp_path
    assert list(room.grade().rows) == ["s1"]
