"""Code in the newest syntax is loaded, called and watched as any other."""

from dataclasses import dataclass
lazy from statistics import fmean

import pytest

import conformance
from reference.linear import ridge
from tests.checking import account, from_text, judge
from tests.runner.calls import notebook, result, submission

SEVENS = [
    "lazy import math\ndef f(x): return math.ceil(6.5)",
    "lazy from math import ceil, floor\ndef f(x): return ceil(6.5)",
    "lazy import no_such_library\ndef f(x): return 7 if x else no_such_library.seven",
    "lazy import no_such_library\ndef f(x): return 7\nclass A:\n def g(self): no_such_library.g()",
    "__lazy_modules__ = ['no_such_library']\nimport no_such_library\n"
    "def f(x): return 7 if x else no_such_library.seven",
    "type Pair[T] = tuple[T, T]\ndef f[T](x: Pair[T]) -> T: return 7",
    "N = 7\ntype Seven = N\ndef f(x): return Seven.__value__",
    "class A[T: int = int]:\n def g(self) -> T: return 7\ndef f(x): return A[int]().g()",
    "N = 7\ndef f(x): return t'{N}'.values[0]",
    "A = [[3], [4]]\nB = [*a for a in A]\ndef f(x): return sum(B)",
    "A = [{1: 7}]\nB = {**a for a in A}\ndef f(x): return B[x]",
    "T = frozendict({1: 7})\ndef f(x): return T[x]",
    "def f(x):\n try: return {}[x]\n except KeyError, IndexError: return 7",
    "def f(x: Later) -> Never: return 7\nclass Later: pass",
    "N: Undefined = 7\nM: int = 0\ndef f(x): return N + M",
    "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n from absent import A\n"
    "def f(x: A): return 7",
    "lazy from absent import A\ntype B = A\nN: A = 7\ndef f(x: A) -> B: return N",
    "from dataclasses import dataclass\nfrom typing import ClassVar\n@dataclass\n"
    "class A:\n n: ClassVar[int] = 3\n m: int\n next: A | None = None\ndef f(x): return A(4).m + A.n",
    "from functools import singledispatch\nN = int\n@singledispatch\ndef f(x): return 0\n"
    "@f.register\ndef _(x: N): return 7",
]


@pytest.mark.parametrize("code", SEVENS)
def test_it_gives_what_python_gives(launcher, code):
    assert result(launcher, submission(code)) == 7
    assert result(launcher, submission({"hw.ipynb": notebook(code)})) == 7
    for line in ("from lib import f", "lazy from lib import f", "lazy import lib\nf = lib.f"):
        assert result(launcher, submission({"hw.py": line, "lib.py": code})) == 7


RIDGE = """
from typing import TYPE_CHECKING
from reference.linear.ridge import Ridge
if TYPE_CHECKING:
    from numpy.typing import ArrayLike
    import pandas as pd

class Model:
    def __init__(self, lam: Penalty = 1.0, parent: "Model" | None = None):
        self.inner = Ridge({})
    def fit(self, X: {}, y: ArrayLike) -> Model:
        self.inner.fit(X, y)
    def predict(self, X: ArrayLike):
        return self.inner.predict(X)
"""


@pytest.mark.parametrize("annotation", ["ArrayLike", "pd.DataFrame", "int.absent", "'A' | None"])
@pytest.mark.parametrize(("penalty", "verdict"), [("lam", "conforms"), ("lam**2", "deviates")])
def test_an_annotation_that_cannot_be_evaluated_changes_no_verdict(annotation, penalty, verdict):
    record = judge("ridge", from_text(RIDGE.format(penalty, annotation)), level="core")
    assert record.verdict == verdict, account(record)


def test_objects_with_such_annotations_and_lazy_imports_are_checked_from_python():
    def gini(labels: Labels) -> Share:  # noqa: F821
        return 1 - sum(fmean(labels == one) ** 2 for one in set(labels))

    @dataclass
    class Ridge(ridge.Ridge):
        alpha: Penalty = 1.0  # noqa: F821

        def fit(self, X: Matrix, y) -> Ridge:  # noqa: F821
            return super().fit(X, y)

    assert conformance.check(gini, "gini", level="core").verdict == "conforms"
    assert conformance.check(Ridge, "ridge", level="core").verdict == "conforms"
