"""Correct code conforms with no adapter, and the adapter that is shown is one that works."""

import re
from pathlib import Path

import pytest

from conformance.messages import Source
from tests.adapt import shapes
from tests.checking import account, judge

FILE = Path(shapes.__file__)
NAMES = [
    name
    for name, one in vars(shapes).items()
    if name[0] != "_" and getattr(one, "__module__", "") == shapes.__name__
]


def method_of(name):
    return getattr(shapes, name).__doc__.split()[0]


@pytest.mark.parametrize("name", NAMES)
def test_it_conforms_on_confirmed_guesses(name):
    record = judge(method_of(name), f"{FILE}:{name}", level="core")
    assert record.verdict == "conforms", account(record) + record.adapter_source
    assert all(one.confirmed and one.evidence for one in record.guesses), record.guesses


@pytest.mark.parametrize(
    "name",
    [
        "Keywords",
        "GivesProbabilities",
        "Signs",
        "OneHot",
        "from_starts",
        "every_axis",
        "of_one_pair",
    ],
)
def test_the_saved_adapter_needs_no_further_guess(name, tmp_path):
    target = f"{FILE}:{name}"
    adapter = tmp_path / "adapter.py"
    adapter.write_text(judge(method_of(name), target, level="core").adapter_source)
    record = judge(method_of(name), Source(target, adapter=f"{adapter}:adapt"), level="core")
    assert (record.verdict, record.guesses) == ("conforms", []), account(record)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("Renamed", {"alpha": "lam", "verbose": "False"}),
        ("GivesProbabilities", {"C": "1/l2", "fit": "train", "output": "probabilities"}),
        ("CostUnderAPenaltysName", {"C": "regularization"}),
        ("DualWithAVagueCost", {"C": "regularization"}),
        ("AlphaIsTheStep", {"learning_rate": "alpha", "max_iter": "epochs"}),
        ("CallerAddsOnes", {"constant": "first"}),
        ("SignsInBitsOut", {"labels": "-1/+1"}),
        ("FitOnlyStores", {"labels_": "model.predict(X)", "predict": "none"}),
        ("labels_and_centres", {"labels_": "result[0]", "cluster_centers_": "result[1]"}),
        ("predictions_first", {"arguments": "p, y_true"}),
    ],
)
def test_the_guesses_are_reported_and_can_be_given_back(name, expected):
    record = judge(method_of(name), f"{FILE}:{name}", level="core")
    guesses = {one.subject: one.value for one in record.guesses}
    assert expected.items() <= guesses.items()
    again = judge(method_of(name), Source(f"{FILE}:{name}", overrides=guesses), level="core")
    assert again.verdict == "conforms", account(again)


def test_starting_centres_are_not_taken_for_the_final_ones():
    record = judge("kmeans", f"{FILE}:KeepsGroups", level="core")
    assert not re.search("cluster_centers_", record.adapter_source)


HIERARCHY = """
from types import SimpleNamespace
from reference.clustering.agglomerative import AgglomerativeClustering

class Model:
    def __init__(self, X):
        self.X = X
    def cut(self, k):
        labels = AgglomerativeClustering(k).fit(self.X).labels_
        return [SimpleNamespace(rows=(labels == j).nonzero()[0]) for j in range(k)]
"""


def test_the_manuals_adapter_works():
    page = (FILE.parents[2] / "docs" / "adapting.md").read_text(encoding="utf-8")
    adapter = re.findall(r"```python\n(.*?)```", page, re.DOTALL)[-1]
    files = {"tree.py": HIERARCHY.encode(), "adapter.py": adapter.encode()}
    assert judge("agglomerative", Source("tree.py:Model", files=files)).verdict == "error"
    record = judge("agglomerative", Source("tree.py:Model", "adapter.py:adapt", files=files))
    assert record.verdict == "conforms", account(record)
