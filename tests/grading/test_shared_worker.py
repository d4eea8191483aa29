"""A submission's answers share a worker, and none loses marks to an earlier one."""

from types import SimpleNamespace

import pytest

from conformance.engine import candidate
from conformance.messages import Loaded, Source
from conformance.runner.launcher import Launcher
from conformance.runner.relay import needs_new_worker
from tests.grading.classroom import ENTROPY, NATS, NUMPY, RIDGE, RIGHT, Classroom, toml

BOTH = toml("entropy", "ridge")
FIT = "        centred = X -"
# Each is done by the first answer, whenever it is called.
SPOILERS = {
    "values": "np.eye = np.tri",
    "raises": "np.linalg.solve = None",
    "placeholder": "np.eye = lambda n: exec('raise NotImplementedError')",
    "loading": "import builtins; builtins.__build_class__ = None",
    "slow_loading": "import builtins, time; builtins.__build_class__ = lambda *a: time.sleep(99)",
    "folder": "import os; os.makedirs('sub', exist_ok=True); os.chdir('sub')",
    "dies": "import os; np.eye = lambda n: os._exit(0)",
    "hangs": "import time; np.eye = lambda n: time.sleep(99)",
    "output": "import sys; sys.stdout.close()",
    "own_file": "open(__file__, 'w').close()",
}


def entropy_that(line, text=RIGHT):
    return text.replace("    shares", f"    {line}\n    shares")


@pytest.mark.parametrize(("text", "workers"), [(RIGHT, 1), (NATS, 2)])
def test_only_an_explanation_takes_another_worker(tmp_path, monkeypatch, text, workers):
    start, started = Launcher.start, []
    monkeypatch.setattr(Launcher, "start", lambda self: started.append(self) or start(self))
    Classroom(tmp_path, {"s1.py": text + RIDGE}, BOTH).grade()
    assert len(started) == workers


def test_a_right_answer_loses_nothing_to_the_one_before(tmp_path, monkeypatch):
    monkeypatch.setattr(candidate, "LOAD_SECONDS", 3.0)
    ridge = RIDGE.replace(FIT, f"        print('fitting')\n{FIT}")
    files = {f"{name}.py": entropy_that(line, NATS) + ridge for name, line in SPOILERS.items()}
    room = Classroom(tmp_path, files, toml("entropy", "ridge", each="seconds = 0.5")).grade()
    marks = {name: room.result(name)[::2] for name in SPOILERS}
    assert marks == dict.fromkeys(SPOILERS, ("graded", 10))


def test_each_answer_starts_from_fresh_globals(tmp_path):
    main = entropy_that("state.sign = -1", NUMPY + "import state\n" + ENTROPY)
    main += RIDGE.replace(FIT, f"        y = -y * state.sign\n{FIT}")
    room = Classroom(tmp_path, {"s1/main.py": main, "s1/state.py": "sign = 1"}, BOTH).grade()
    assert room.result("s1")[1] == 10 and room.result("s1")[2] < 5


@pytest.mark.parametrize("banned", ["numpy.log2", "numpy.linalg", "string.Template"])
@pytest.mark.parametrize("question", [0, 1])
def test_a_ban_holds_for_its_own_question_alone(tmp_path, banned, question):
    uses = "np.log2(2); import string, numpy.linalg; string.Template('')"
    text = entropy_that(uses) + RIDGE.replace(FIT, f"        {uses}\n{FIT}")
    symbol = f'symbol = "{["entropy", "Ridge"][question]}"'
    assignment = BOTH.replace(symbol, f'{symbol}\nbanned = ["{banned}"]')
    room = Classroom(tmp_path, {"s1.py": text}, assignment).grade()
    assert room.result("s1") == ("review", *[(0, 10), (10, 0)][question])


def test_a_later_answer_cannot_pass_on_the_hidden_cases(tmp_path):
    keeps = entropy_that("np.seen = getattr(np, 'seen', '') + ''.join(map(str, labels))")
    seen = "getattr(np, 'seen', '')[-300:]"
    files = {
        "fails_to_load.py": keeps + RIDGE.replace("Ridge:", f"Ridge({{}}[{seen}]):"),
        "in_a_note.py": keeps
        + f"unit = 1\nunit = unit * {{}}[{seen}]\n"
        + RIDGE.replace(FIT, f"        y = y * unit\n{FIT}"),
    }
    written = []
    for seed in (1, 2):
        assignment = toml("entropy", "ridge", top=f"seed = {seed}")
        room = Classroom(tmp_path / str(seed), files, assignment).grade()
        written.append([room.page(name[:-3]) for name in files])
    assert written[0] == written[1]
    assert all("KeyError: ''" in page for page in written[0])


def test_nor_can_its_name_or_its_default_for_a_parameter():
    worker = SimpleNamespace(is_reused=True, first_notes=())
    source = Source("s1.py:Ridge", files={"s1.py": b"def __init__(self, epochs): ..."})
    assert not needs_new_worker(worker, Loaded(renamed={"max_iter": "epochs"}), source)
    assert needs_new_worker(worker, Loaded(renamed={"max_iter": "epochs_0110"}), source)
    assert not needs_new_worker(worker, Loaded(knobs={"max_iter": 2500, "tol": 1e-6}), source)
    assert needs_new_worker(worker, Loaded(knobs={"max_iter": 1_011_010}), source)
