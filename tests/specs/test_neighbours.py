"""What is particular to the specs of the neighbour methods."""

import numpy as np
import pytest

from conformance.specs.neighbours._knn import tie_breaks
from tests.checking import account, edited, failed, judge, named

LOF = "local_outlier_factor"


@pytest.mark.parametrize(
    ("method", "edits", "mistake"),
    [
        ("knn_classifier", {"[:k]": "[: k + 1]"}, "n_neighbors-one-more"),
        (
            "knn_regressor",
            {"self.n_neighbors = n_neighbors": "self.n_neighbors = 3"},
            "ignores-n_neighbors",
        ),
        (LOF, {"self.offset_, -1, 1": "self.offset_, 1, -1"}, "flags"),
        (LOF, {"(D, self.n_neighbors)": "(D, self.n_neighbors + 1)"}, "new-points"),
    ],
)
def test_a_mistake_outside_the_catalogue_is_named(method, edits, mistake):
    record = judge(method, edited(method, edits))
    assert named(record) == [mistake], account(record)


def test_a_tie_is_no_licence_to_take_a_further_row():
    edits = {'distance.argsort(kind="stable")[:k]': "np.unique(distance, return_index=True)[1][:k]"}
    assert "knn_regressor.tied-distances" in failed(
        judge("knn_regressor", edited("knn_regressor", edits))
    )


def test_the_distance_to_the_kth_neighbour_is_no_outlier_factor():
    edits = {"-factors(self.density_, near, self.density_)": "-self.k_distance_"}
    assert f"{LOF}.factor" in failed(judge(LOF, edited(LOF, edits)))


def test_scikit_learns_constant_swamps_tiny_distances():
    record = judge(LOF, "sklearn.neighbors:LocalOutlierFactor", level="stress", diagnose=False)
    assert f"{LOF}.tiny-scale-x" in failed(record)


@pytest.mark.parametrize("method", ["knn_classifier", "knn_regressor"])
def test_a_slip_on_a_few_training_rows_is_not_taken_for_truncation(method):
    nearest = "np.where((distance == 0) & (np.arange(len(distance)) % 3 == 0), np.nan, distance)"
    record = judge(method, edited(method, {"distance.argsort(": f"{nearest}.argsort("}))
    assert "wrong-on-training-rows" in named(record), account(record)
    assert "distances-truncated" not in named(record)


@pytest.mark.parametrize("method", ["knn_classifier", "knn_regressor"])
@pytest.mark.parametrize(
    ("distance", "mistakes"),
    [
        ("np.trunc(distance)", ["distances-truncated"]),
        ("np.minimum(distance, 999)", ["distances-capped"]),
        # Near misses, as from a search that prunes too much, are no truncation.
        ("(distance + (np.arange(len(distance)) % 2) * (1 - distance % 1) / 2)", []),
    ],
)
def test_distances_that_lose_their_order_are_caught(method, distance, mistakes):
    record = judge(method, edited(method, {"distance.argsort(": f"{distance}.argsort("}))
    assert (record.verdict, named(record)) == ("deviates", mistakes), account(record)


@pytest.mark.parametrize(
    ("demand", "declined"), [("1 <= k < len(X)", []), ("k % 2 == 1", ["even-k"])]
)
def test_a_classifier_may_refuse_an_awkward_k(demand, declined):
    record = judge("knn_classifier", edited("knn_classifier", {"1 <= k <= len(X)": demand}))
    assert (record.verdict, record.declined) == ("conforms", declined), account(record)


@pytest.mark.parametrize(
    ("distances", "counts"),
    [([1, 1, 2, 2, 2.00001, 2.00001], {3, 4, 6}), ([1, 1, 2, 2, 2, 2], {3, 6})],
)
def test_every_tied_row_may_vote_without_those_that_are_only_nearly_tied(distances, counts):
    assert {k for _, k in tie_breaks(np.array([*distances, 9.0]), 3)} == counts
