"""What is particular to the specs of PCA, t-SNE, random projection, ICA and dictionaries."""

import pytest

from conformance.specs.projection import _tsne_mistakes, ica
from reference.projection.ica import FastICA
from tests.checking import CANDIDATES, account, bank, edited, failed, from_text, judge, named

PCA = "reference.projection.pca:PCA"
PCA_WITH_OTHER_PARAMETERS = """
from sklearn.decomposition import PCA

class Model(PCA):
    def __init__(self, n_components, perplexity=None, alpha=None):
        super().__init__(n_components)
        self.perplexity, self.alpha = perplexity, alpha
"""


@pytest.mark.parametrize(
    ("method", "source", "requirement"),
    [
        ("pca", "sklearn.decomposition:TruncatedSVD", "pca.scores"),
        ("pca", "reference.projection.random_projection:RandomProjection", "pca.scores"),
        ("ica", PCA, "ica.sources"),
        ("tsne", from_text(PCA_WITH_OTHER_PARAMETERS), "tsne.balance"),
        (
            "dictionary_learning",
            from_text(PCA_WITH_OTHER_PARAMETERS),
            "dictionary_learning.stationary",
        ),
    ],
)
def test_a_neighbouring_method_deviates(method, source, requirement):
    record = judge(method, source, diagnose=False)
    assert requirement in failed(record), account(record)


def test_pca_offered_as_ica_is_named():
    assert named(judge("ica", PCA)) == ["only-whitens"]


def test_scikit_learns_pca_loses_the_variance_at_a_huge_offset():
    record = judge("pca", "sklearn.decomposition:PCA", level="stress")
    assert failed(record) == {"pca.far-line", "pca.huge-offset-x"}, account(record)


def test_scikit_learns_sparse_projection_conforms():
    record = judge("random_projection", "sklearn.random_projection:SparseRandomProjection")
    assert record.verdict == "conforms", account(record)


def test_the_sources_that_ica_is_held_to_are_the_planted_ones():
    for run in (run for case in bank("ica", 0).cases for run in case.runs):
        assert ica.mismatch(FastICA(**run.params).fit(run.X).transform(run.X), run.planted) < 1e-4


NO_BUDGET = {"max_iter: int = 500,": "", "= max_iter, random_state": "= 500, random_state"}
DRAW = "rng.normal(0, np.sqrt(entry_variance(k, d)), (k, d))"


@pytest.mark.parametrize(
    ("method", "edits", "diagnosis"),
    [
        ("random_projection", {DRAW: "rng.random((k, d)) / k**0.5"}, "no-negative-entries"),
        (
            "random_projection",
            {
                "@ self.components_.T": "@ np.random.normal(0, self.n_components**-0.5, self.components_.T.shape)"
            },
            "drawn-at-each-call",
        ),
        (
            "random_projection",
            {DRAW: f"{DRAW} * np.sign(np.sin(9 * np.sum(X, 0)) + 0.01)"},
            "oblivious",
        ),
        (
            "random_projection",
            {DRAW: "rng.choice([-1, 0, 1], (k, d)) / k**0.5"},
            "zeros-not-made-up-for",
        ),
        ("random_projection", {DRAW: f"np.sign({DRAW}) / d**0.5"}, "unit-directions"),
        (
            "ica",
            {
                "/ deviations[:k]": "/ deviations[:k] ** 2",
                "g.T @ Z / len(Z) - slopes[:, None] * W": "(W @ Z.T) ** 3 @ Z / len(Z) - 3 * W",
            },
            "not-whitened",
        ),
        ("random_projection", {"rng(self.random_state)": "rng()"}, "seed"),
        (
            "ica",
            {"return U @ Vt": "return W / np.linalg.norm(W, axis=1, keepdims=True)"},
            "same-source-twice",
        ),
        (
            "ica",
            {
                "np.linalg.pinv(self.components_)": "self.components_.T",
                "self.mixing_.T": "np.linalg.pinv(self.components_).T",
            },
            "mixing",
        ),
        (
            "tsne",
            {
                "pull(P * slope), pull(W * slope)": "pull(P), pull(W)",
                "* gains * gradient": "* gradient",
            },
            "bounded",
        ),
        ("tsne", _tsne_mistakes.ONE_SIDED, "not-symmetrised"),
        (
            "tsne",
            {
                **_tsne_mistakes.UNWEIGHTED,
                "len(Y) / (4 * exaggeration) * gains * gradient": "(gains * gradient).clip(-0.1, 0.1)",
                **NO_BUDGET,
            },
            "forces-not-weighted",
        ),
        ("tsne", {"= kl_divergence(P,": "= kl_divergence(4 * P,"}, "affinities-not-normalised"),
        (
            "tsne",
            {"pull(P * slope)": "pull(2 * P * slope)", **NO_BUDGET},
            "forces-out-of-proportion",
        ),
        (
            "dictionary_learning",
            {" / max(np.linalg.norm(atom), 1.0)": "", "= 1000": "= 5"},
            "bounded",
        ),
    ],
)
def test_a_mistake_is_named_by_its_symptoms(method, edits, diagnosis):
    record = judge(method, edited(method, edits))
    assert named(record) == [diagnosis], account(record)


@pytest.mark.parametrize("matrix", ["np.eye(k, d)", f"{DRAW}[[0] * k]"])
def test_a_projection_that_is_not_spread_out_deviates(matrix):
    record = judge("random_projection", edited("random_projection", {DRAW: matrix}))
    assert "random_projection.spread" in failed(record), account(record)


def test_an_ica_that_ends_after_one_step_deviates():
    record = judge("ica", edited("ica", {"> 1 - 1e-12": "> -1"}))
    assert record.verdict == "deviates", account(record)


def test_a_short_default_is_no_fault_where_variances_tie():
    text = (CANDIDATES / "correct" / "pca.py").read_text(encoding="utf-8")
    # On this seed, the start for the box is nearly perpendicular to its first axis.
    record = judge("pca", from_text(text, "PowerIteration"), seed=201)
    assert record.verdict == "conforms", account(record)
