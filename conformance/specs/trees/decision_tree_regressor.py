"""The regression tree: any greedy tree is right, however it breaks its ties."""

from functools import partial

from conformance.kit import Interface, Parameter, Spec, Twin, example, generated, twists
from conformance.kit.observations import PREDICTED_VALUES
from conformance.specs.trees import _tree as shared
from conformance.specs.trees._tree_cases import DEEP, TreeCases

MADE = TreeCases(classes=0)

spec = Spec(
    id="decision_tree_regressor",
    title="Regression tree",
    topic="Decision trees",
    reference="reference.trees.decision_tree:DecisionTreeRegressor",
    twin=Twin("sklearn.tree:DecisionTreeRegressor", {"random_state": 0}),
    interface=Interface(
        "regressor",
        ("X", "y"),
        {"predictions": PREDICTED_VALUES},
        (Parameter("max_depth", shared.DEPTH_NAMES, optional=True), *shared.SIZE_LIMITS),
    ),
    cases=[
        generated(MADE.continuous, 6, max_depth=[1, 3, 2, 4, 3, 2]),
        generated(MADE.repeated_values, 3, max_depth=[3, 2, 4]),
        generated(MADE.many_features, 1, max_depth=[3]),
        generated(MADE.many_rows, 1, max_depth=[3]),
        *shared.own_cases(MADE),
        example("pass-fail", partial(MADE.named, "pass_fail"), max_depth=2),
        example("iris", partial(MADE.named, "iris"), max_depth=3),
    ],
    domain=shared.is_well_posed,
    library=shared.LIBRARY,
)
shared.complete(spec, MADE, leaves="the mean of their targets")
spec.twist(
    twists.huge_offset(["y"]),
    twists.tiny_scale(["y"]),
    of=[generated(MADE.continuous, 2, max_depth=[3, DEEP])],
)

MEAN = "np.array([y.mean()])"
for id, hint, edits in [
    (
        "sample-variance",
        "The children's variances divide by n − 1, so their weighted sum is not the squared error.",
        {
            shared.COST: "(n_left**2 / np.maximum(n_left - 1, 1) * left + n_right**2 / np.maximum(n_right - 1, 1) * right) / n"
        },
    ),
    (
        "standard-deviation",
        "Splits are ranked by the children's standard deviations, not by their variances.",
        {shared.COST: "(n_left * abs(left) ** 0.5 + n_right * abs(right) ** 0.5) / n"},
    ),
    (
        "weighted-twice",
        "The children's summed squared errors are weighted by their size, which counts it twice.",
        {shared.COST: "(n_left**2 * left + n_right**2 * right) / n**2"},
    ),
    (
        "means-furthest-apart",
        "Splits are ranked by the distance between the children's means, whatever their sizes.",
        {shared.COST: "-(running[:-1, :, 0] * n / n_left / n_right) ** 2"},
    ),
    (
        "median-leaves",
        "A leaf predicts the median of its targets, not their mean.",
        {MEAN: "np.array([np.median(y)])"},
    ),
    (
        "leaf-takes-first-row",
        "A leaf predicts the target of its first row, not the mean.",
        {MEAN: "y[:1]"},
    ),
    (
        "repeated-targets-merged",
        "A leaf counts equal targets once, as when they are kept in a set.",
        {MEAN: "np.array([np.unique(y).mean()])"},
    ),
    (
        "predictions-truncated",
        "The leaves' means are cut to whole numbers, as when they are stored in an integer array.",
        {MEAN: "np.trunc([y.mean()])"},
    ),
]:
    spec.fault(id, hint, edits, caught_by="decision_tree_regressor.greedy")
