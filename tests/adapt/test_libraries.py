"""Published libraries get their true verdicts with no adapter."""

import numpy as np
import pytest

from benchmarks.scoreboard import ENTRIES
from tests.checking import account, failed

FAULTS = {
    "mlxtend Kmeans": ("edge", "kmeans.empty-cluster"),
    "mlxtend LinearDiscriminantAnalysis": ("core", "fisher_discriminant.axes"),
}


@pytest.mark.parametrize("entry", ENTRIES, ids=lambda entry: entry.name)
def test_the_verdict_is_the_true_one(entry):
    pytest.importorskip(entry.library)
    level, requirement = FAULTS.get(entry.name, ("core", None))
    record = entry.check(level, diagnose=False)
    assert record.verdict == ("deviates" if requirement else "conforms"), account(record)
    assert requirement is None or requirement in failed(record)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_the_empty_cluster_fault_shows_without_the_harness():
    cluster = pytest.importorskip("mlxtend.cluster")
    X = np.repeat([[0.0], [10.0]], 3, axis=0)
    fits = [cluster.Kmeans(k=2, random_seed=seed).fit(X) for seed in range(10)]
    assert any(np.isnan(one.centroids_).any() for one in fits)


def test_the_discriminant_fault_shows_without_the_harness():
    """The classes are round and their means spread most along (0, 1), yet it gives (1, 0)."""
    extraction = pytest.importorskip("mlxtend.feature_extraction")
    cross = np.r_[np.eye(2), -np.eye(2)]
    X = np.concatenate([cross + centre for centre in ([-2, 0], [2, 0], [0, 4])])
    model = extraction.LinearDiscriminantAnalysis(n_discriminants=1).fit(X, np.repeat([0, 1, 2], 4))
    assert np.allclose(np.abs(model.w_.ravel()), [1, 0])
