"""What the specs of the classification tree and the regression tree share."""

from collections.abc import Sequence

from conformance.kit import (
    Case,
    Expected,
    Finding,
    Outputs,
    Parameter,
    Spec,
    Trial,
    generated,
    holds,
    twists,
)
from conformance.kit.case import CaseSource
from conformance.kit.findings import PASSED
from conformance.specs.trees._greedy import is_explained
from conformance.specs.trees._leaf_size import add_leaf_size_conventions
from conformance.specs.trees._tree_cases import DEEP, TreeCases
from conformance.specs.trees._tree_symptoms import SYMPTOMS

DEPTH_NAMES = ("max_tree_depth", "depth", "depth_limit", "maxdepth", "max_height", "max_level")
# They have no aliases, as a name such as min_size may mean either.
SIZE_LIMITS = (
    Parameter("min_samples_split", optional=True),
    Parameter("min_samples_leaf", optional=True),
)
ENSEMBLES = (
    *(
        f"sklearn.ensemble.{name}{kind}"
        for name in ("RandomForest", "ExtraTrees", "Bagging", "GradientBoosting", "AdaBoost")
        for kind in ("Classifier", "Regressor")
    ),
    "xgboost",
    "lightgbm",
)
LIBRARY = (
    *(
        f"sklearn.tree.{name}{kind}"
        for name in ("DecisionTree", "ExtraTree")
        for kind in ("Classifier", "Regressor")
    ),
    *ENSEMBLES,
)

COST = "(n_left * left + n_right * right) / n"
ALLOWED = "(low < high) &"
THRESHOLD = "middle if middle < high else low"
NOT_THE_END = "(low < high) & ({side} != ordered[{end}]) &"

# As (id, hint, edits).
FAULTS = [
    (
        "children-not-weighted",
        "The children's impurities are not weighted by their size.",
        {COST: "(left + right) / 2"},
    ),
    (
        "weights-swapped",
        "Each child's impurity is weighted by the size of the other child.",
        {COST: "(n_right * left + n_left * right) / n"},
    ),
    (
        "worst-split",
        "The split with the highest impurity is chosen, where it should be the lowest.",
        {COST: f"-{COST}"},
    ),
    (
        "last-threshold-skipped",
        "The highest threshold is never tried, so a feature's top value cannot be split off.",
        {ALLOWED: NOT_THE_END.format(side="high", end=-1)},
    ),
    (
        "first-threshold-skipped",
        "The lowest threshold is never tried, so a feature's bottom value cannot be split off.",
        {ALLOWED: NOT_THE_END.format(side="low", end=0)},
    ),
    (
        "only-the-mean-tried",
        "Each feature is tried only at its mean, not between every two neighbouring values.",
        {ALLOWED: "(low <= X.mean(axis=0)) & (X.mean(axis=0) < high) &"},
    ),
    (
        "only-the-median-tried",
        "Each feature is tried only at its median, not between every two neighbouring values.",
        {ALLOWED: "(low <= np.median(X, axis=0)) & (np.median(X, axis=0) < high) &"},
    ),
    (
        "last-feature-wins",
        "It always splits on the last feature that it can, as when the best score is reset for each feature.",
        {ALLOWED: "(low < high) & (np.cumsum(np.ptp(X, axis=0)[::-1] > 0)[::-1] == 1) &"},
    ),
    (
        "constant-feature-ends-search",
        "The search stops at the first feature that is constant in a node, where it should go on to the next.",
        {ALLOWED: "(low < high) & (np.cumprod(np.ptp(X, axis=0) > 0) > 0) &"},
    ),
    (
        "splits-between-equal-values",
        "Splits are scored between equal values of a feature, which no threshold can separate.",
        {
            ALLOWED: "(low < ordered[-1]) &",
            "X.argsort(axis=0)": 'X.argsort(axis=0, kind="stable")',
        },
    ),
    (
        "on-threshold-goes-left",
        "A value equal to a threshold goes right in fit but left in predict: use one comparison in both.",
        {THRESHOLD: "high"},
    ),
    (
        "on-threshold-goes-right",
        "A value equal to a threshold goes left in fit but right in predict: use one comparison in both.",
        {THRESHOLD: "low", "values <= threshold": "values < threshold"},
    ),
    (
        "sides-swapped",
        "predict sends points to the opposite side from the one that fit does.",
        {"values <= threshold": "values > threshold"},
    ),
    (
        "feature-used-once",
        "A feature is never split on again below its first split, though a numeric one may need several.",
        {"(X[side], y[side])": "(X[side] * (np.arange(X.shape[1]) != feature), y[side])"},
    ),
    (
        "pairs-not-split",
        "A node of two rows is never split: the test on the node's size is off by one.",
        {"len(y) < min_split": "len(y) <= min_split"},
    ),
    (
        "no-single-row-leaves",
        "A split that leaves one row on a side is never made: the test on the leaf's size is off by one.",
        {">= min_leaf)": "> min_leaf)"},
    ),
    *(
        (
            f"only-{side}-leaf-size",
            f"min_samples_leaf is checked on the {side} child only.",
            {"np.minimum(n_left, n_right)": f"n_{side}"},
        )
        for side in ("left", "right")
    ),
]


def is_well_posed(case: Case) -> bool:
    return len(case.X) >= 2


def own_cases(made: TreeCases, **choices: Sequence[str]) -> list[CaseSource]:
    """Return the core cases whose shape does not depend on the number of classes."""
    return [
        generated(made.odd_one_out, 2, max_depth=[2], **choices),
        generated(made.nearly_pure, 1, max_depth=[2], **choices),
        generated(made.staircase, 1, max_depth=[DEEP], **choices),
        generated(made.few_rows, 1, max_depth=[None], **choices),
        generated(
            lambda rng: made.few_rows(rng).replace(needs=("min_samples_split",)),
            2,
            max_depth=[DEEP],
            min_samples_split=[4, 6],
            **choices,
        ),
        generated(
            lambda rng: made.continuous(rng).replace(needs=("min_samples_leaf",)),
            3,
            max_depth=[DEEP],
            min_samples_leaf=[3, 5, 4],
            **choices,
        ),
    ]


def complete(spec: Spec, made: TreeCases, leaves: str, **choices: Sequence[str]) -> None:
    """Add the requirement, situations and faults that both kinds of tree have."""
    greedy_id = f"{spec.id}.greedy"

    def greedy(case: Case, got: Outputs, want: Expected) -> Finding:
        if is_explained(Trial(case, got, want)):
            return PASSED
        message = "No greedy tree gives these predictions, however its ties are broken."
        return holds(False, message, got.predictions, want.predictions)

    greedy.__doc__ = (
        "The predictions are those of a tree that takes a best split at every node down to "
        f"max_depth, and whose leaves predict {leaves}."
    )
    spec.requirement(greedy_id)(greedy)

    plain = [generated(made.few_rows, 2, max_depth=[3, DEEP], **choices)]
    spec.twist(
        twists.DUPLICATE_ROWS, twists.CONSTANT_FEATURE, twists.ONE_FEATURE, count=1, of=plain
    )
    spec.twist(twists.REFIT, twists.FAR_QUERY, twists.ONE_QUERY, count=1, of=plain)
    whole = ("X", "X_new") if made.classes else ("X", "X_new", "y")
    spec.twist(
        twists.integers(whole, scale=2),
        count=1,
        of=[generated(made.repeated_values, 1, max_depth=[3], **choices)],
    )
    for name, text, make in [
        (
            "conflicting-rows",
            "Identical rows with different targets share a leaf.",
            made.conflicting_rows,
        ),
        (
            "no-gain",
            "Where no split gains anything, it either stops or takes any split.",
            made.exclusive_or,
        ),
        (
            "wider-refit",
            "A second fit uses all its features, though the first had fewer.",
            made.after_fewer_features,
        ),
        (
            "close-values",
            "It tells apart values that differ in the fourth decimal.",
            made.close_values,
        ),
    ]:
        spec.situation(
            f"{spec.id}.{name}", "edge", text, generated(make, 1, max_depth=[DEEP], **choices)
        )
    spec.situation(
        f"{spec.id}.one-target",
        "edge",
        "Where every target is the same it predicts that target, or refuses a single class.",
        generated(made.one_target, 1, max_depth=[DEEP], **choices),
        may_refuse=bool(made.classes),
    )
    spec.twist(twists.huge_offset(), twists.tiny_scale(), of=plain)
    spec.situation(
        f"{spec.id}.tiny-steps",
        "stress",
        "It splits between values that are 1e-8 apart.",
        generated(made.tiny_steps, 1, max_depth=[3], **choices),
    )
    spec.capability(
        "unlimited-depth", "max_depth=None", lambda case: case.params["max_depth"] is None
    )
    add_leaf_size_conventions(spec)
    for id, hint, edits in FAULTS:
        spec.fault(id, hint, edits, caught_by=greedy_id)
    for id, hint, shows in SYMPTOMS:
        spec.symptom(id, hint)(shows)
