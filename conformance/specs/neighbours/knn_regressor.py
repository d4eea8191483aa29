"""k nearest neighbours for numbers: any rule for tied distances is right."""

from functools import partial

import numpy as np

from conformance.kit import Data, Interface, Random, Spec, Twin, data, example, generated, twists
from conformance.kit.observations import PREDICTED_VALUES
from conformance.kit.targets import on_targets
from conformance.specs.neighbours import _knn as shared


def noisy(rng: Random, features: data.Span = (2, 4)) -> Data:
    return data.regression(rng, (18, 28), features, noise=1.0, stretch=2, offset=3)


def repeated_targets(rng: Random) -> Data:
    drawn = noisy(rng)
    return {**drawn, "y": np.rint(drawn["y"] / 2)}


def small_units(rng: Random) -> Data:
    return shared.in_units(noisy(rng), shared.SMALL_UNITS)


def petal_width() -> Data:
    iris = data.named("iris", rows=30)
    return {"X": iris["X"][:, :3], "y": iris["X"][:, 3], "X_new": iris["X_new"][:, :3]}


spec = Spec(
    id="knn_regressor",
    title="k-nearest-neighbour regressor",
    topic="Named: k-nearest neighbours",
    reference="reference.neighbours.knn:KNeighborsRegressor",
    twin=Twin("sklearn.neighbors:KNeighborsRegressor", {"algorithm": "kd_tree"}),
    interface=Interface(
        "regressor", ("X", "y"), {"predictions": PREDICTED_VALUES}, (shared.N_NEIGHBORS,)
    ),
    cases=[
        generated(noisy, 7, n_neighbors=[3, 1, 4, 7, 2, 5, 12]),
        generated(partial(noisy, features=(6, 6)), 1, n_neighbors=[5]),
        generated(repeated_targets, 2, n_neighbors=[4, 3]),
        generated(small_units, 1, n_neighbors=[3]),
        example("iris", petal_width, n_neighbors=5),
    ],
    domain=shared.is_well_posed,
    library=shared.LIBRARY,
)

MEAN = "self.y_[neighbours].mean()"
shared.complete(
    spec,
    noisy,
    "Each prediction is the mean target of the k nearest training rows.",
    lambda case: on_targets(case.y),
    [
        (
            "median",
            "The median of the neighbours' targets is taken, not their mean.",
            {MEAN: "np.median(self.y_[neighbours])"},
        ),
        (
            "not-divided",
            "The neighbours' targets are added up, but not divided by k.",
            {MEAN: "self.y_[neighbours].sum()"},
        ),
        (
            "divided-by-all-rows",
            "The neighbours' sum is divided by the number of training rows, not by k.",
            {MEAN: "self.y_[neighbours].sum() / len(self.y_)"},
        ),
        (
            "repeated-targets-merged",
            "Neighbours with equal targets are counted once, as when they are kept in a set.",
            {MEAN: "np.unique(self.y_[neighbours]).mean()"},
        ),
        (
            "weighted-by-distance",
            "The neighbours are weighted by their distance, so the furthest counts most.",
            {MEAN: "np.average(self.y_[neighbours], weights=distance[neighbours] + 1e-300)"},
        ),
        (
            "predictions-truncated",
            "The means are cut to whole numbers, as when they are stored in an integer array.",
            {MEAN: f"np.trunc({MEAN})"},
        ),
    ],
)
spec.twist(twists.huge_offset(["y"]), twists.tiny_scale(["y"]), count=1)
for id, power, text in [
    ("distance-weighted", 1, "distance"),
    ("squared-distance-weighted", 2, "squared distance"),
]:
    spec.convention(
        id,
        f"Each neighbour's weight is the inverse of its {text}.",
        axis="weights",
        accepted=False,
        edits={
            MEAN: f"np.average(self.y_[neighbours], weights=(distance[neighbours] + 1e-12) ** -{power})"
        },
    )
