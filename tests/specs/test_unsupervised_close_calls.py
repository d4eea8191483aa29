"""Clusterers and projections that are easy to misjudge, either way."""

import numpy as np
import pytest

from conformance.kit import Case
from conformance.specs.clustering._affinity_cases import is_well_posed
from tests.checking import CANDIDATES, account, edited, failed, from_text, judge, named

NO_INIT = {
    "        init: ArrayLike | None = None,\n": "",
    "= n_clusters, init": "= n_clusters, None",
}

SINGLE_LINKAGE_BY_HEIGHT = """
from reference.clustering.agglomerative import AgglomerativeClustering

class Model:
    def __init__(self, n_clusters, linkage="single"):
        if linkage != "single":
            raise ValueError(linkage)
        self.k = n_clusters

    def fit(self, X):
        heights = AgglomerativeClustering(1, "single").fit(X).distances_
        k = 1 + (heights >= heights[1 - self.k]).sum() if self.k > 1 else 1
        self.labels_ = AgglomerativeClustering(k, "single").fit(X).labels_
"""

NUMBERED_FROM_ONE = """
from reference.clustering.kmeans import KMeans

class Model:
    def __init__(self, n_clusters):
        self.k = n_clusters

    def fit(self, X):
        fitted = KMeans(self.k).fit(X)
        self.cluster_centers_, self.labels_ = fitted.cluster_centers_, fitted.labels_ + 1
"""

ZEROS_MASKED = """
import numpy as np
from reference.clustering.agglomerative import Clusters

class Model:
    def __init__(self, n_clusters, linkage="ward"):
        self.k, self.linkage = n_clusters, linkage

    def fit(self, X):
        clusters = Clusters(1.0 * X, self.linkage)
        clusters.gaps[clusters.gaps == 0] = np.inf
        for _ in X[self.k :]:
            clusters.merge(*divmod(clusters.costs().argmin(), len(X)))
        self.labels_ = clusters.names
"""

ONE_SHIFT_FIRST_COME = """
import numpy as np
from reference.clustering.mean_shift import distances, shift

class Model:
    def __init__(self, bandwidth):
        self.h = bandwidth

    def fit(self, X):
        kept, ends = [], shift(X, X, self.h)
        for end in ends:
            if all(np.linalg.norm(end - one) > self.h / 2 for one in kept):
                kept.append(end)
        self.cluster_centers_ = np.array(kept)
        self.labels_ = (distances(ends, self.cluster_centers_) <= self.h / 2).argmax(axis=1)
"""

SOMETIMES_SWAPS_WEIGHTS = {
    "self.n_features_in_ = X": "self.weights_ = self.weights_[:: -1 if len(X) == 52 else 1]; "
    "self.n_features_in_ = X"
}
SCHEDULE = "(EXAGGERATION, 0.5) if step < early else (1, 0.8)"
STEP = "len(Y) / (4 * exaggeration) * gains"
PLAIN_DESCENT = {
    "max_iter: int = 500,": "",
    "= max_iter, random_state": "= 500, random_state",
    SCHEDULE: "1, 0",
    STEP: "200",
}


def test_kmeans_that_stops_when_the_sizes_repeat_deviates_with_no_init():
    edits = {"(labels == previous).all()": "sorted(labels) == sorted(previous)"}
    record = judge("kmeans", edited("kmeans", edits | NO_INIT))
    assert (record.verdict, named(record)) == ("deviates", ["means"]), account(record)


def test_a_mixture_that_is_astray_in_one_run_deviates():
    record = judge(
        "gaussian_mixture", edited("gaussian_mixture", SOMETIMES_SWAPS_WEIGHTS), diagnose=False
    )
    assert "gaussian_mixture.moments" in failed(record), account(record)


def test_dbscan_counts_neighbours_that_another_cluster_has_claimed():
    edits = {
        "is_core: Array) ->": "is_core: Array, least: int) ->",
        "is_core[reached]": "(near[reached] & np.isin(labels, [NOISE, cluster])).sum(1) >= least",
        "= grow_clusters(near, is_core": "= grow_clusters(near, is_core, self.min_samples",
    }
    record = judge("dbscan", edited("dbscan", edits))
    assert "dbscan.noise" in failed(record), account(record)


def test_a_single_linkage_that_cuts_at_a_height_is_named():
    record = judge("agglomerative", from_text(SINGLE_LINKAGE_BY_HEIGHT))
    assert named(record) == ["cut-at-a-height"], account(record)


def test_affinity_propagation_with_a_seed_has_its_clusters_judged():
    record = judge("affinity_propagation", "sklearn.cluster:AffinityPropagation")
    statuses = {one.id: one.status for one in record.requirements}
    assert statuses["affinity_propagation.clusters"] == "pass", account(record)


def test_exemplars_that_are_barely_chosen_fail_no_long_fit():
    target = f"{CANDIDATES}/correct/affinity_propagation.py:FixedRounds"
    record = judge("affinity_propagation", target, seed=5020)
    assert record.verdict == "conforms", account(record)


def test_points_on_which_the_schedules_differ_only_at_the_exact_preference_are_no_case():
    columns = [
        "6973 9556 2212 0 796 5362 894 9287 4986 10614 1554 11149 2228 10702 9040 338 1068",
        "9275 4158 5166 9114 2828 16858 13397 16617 13365 8967 0 13543 5112 11693 5796 5238 17018",
        "10811 7161 6673 2880 4610 7201 3944 10125 12241 5594 5672 1577 0 2776 3546 3245 8490",
    ]
    X = np.loadtxt(columns).T / 1024
    assert not is_well_posed(Case({"X": X}, {"preference": -61.0, "max_iter": 200}))


LEAF_CAPACITY = "leaf_capacity: int | None = None,"


def leaves_of(capacity):
    return {LEAF_CAPACITY: "", "n_clusters, leaf_capacity": f"n_clusters, {capacity}"}


@pytest.mark.parametrize(
    ("edits", "verdict"), [({}, "conforms"), ({"radius(joined)": "radius(nearest)"}, "deviates")]
)
def test_birch_may_have_a_small_branching_factor_built_in(edits, verdict):
    built_in = {
        "branching_factor: int = 50,": "",
        "threshold, branching_factor\n": "threshold, 4\n",
    }
    record = judge("birch", edited("birch", built_in | leaves_of(None) | edits))
    assert record.verdict == verdict, account(record)


@pytest.mark.parametrize(
    "edits",
    [leaves_of(6), {LEAF_CAPACITY: "L: int = 6,", "n_clusters, leaf_capacity": "n_clusters, L"}],
    ids=["built-in", "settable"],
)
def test_birch_may_give_its_leaves_another_capacity(edits):
    record = judge("birch", edited("birch", edits))
    assert record.verdict == "conforms", account(record)


def test_a_list_does_not_pass_for_a_tree_with_large_leaves():
    record = judge("birch", edited("birch", leaves_of(999)))
    assert named(record) == ["no-tree"], account(record)


def test_tsne_with_momentum_and_a_very_large_fixed_step_is_never_failed():
    edits = PLAIN_DESCENT | {SCHEDULE: "(4, 0.5) if step < early else (1, 0.8)", STEP: "800"}
    verdicts = {judge("tsne", edited("tsne", edits), seed=n, level="core").verdict for n in (1, 3)}
    assert verdicts <= {"conforms", "inconclusive"}


def test_tsne_whose_fixed_step_swings_across_the_optimum_is_never_failed():
    """With no momentum and no budget to set, it ends at the very edge of the tolerance."""
    verdicts = [judge("tsne", edited("tsne", PLAIN_DESCENT), seed=n).verdict for n in range(8)]
    assert set(verdicts) <= {"conforms", "inconclusive"}
    assert verdicts.count("conforms") > len(verdicts) / 2


def test_tsne_whose_search_cannot_narrow_the_kernel_deviates():
    edits = {"np.exp(-beta * D)": "np.exp(-(beta := np.minimum(beta, 1)) * D)"}
    fixed = {old: new for old, new in PLAIN_DESCENT.items() if "max_iter" in old}
    record = judge("tsne", edited("tsne", edits | fixed), diagnose=False)
    assert "tsne.balance" in failed(record), account(record)


def test_pca_that_flips_signs_by_feature_is_named():
    record = judge("pca", edited("pca", {"np.sign(largest)[:, None]": "np.sign(Vt[0])"}))
    assert named(record) == ["signs-flipped-by-feature"], account(record)


@pytest.mark.parametrize(
    ("axes", "diagnosis"),
    [
        ("axes[::-1][:k]", "eigenvectors-not-sorted"),
        ("np.linalg.eigh(np.atleast_2d(np.cov(X.T)))[1][::-1][:k]", "eigenvectors-read-crosswise"),
    ],
)
def test_pca_that_misreads_the_eigenvectors_is_named(axes, diagnosis):
    record = judge("pca", edited("pca", {"= axes[:k]": f"= {axes}"}))
    assert named(record) == [diagnosis], account(record)


def test_pca_that_keeps_the_smallest_axes_is_named_with_no_variances_to_go_by():
    edits = {
        "= axes[:k]": "= axes[::-1][:k]",
        "self.explained_variance_ =": "_ =",
        "self.explained_variance_ratio_ =": "_ =",
    }
    record = judge("pca", edited("pca", edits))
    assert named(record) == ["smallest-variances-first"], account(record)


def test_kmeans_may_drop_an_emptied_cluster():
    edits = {"return moved": "return moved[np.unique(labels)]"}
    record = judge("kmeans", edited("kmeans", edits))
    assert record.verdict == "conforms", account(record)


def test_kmeans_may_not_list_a_spare_centre():
    spare = "self.cluster_centers_ = np.vstack([self.cluster_centers_, X[0] + 1e6])"
    record = judge(
        "kmeans", edited("kmeans", {"self.n_features_in_": f"{spare}; self.n_features_in_"})
    )
    assert "kmeans.count" in failed(record), account(record)


@pytest.mark.parametrize(("share", "verdict"), [(1e-3, "conforms"), (1e-2, "deviates")])
def test_a_mixture_may_add_a_small_share_of_each_variance(share, verdict):
    ridge = f"self.covariances_ += {share} * np.diag(X.var(axis=0))"
    edits = {"self.n_features_in_ = X": f"{ridge}; self.n_features_in_ = X"}
    record = judge("gaussian_mixture", edited("gaussian_mixture", edits), diagnose=False)
    assert record.verdict == verdict, account(record)


@pytest.mark.parametrize(
    ("method", "text", "diagnosis"),
    [
        ("kmeans", NUMBERED_FROM_ONE, "labels-from-one"),
        ("agglomerative", ZEROS_MASKED, "identical-rows-parted"),
        ("mean_shift", ONE_SHIFT_FIRST_COME, "stops-after-one-shift"),
    ],
    ids=lambda value: "" if "\n" in value else value,
)
def test_a_mistake_that_no_edit_matches_is_named(method, text, diagnosis):
    record = judge(method, from_text(text))
    assert named(record) == [diagnosis], account(record)
