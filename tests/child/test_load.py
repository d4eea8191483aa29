"""Targets, siblings, packages, adapters and swaps."""

import cloudpickle
import pytest

from conformance.messages import Source
from tests.runner.calls import call, result, submission

F = "def f(x):\n    return x + 6\n"
G = "def g(x):\n    return x + 6\n"

LAYOUTS = {
    "sibling": {"hw.py": "import lib\ndef f(x): return lib.g(x)", "lib.py": G},
    "star": {"hw.py": "from a import *\nf = g", "a.py": "from b import *", "b.py": G},
    "library through a star": {
        "hw.py": "from a import *\ndef f(x): return floor(7.5)",
        "a.py": "from math import *",
    },
    "own package": {
        "1 odd-name/src/m/hw.py": "from src.tools import g as f",
        "1 odd-name/src/tools/__init__.py": "from .inner import g\nfrom .broken import h",
        "1 odd-name/src/tools/inner.py": G,
        "1 odd-name/src/tools/broken.py": "from collections import Gone as h",
    },
    "dotted import": {"hw.py": "import p.q.r\nf = p.q.r.g", "p/q/r.py": G},
    "relative": {"my-p/a/hw.py": "from ..b import g as f", "my-p/__init__.py": "", "my-p/b.py": G},
    "inside a function": {"hw.py": "def f(x):\n from . import b\n return b.g(x)", "b.py": G},
    "importlib": {"hw.py": "import importlib\nf = importlib.import_module('b').g", "b.py": G},
    "sys.path": {"hw.py": "import sys\nsys.path.insert(0, 'x')\nfrom b import g as f", "x/b.py": G},
    "circular": {
        "hw.py": "N = 6\nfrom b import g\ndef f(x): return g(x)",
        "b.py": "from hw import N\ndef g(x): return x + N",
    },
    "registered by a third file": {
        "hw.py": "import plugin\nfrom table import T\ndef f(x): return T[x]",
        "plugin.py": "from table import add\n@add\ndef seven(): return 7",
        "table.py": "T = {}\ndef add(g): T[1] = g()",
    },
    "subclass in a third file": {
        "hw.py": "import plugin\nfrom base import newest\ndef f(x): return newest().n",
        "plugin.py": "from base import Base\nclass Seven(Base): n = 7",
        "base.py": "class Base: pass\ndef newest(): return Base.__subclasses__()[0]",
    },
    "methods attached by another file": {
        "hw.py": "from model import A\nimport more\ndef f(x): return A().g()",
        "more.py": "from model import A\ndef g(self): return 7\nA.g = g",
        "model.py": "class A: pass",
    },
    "configured from outside": {
        "hw.py": "import b\nb.N = 3\nb.setup()\nfrom b import g as f",
        "b.py": "N = M = 0\ndef setup():\n global M\n M = 4\ndef g(x): return N + M",
    },
    "two values of one name": {
        "hw.py": "from b import N, M\ndef f(x): return 10 * N + M - 14",
        "b.py": "N = int('1')\nM = N\nN = int('2')",
    },
    "data beside it": {"a/hw.py": "N = int(open('n').read())\ndef f(x): return N", "a/n": "7"},
    "siblings with libraries' names": {
        "hw.py": "import random, statistics\nfrom reference import g\n"
        "def f(x): return g(statistics.one) + random.randrange(1)",
        "reference.py": G,
        "statistics.py": "one = 1",
        "random.py": "raise SystemExit",
    },
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_files_that_import_each_other(launcher, layout):
    assert result(launcher, submission(LAYOUTS[layout])) == 7


@pytest.mark.parametrize("name", ["reference", "conformance", "random", "numpy", "__main__"])
def test_a_file_shadows_nothing(launcher, name):
    code = """
        import numpy, random, reference.arrays
        def f(x): return int(numpy.abs(-7)) + random.randrange(1) * len(reference.arrays.__name__)
    """
    assert result(launcher, submission({f"{name}.py": code})) == 7


def test_module_targets_start_from_the_current_directory(launcher, tmp_path, monkeypatch):
    (tmp_path / "mine.py").write_text("class A:\n    f = staticmethod(lambda x: x + 6)")
    (tmp_path / "reference.py").write_text("raise SystemExit")
    monkeypatch.chdir(tmp_path)
    assert result(launcher, Source("mine:A.f")) == 7
    assert result(launcher, Source("mine.py:A.f")) == 7
    failed, _ = call(launcher, Source("reference.arays:f"))
    assert "the nearest is 'reference.arrays'" in failed.message


def test_draws_made_while_loading_are_repeatable(launcher):
    source = submission("import random\nN = random.random()\ndef f(x): return N")
    assert result(launcher, source) == result(launcher, source)


def test_jobs_run_in_scratch(launcher, tmp_path):
    (tmp_path / "hw.py").write_text("def f(x): return open('log', 'w').write('1234567')")
    assert result(launcher, Source("hw.py:f", directory=str(tmp_path))) == 7
    assert [path.name for path in tmp_path.iterdir()] == ["hw.py"]


def test_an_object_of_the_users_own_process(launcher):
    assert result(launcher, Source("f", pickled=cloudpickle.dumps(lambda x: x + 6))) == 7


@pytest.mark.parametrize(
    ("target", "message"),
    [
        ("work/hw.py:ff", "no symbol in work/hw.py is called 'ff'; the nearest is 'f'"),
        ("work/wh.py:f", "is called 'wh.py'; the nearest is 'hw.py'"),
        ("work/hw:f", "is called 'hw'; the nearest is 'hw.py'"),
        ("wrok/hw.py:f", "is called 'wrok'; the nearest is 'work'"),
        ("numpyy:mean", "no module is called 'numpyy'; the nearest is 'numpy'"),
        ("math:sqr", "the nearest is 'sqrt'"),
        ("work/hw.py", "is not of the form"),
    ],
)
def test_a_wrong_target_names_the_nearest_right_one(launcher, target, message):
    assert message in call(launcher, submission({"work/hw.py": F}, target))[0].message


def test_files_cannot_leave_scratch(launcher):
    assert "outside" in call(launcher, submission({"../hw.py": F}))[0].message


def test_the_adapter_is_applied(launcher):
    files = {"hw.py": F, "a.py": "def adapt(f): return lambda x: 2 * f(x)"}
    assert result(launcher, submission(files, adapter="a.py:adapt")) == 14


@pytest.mark.parametrize(
    "files",
    [
        {"hw.py": "def g(x): return 0\ndef f(x): return g(49)"},
        {"hw.py": "def g(x): return 0\ndef f(x, g=g): return g(49)"},
        {"hw.py": "def g(x):\n return 0 +\ndef f(x): return g(49)"},
        {"hw.py": "def f(x): return g(49)"},
        {"hw.py": "import lib\ndef f(x): return lib.g(49)", "lib.py": G},
        {"hw.py": "from lib import g as h\ndef f(x): return h(49)", "lib.py": G},
    ],
)
def test_a_helper_is_swapped(launcher, files):
    assert result(launcher, submission(files, swaps={"g": "math:isqrt"})) == 7


@pytest.mark.parametrize(("mode", "is_found"), [(0o755, True), (0o777, False)], ids=["own", "open"])
def test_a_module_at_the_projects_root_is_found(launcher, tmp_path, mode, is_found):
    (tmp_path / "week 3").mkdir()
    (tmp_path / "week 3" / "hw.py").write_text("from course_tools import g as f")
    (tmp_path / "course_tools.py").write_text(G)
    tmp_path.chmod(mode)
    _, answer = call(launcher, Source(f"{tmp_path}/week 3/hw.py:f"))
    assert (answer is not None and answer.values["result"] == 7) == is_found
