"""Top-level code runs if the symbol needs it, and not otherwise."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.runner.calls import call, notebook, result, submission

CORRECT = "import numpy as np\nSIX = 6\ndef f(x):\n    return int(np.abs(x)) + SIX\n"
# Ends the worker in a way that no handler can soften, so it proves that the line was not run.
FATAL = "__import__('os').abort()"

UNNEEDED = [
    "name = input('Name? ')",
    "X = np.loadtxt('missing.csv')",
    "exit()",
    "import os\nos._exit(0)",
    "while True:\n    pass",
    "import no_such_library",
    "from google.colab import drive\ndrive.mount('/content/drive')",
    f"x = {FATAL}",
    f"for t in range(3):\n    results = f({FATAL})",
    f"print(SIX, np.mean({FATAL}))",
    f"np.random.seed({FATAL})",
    f"def train(w):\n    w[0] = {FATAL}\ntrain(SIX)",
    f"def main():\n    print(f(SIX))\n    {FATAL}\nmain()",
    f"if __name__ == '__main__':\n    {FATAL}",
    "!pip install numpy\n%matplotlib inline\nfiles = !ls\nnp.mean?\npip install -q tqdm",
    "display(SIX)",
    f"import os\nos.makedirs({FATAL})",
    "def other(:\n    pass",
    "def other():\n    return (1 +\n",
    "class Other:\n    def g(self):\n        print 'old'",
    "text = 'never closed",
]


@pytest.mark.parametrize("code", UNNEEDED)
def test_unneeded_code_costs_nothing(launcher, code):
    assert result(launcher, submission(f"{code}\n{CORRECT}{code}\n")) == 7
    assert result(launcher, submission({"hw.ipynb": notebook(code, CORRECT, code)})) == 7
    sibling = {"hw.py": "from lib import f", "lib.py": f"{code}\n{CORRECT}{code}\n"}
    assert result(launcher, submission(sibling)) == 7


NEEDED = [
    "T = {}\ndef f(x): return T[x]\nT[1] = 7",
    "import os\nos.mkdir('out')\nLOG = open('out/log', 'x')\ndef f(x): return LOG.write('7 chars')",
    "import numpy as np, pathlib\npathlib.Path('out').mkdir()\n"
    "def f(x):\n np.save('out/x', x)\n return 7",
    "T = []\ndef f(x): return sum(T)\nfor i in (3, 4): T.append(i)",
    "T = []\ndef f(x): return sum(T)\n[T.append(i) for i in (3, 4)]",
    "T = {'a': {}}\nsame = T['a']\nsame[1] = 7\ndef f(x): return T['a'][x]",
    "T = {}\ndef fill(t):\n t[1] = 7\n return 1\nn = fill(T)\ndef f(x): return T[x]",
    "def a():\n global N\n N = 7\ndef b(): a()\nb()\ndef f(x): return N",
    "def a():\n global np\n import numpy as np\na()\ndef f(x): return int(np.abs(-7))",
    "R = {}\ndef add(g): R[1] = g\n@add\ndef seven(): return 7\ndef f(x): return R[x]()",
    "class A: pass\ndef g(self): return 7\nA.g = g\ndef f(x): return A().g()",
    "class A: pass\nfor c in [A]: setattr(c, 'g', lambda s: 7)\ndef f(x): return A().g()",
    "class A: pass\ndef on(c):\n def put(g): setattr(c, g.__name__, g)\n return put\n"
    "@on(A)\ndef g(self): return 7\ndef f(x): return A().g()",
    "class A: pass\nclass B(A): n = 7\ndef f(x): return A.__subclasses__()[0].n",
    "from functools import singledispatch\n@singledispatch\ndef f(x): return 0\n"
    "@f.register(int)\ndef _(x): return 7",
    "def f(x): return 6\ndef more(g): return lambda x: g(x) + 1\nf = more(f)",
    "from math import *\ndef f(x): return floor(7.5)",
    "from numpy import *\ndef f(x): return int(sum([[3, 4]]))",
    "def seven(): return 7\ndef f(x): return globals()['sev' + 'en']()",
    "exec('N = 7')\ndef f(x): return N",
    "globals()['N'] = 7\ndef f(x): return N",
    "globals().update(N=7)\ndef f(x): return N",
    "try:\n import nothing_here\n N = 0\nexcept ImportError:\n N = 7\ndef f(x): return N",
    "N = 3\nM = N\nN = 4\ndef f(x): return M + N",
    "N = 3\ndef g(): return N\nM = g()\nN = 4\ndef f(x): return M + N",
    "N = 3\nN += 4\ndef f(x, n=N): return n\nN = 0",
    "import numpy as np\nM = np.eye(2)\nnp.fill_diagonal(M, 7)\ndef f(x): return int(M[0, 0])",
    "import math\nmath.seven = 7\ndef f(x): return math.seven",
    "import xml as m\nimport xml.dom\ndef f(x): return m.dom.Node.ELEMENT_NODE + 6",
    "from decimal import Decimal, getcontext\ngetcontext().prec = 1\n"
    "def f(x): return int(Decimal('6.8') * x)",
    "with open('n.txt', 'w') as o: o.write('7')\nN = int(open('n.txt').read())\ndef f(x): return N",
    "if __name__ == '__main__':\n N = 7\ndef f(x): return N",
    "from __future__ import annotations\nfrom dataclasses import dataclass\n"
    "@dataclass\nclass A:\n n: Later = 7\ndef f(x: Unknown): return A().n",
    "def table(): return [7]\ndef f(x): return table[0]\ntable = table()",
    "class C:\n def put(self, n): self.n = n\nc = C()\nc.put(7)\ndef f(x): return c.n",
    "[N := i for i in range(8)]\ndef f(x): return N",
    "import pickle\nclass A: n = 7\ndef f(x): return pickle.loads(pickle.dumps(A())).n",
]


@pytest.mark.parametrize("code", NEEDED)
def test_needed_code_runs(launcher, code):
    assert result(launcher, submission(code)) == 7


@pytest.mark.parametrize(
    "later",
    [
        "f = f(1)",
        "from math import sqrt as f",
        "for f in range(3): pass",
        "helper = helper(2)",
        "from math import sqrt as helper",
        "sum = 0",
        "def g(): return 1\nf = g()",
        "del f",
        f"for _ in range(9): f(1); {FATAL}",
        "while True:\n    LOG = [f(1)]",
    ],
)
def test_later_cells_cannot_take_the_definition_away(launcher, later):
    code = (
        "LOG = []\ndef helper(x): return sum([x, 6])\ndef f(x):\n LOG.append(x)\n return helper(x)"
    )
    assert result(launcher, submission({"hw.ipynb": notebook(code, later)})) == 7


def test_a_method_that_nothing_calls_may_lack_its_library_and_data(launcher):
    code = """
        import no_such_plots as plots
        X = open("missing.csv")
        class Model:
            def fit(self): return 7
            def show(self): plots.draw(X)
        def f(x): return Model().fit()
    """
    assert result(launcher, submission(code)) == 7


def test_missing_data_matters_only_once_it_is_reached(launcher):
    code = """
        names = open("missing.csv").readlines()
        def f(x):
            if x > 1:
                print(names[x])
            return 7
    """
    assert result(launcher, submission(code), x=1) == 7
    failure = call(launcher, submission(code), x=2)[1].failure
    assert failure.kind == "ImportError"
    assert "missing.csv" in failure.message


def test_plotting_libraries_are_imported_only_when_used(launcher):
    code = """
        import sys
        import matplotlib.pyplot as plt
        plt.rcParams["font.size"] = 9
        def f(x, plot=False):
            if plot:
                plt.plot(x)
            return "matplotlib" in sys.modules
    """
    assert result(launcher, submission(code)) is False


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("import no_such\ndef f(x): return no_such.g(x)", "No module named 'no_such'"),
        ("from no_such import *\ndef f(x): return g(x)", "No module named 'no_such'"),
        ("from math import gone\nN = gone(1)\ndef f(x): return N", "cannot import name 'gone'"),
        ("import math\nN = math.gone\ndef f(x): return N", "'gone' (hw.py, line 2)"),
        ("N = int(input())\ndef f(x): return N", "nobody is there"),
        ("def g(:\n    pass\ndef f(x): return g(x)", "(hw.py, line 1)"),
        ("N = 1\n\ndef f(x):\n    return x +\n", "SyntaxError: invalid syntax (hw.py, line 4)"),
    ],
)
def test_a_needed_statement_that_fails_means_could_not_run(launcher, code, cause):
    failed, _ = call(launcher, submission(code))
    assert failed.message.startswith("could not run hw.py:f")
    assert cause in failed.message


STATEMENTS = [
    "{a} = [{n}]",
    "{a} = {b}",
    "{a} = {b} + [{n}]",
    "{a} += [{n}]",
    "{a}.append({n})",
    "{a}[0] = len({b})",
    "{a}, {b} = {b}, {a}",
    "for item in ({a}, {b}): item.append({n})",
    "if len({a}) % 2: {b} = [{n}]",
    "def {g}(): {a}.append({n})",
    "def {g}():\n global {a}\n {a} = [{n}]",
    "def {g}(kept={a}): kept.append({n})",
    "def {g}(): return len({a})",
    "def {g}(): push({a})",
    "{g}()",
    "{a} = [{g}()]",
    "push({a})",
    "{a} = same({b})",
    "same({a}).append({n})",
    "def {g}(): return {a}\n{b} = {g}()",
    "class K:\n v = {a}\nK.v.append({n})",
    "box = Box({a})\nbox.put()",
]
PRELUDE = """a = [1]; b = [2]; c = [3]
def g(): pass
def h(): pass
def push(items): items.append(0)
def same(items): return items
class Box:
    def __init__(self, items): self.items = items
    def put(self): self.items.append(1)
"""
lists = st.sampled_from("abc")
statements = st.builds(
    str.format,
    st.sampled_from(STATEMENTS),
    a=lists,
    b=lists,
    g=st.sampled_from("gh"),
    n=st.integers(4, 9),
)


@settings(max_examples=60)
@given(st.lists(statements, max_size=10))
def test_a_slice_gives_what_the_whole_file_gives(launcher, lines):
    code = PRELUDE + "\n".join(lines) + "\ndef f(x): return repr(a)"
    whole = {}
    exec(code, whole)
    assert result(launcher, submission(code)) == whole["f"](1)
