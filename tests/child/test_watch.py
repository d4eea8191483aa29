"""Use of a watched library by the submission is reported, and nobody else's is."""

import pytest

from conformance.runner.launcher import Launcher
from tests.runner.calls import call, notebook, submission

KMEANS, ENTROPY, EXPIT = "sklearn.cluster.KMeans", "scipy.stats.entropy", "scipy.special.expit"
NAMED = (KMEANS, ENTROPY, EXPIT, "numpy.cov", "reference")
F = "def f(x): return x\n"


@pytest.fixture(scope="module")
def preloaded():
    with Launcher(preload=["sklearn.cluster", "scipy.stats"]) as one:
        yield one


def used(launcher, files, watched=NAMED, **more):
    loaded, answer = call(launcher, submission(files, watched=watched, **more))
    assert answer is not None and answer.failure is None, (loaded, answer)
    return answer.used


@pytest.mark.parametrize(
    ("code", "name"),
    [
        ("from sklearn.cluster import KMeans as K\ndef f(x): K(2)", KMEANS),
        ("from sklearn.cluster._kmeans import KMeans\ndef f(x): KMeans(2)", KMEANS),
        ("from sklearn import cluster\nclass A(cluster.KMeans): pass\ndef f(x): A()", KMEANS),
        ("import sys\ndef f(x): getattr(sys.modules['sklearn.cluster'], 'KMe' + 'ans')()", KMEANS),
        ("from scipy.stats._entropy import entropy\ndef f(x): entropy([1])", ENTROPY),
        (
            "import importlib\ndef f(x): importlib.import_module('scipy.stats').entropy([1])",
            ENTROPY,
        ),
        (
            "import numpy, scipy\ndef f(x): numpy.apply_along_axis(scipy.stats.entropy, 0, [1])",
            ENTROPY,
        ),
        ("from scipy.stats import entropy as f", ENTROPY),
        ("lazy from scipy.stats import entropy\ndef f(x): entropy([1])", ENTROPY),
        ("lazy import reference.arrays\ndef f(x): reference.arrays", "reference"),
        (
            "import functools, scipy.stats\nf = functools.partial(scipy.stats.entropy, base=2)",
            ENTROPY,
        ),
        ("from scipy.special import *\ndef f(x): expit(x)", EXPIT),
        ("import numpy\ndef f(x): numpy.cov([1, 2])", "numpy.cov"),
        ("def f(x): import reference.arrays", "reference"),
        ("def f(x): eval('__import__(\"reference\")')", "reference"),
    ],
)
def test_use_is_reported(preloaded, code, name):
    assert used(preloaded, code) == (name,)


@pytest.mark.parametrize(
    "code",
    [
        F + "from sklearn.cluster import KMeans\nKMeans(1).fit([[1]])",
        F + "from scipy.stats import entropy as f",
        "from scipy.stats import entropy, norm\ndef f(x): norm.pdf(x)",
        "import numpy\ndef f(x): numpy.corrcoef([1, 2])",
        "from scipy.stats import logistic\ndef f(x): logistic.cdf(x)",
    ],
)
def test_other_uses_of_the_libraries_are_fine(preloaded, code):
    assert used(preloaded, {"hw.ipynb": notebook(code)}) == ()


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("from sklearn.utils import Bunch\ndef f(x): Bunch()", ("sklearn",)),
        ("from sklearn.utils import *\ndef f(x): Bunch()", ("sklearn",)),
        ("import sys\ndef f(x): sys.modules['sklearn.utils'].Bunch()", ("sklearn",)),
        (
            "import sklearn.cluster\nfrom sklearn.utils import *\n"
            + F
            + "sklearn.cluster.KMeans()",
            (),
        ),
        (
            "from sklearn.cluster import KMeans\nclass A:\n def compare(self): KMeans()\n"
            "def f(x): A()",
            (),
        ),
    ],
)
def test_a_banned_module(preloaded, code, expected):
    assert used(preloaded, code, ("sklearn", "torch")) == expected


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("import math, conformance\ndef f(x): math.exp(x)", ()),
        ("def f(x): import conformance.twins", ("conformance.twins",)),
        ("from conformance import twins\ndef f(x): return bool(twins)", ("conformance.twins",)),
    ],
)
def test_a_part_of_the_harness_can_be_watched(launcher, code, expected):
    assert used(launcher, code, ("conformance.twins",)) == expected


def test_a_swapped_helper_and_the_adapter_are_not_the_submission(preloaded):
    files = {
        "hw.py": "def g(x): pass\ndef f(x): g([x])",
        "a.py": "from scipy.special import expit\ndef adapt(f): return lambda x: f(expit(x))",
    }
    more = {"swaps": {"g": "scipy.stats:entropy"}, "adapter": "a.py:adapt"}
    assert used(preloaded, files, (*NAMED, "scipy"), **more) == ()


def test_watching_imports_nothing_but_follows_a_late_import(launcher):
    code = "import sys\ndef f(x): assert not {'scipy', 'sklearn'} & set(sys.modules)"
    assert used(launcher, code) == ()
    late = "def f(x):\n import scipy\n scipy.special.expit(x)"
    assert used(launcher, late) == (EXPIT,)
