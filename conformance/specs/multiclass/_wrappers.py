"""What one-vs-rest and one-vs-one share: a base estimator, and data on which they differ."""

import pkgutil
from functools import partial
from typing import Any

import numpy as np

from conformance.kit import (
    Case,
    Data,
    Interface,
    Observation,
    Parameter,
    Random,
    Spec,
    Twin,
    component,
    data,
    example,
    generated,
    twists,
)
from conformance.kit.case import CaseSource
from conformance.kit.observations import PREDICTED_LABELS

BASE = component("conformance.components:LeastSquares")
STRONGLY_PENALISED = component(BASE["component"], alpha=40.0)
WITHOUT_SCORES = component("conformance.components:LeastSquaresProbabilities")
ESTIMATOR = Parameter(
    "estimator",
    (
        "base_estimator",
        "base_classifier",
        "binary_classifier",
        "classifier",
        "base",
        "clf",
        "model",
    ),
)
QUERIES = 80
SHARED = "self.estimators_ = self.estimators_[-1:] * len(self.estimators_)"


def base_estimator(case: Case) -> Any:
    chosen = case.params["estimator"]
    return pkgutil.resolve_name(chosen["component"])(**chosen["params"])


def overlapping(rng: Random, count: int) -> Data:
    """The classes overlap much, so many of the queries lie in ambiguous regions."""
    drawn = data.classes(rng, count, (7 * count, 9 * count), separation=0.8, stretch=2, offset=2)
    return {**drawn, "X_new": data.queries(rng, drawn["X"], QUERIES)}


def classes(count: int, cases: int, estimator: Data = BASE) -> CaseSource:
    def several_classes(rng: Random) -> Data:
        return overlapping(rng, count)

    return generated(several_classes, cases, estimator=[estimator])


def lone_row(rng: Random) -> Data:
    drawn = overlapping(rng, 3)
    return {**drawn, "y": np.r_[3, drawn["y"][1:]]}


def wrapper_spec(
    id: str, title: str, reference: str, twin: str, observations: dict[str, Observation]
) -> Spec:
    """Return a spec with its cases and situations. The twin is a class in sklearn.multiclass."""
    spec = Spec(
        id=id,
        title=title,
        topic="SVM",
        reference=f"reference.multiclass.{id}:{reference}",
        twin=Twin(f"sklearn.multiclass:{twin}"),
        interface=Interface(
            "classifier", ("X", "y"), {"labels": PREDICTED_LABELS, **observations}, (ESTIMATOR,)
        ),
        cases=[
            classes(4, 4),
            classes(3, 4),
            classes(5, 2),
            classes(4, 2, WITHOUT_SCORES),
            example("iris", partial(data.named, "iris", rows=45), estimator=BASE),
        ],
        library=("sklearn.multiclass",),
    )
    plain = [classes(4, 1)]
    spec.twist(twists.DUPLICATE_ROWS, twists.ONE_FEATURE, twists.integers(), count=1, of=plain)
    spec.twist(twists.REFIT, twists.OTHER_LABELS, twists.ONE_QUERY, count=1, of=plain)
    spec.twist(
        twists.FAR_QUERY, twists.huge_offset(), count=1, of=plain, judged_by=[f"{id}.winner"]
    )
    spec.situation(
        f"{id}.two-classes",
        "edge",
        "It is right with two classes, or refuses them.",
        classes(2, 1),
        judged_by=[f"{id}.winner"],
        may_refuse=True,
    )
    spec.situation(
        f"{id}.lone-row",
        "edge",
        "It is right when a class has one row.",
        generated(lone_row, 1, estimator=[BASE]),
    )
    spec.situation(
        f"{id}.base-settings",
        "edge",
        "Every copy of the base estimator keeps its settings.",
        classes(4, 2, STRONGLY_PENALISED),
    )
    spec.capability(
        "probabilities-only",
        "a base estimator with no decision_function",
        lambda case: case.params["estimator"] == WITHOUT_SCORES,
    )
    spec.fault(
        "settings-lost",
        "The copies of the base estimator are made with default settings, not with its own.",
        {"fit_copy(self.estimator,": "fit_copy(type(self.estimator)(),"},
        caught_by=f"{id}.base-settings",
    )
    spec.fault(
        "one-shared-model",
        "The base estimator is never copied, so each fit overwrites the one before.",
        {"self.n_features_in_ =": f"{SHARED}; self.n_features_in_ ="},
        caught_by=f"{id}.winner",
    )
    return spec
