"""Mean shift, spectral clustering, affinity propagation and BIRCH: what is particular to them."""

import pytest

from conformance.messages import Source
from tests.candidates.impostors import ALGORITHMS
from tests.checking import CANDIDATES, account, edited, failed, from_text, judge, named

METHODS = ("mean_shift", "spectral_clustering", "affinity_propagation", "birch")


def impostor(method, algorithm):
    text = (CANDIDATES / "impostors.py").read_text(encoding="utf-8")
    symbol = "As" + method.title().replace("_", "")
    return from_text(f"{text}\nImpostor.algorithm = {algorithm!r}\n", symbol)


def showing_only_labels(method, edits):
    """Return the edited reference, which loses everything but labels_ after a fit."""
    source = edited(method, edits)
    symbol = source.target.partition(":")[2]
    wrapper = f"""
import copy

class Model({symbol}):
    predict = transform = None

    def fit(self, X):
        hidden = copy.copy(self)
        hidden.__class__ = {symbol}
        self.labels_ = hidden.fit(X).labels_
"""
    return from_text(source.files["candidate.py"].decode() + wrapper)


@pytest.mark.parametrize(
    ("method", "algorithm"),
    [(one, other) for one in METHODS for other in ALGORITHMS if one != other],
)
def test_another_algorithm_deviates(method, algorithm):
    record = judge(method, impostor(method, algorithm), diagnose=False)
    assert record.verdict == "deviates", account(record)
    assert any(one.status == "fail" and one.level == "core" for one in record.requirements)
    assert f"{method}.answers" not in failed(record), account(record)


@pytest.mark.parametrize("method", METHODS)
def test_the_real_algorithm_conforms_with_as_little_on_show(method):
    text = (CANDIDATES / "impostors.py").read_text(encoding="utf-8")
    honest = """
def fit(self, X):
    self.labels_ = self.real.fit(X).labels_
    if isinstance(self, AsMeanShift):
        self.cluster_centers_ = self.real.cluster_centers_

Impostor.fit = AsMeanShift.fit = fit
"""
    record = judge(method, from_text(text + honest, "As" + method.title().replace("_", "")))
    assert record.verdict == "conforms", account(record)


def test_kmeans_is_named_when_offered_as_spectral_clustering():
    record = judge("spectral_clustering", impostor("spectral_clustering", "kmeans"))
    assert named(record) == ["no-embedding"]


@pytest.mark.parametrize(
    ("method", "symbol", "settings"),
    [
        ("spectral_clustering", "SpectralClustering", {"assign_labels": "discretize"}),
        ("spectral_clustering", "SpectralClustering", {"assign_labels": "cluster_qr"}),
        ("spectral_clustering", "SpectralClustering", {"n_init": 1}),
        ("mean_shift", "MeanShift", {"bin_seeding": True}),
    ],
)
def test_scikit_learns_other_options_conform(method, symbol, settings):
    record = judge(method, Source(f"sklearn.cluster:{symbol}", settings=settings))
    assert record.verdict == "conforms", account(record)


@pytest.mark.parametrize(
    ("method", "edits", "mistake"),
    [
        ("birch", {"len(root) > capacity(root)": "False"}, "no-tree"),
        ("spectral_clustering", {"np.exp(-gamma": "np.exp(-0.5 * gamma"}, "gamma-halved"),
        ("affinity_propagation", {"total - support)": "total + 0 * R)"}, "own-support-counted"),
    ],
)
def test_labels_alone_show_a_subtle_mistake(method, edits, mistake):
    record = judge(method, showing_only_labels(method, edits))
    assert named(record) == [mistake], account(record)


def test_an_error_that_leaves_the_exemplars_alone_is_seen_only_in_the_messages():
    edits = {"np.fill_diagonal(A, total)": "np.fill_diagonal(A, total + R.diagonal().clip(0))"}
    exposed = judge("affinity_propagation", edited("affinity_propagation", edits))
    assert failed(exposed) == {"affinity_propagation.later-rounds"}
    hidden = judge("affinity_propagation", showing_only_labels("affinity_propagation", edits))
    assert hidden.verdict == "conforms"
    assert any("only their way there" in note for note in hidden.notes)


def test_ignored_damping_is_seen_in_the_labels():
    edits = {"rounds(S, self.damping)": "rounds(S, 0.5)"}
    record = judge("affinity_propagation", showing_only_labels("affinity_propagation", edits))
    assert failed(record) == {"affinity_propagation.damping"}


def test_mean_shift_may_round_its_modes():
    edits = {"merge(modes, X, h)": "merge(modes, X, h).round(2)"}
    record = judge("mean_shift", edited("mean_shift", edits), seed=1)
    assert record.verdict == "conforms", account(record)


def test_mean_shift_with_no_centres_is_inconclusive():
    assert judge("mean_shift", showing_only_labels("mean_shift", {})).verdict == "inconclusive"


def test_birch_with_no_branching_factor_is_inconclusive():
    edits = {"branching_factor: int = 50,": "", "threshold, branching_factor\n": "threshold, 999\n"}
    assert judge("birch", edited("birch", edits)).verdict == "inconclusive"


@pytest.mark.parametrize(
    "edits",
    [
        {"import squared": "import KMeans, squared", "AgglomerativeClustering(k)": "KMeans(k)"},
        {
            "self.labels_ = self.predict(X)": """labels = self.predict(X)
        means = np.array([X[labels == one].mean(axis=0) for one in np.unique(labels)])
        self.labels_ = labels if k is None else squared_distances(X, means).argmin(axis=1)"""
        },
    ],
    ids=["k-means-groups", "reassigned-labels"],
)
def test_birch_may_finish_in_other_ways(edits):
    record = judge("birch", edited("birch", edits))
    assert record.verdict == "conforms", account(record)


@pytest.mark.parametrize(
    "edits",
    [
        {"np.where(offers == best, second, best)": "best"},
        {"R.diagonal() + total": "R.diagonal().clip(0) + total"},
        {"R.diagonal() + A.diagonal() > 0": "R.diagonal() > 0"},
    ],
    ids=["own-offer-among-rivals", "self-responsibility-clipped", "responsibility-decides"],
)
def test_mistakes_that_leave_no_exemplars_get_no_other_name(edits):
    record = judge("affinity_propagation", showing_only_labels("affinity_propagation", edits))
    assert record.verdict == "deviates", account(record)
    assert named(record) in ([], ["exemplars-never-emerge"]), account(record)
