"""The classification tree: any greedy tree is right, however it breaks its ties."""

from functools import partial

from conformance.kit import Case, Interface, Parameter, Spec, Twin, example, generated, twists
from conformance.kit.observations import PREDICTED_LABELS, may_be_binary
from conformance.specs.trees import _tree as shared
from conformance.specs.trees._tree_cases import DEEP, TreeCases

TWO, THREE, FIVE = TreeCases(2), TreeCases(3), TreeCases(5)
CRITERIA = ["entropy", "gini"]

spec = Spec(
    id="decision_tree_classifier",
    title="Classification tree",
    topic="Decision trees",
    reference="reference.trees.decision_tree:DecisionTreeClassifier",
    twin=Twin("sklearn.tree:DecisionTreeClassifier", {"criterion": "entropy", "random_state": 0}),
    interface=Interface(
        "classifier",
        ("X", "y"),
        {"predictions": PREDICTED_LABELS},
        (
            Parameter("max_depth", shared.DEPTH_NAMES, optional=True),
            Parameter(
                "criterion", ("impurity", "split_criterion", "impurity_measure"), optional=True
            ),
            *shared.SIZE_LIMITS,
        ),
    ),
    cases=[
        generated(TWO.continuous, 4, criterion=CRITERIA, max_depth=[1, 3, 2, 4]),
        generated(TWO.repeated_values, 2, criterion=CRITERIA, max_depth=[3]),
        generated(THREE.continuous, 4, criterion=CRITERIA, max_depth=[2, 1, 3, DEEP]),
        generated(THREE.repeated_values, 2, criterion=CRITERIA, max_depth=[4, 2]),
        generated(THREE.many_features, 1, criterion=["gini"], max_depth=[3]),
        generated(FIVE.continuous, 4, criterion=CRITERIA, max_depth=[3, 3, 2, 2]),
        generated(FIVE.many_rows, 2, criterion=CRITERIA, max_depth=[3]),
        *shared.own_cases(TWO, criterion=CRITERIA),
        example("pass-fail", partial(TWO.named, "pass_fail"), criterion="entropy", max_depth=2),
        example("iris", partial(THREE.named, "iris"), criterion="gini", max_depth=3),
        example("digits", partial(THREE.named, "digits"), criterion="entropy", max_depth=2),
    ],
    domain=shared.is_well_posed,
    library=shared.LIBRARY,
)
shared.complete(spec, TWO, leaves="a most common class", criterion=CRITERIA)
spec.twist(
    twists.OTHER_LABELS,
    of=[generated(one.continuous, 2, criterion=CRITERIA, max_depth=[3]) for one in (TWO, THREE)],
)
may_be_binary(spec, "predictions")


def asks_for(criterion: str, case: Case) -> bool:
    return case.params["criterion"] == criterion


for name in CRITERIA:
    spec.capability(name, f'criterion="{name}"', partial(asks_for, name))

spec.convention(
    "entropy-splits",
    "It has no criterion to set, and splits by entropy.",
    axis="criterion",
    default=True,
    only_without="criterion",
)
spec.convention(
    "gini-splits",
    "It has no criterion to set, and splits by the Gini index.",
    axis="criterion",
    params=lambda case: {"criterion": "gini"},
    only_without="criterion",
)

TABLE = '"entropy": entropy_of_shares, "gini": gini_of_shares'
MAJORITY = "classes[counts == counts.max()]"
for id, hint, edits in [
    (
        "criteria-swapped",
        'criterion="gini" splits by entropy, and criterion="entropy" by the Gini index.',
        {TABLE: '"entropy": gini_of_shares, "gini": entropy_of_shares'},
    ),
    (
        "gain-ratio",
        "Splits are ranked by gain ratio, the gain divided by the entropy of the children's sizes.",
        {
            shared.COST: f"({shared.COST} - impurity(running[-1] / n)) / entropy_of_shares(np.c_[n_left, n_right] / n)[:, None]"
        },
    ),
    (
        "leaf-takes-first-row",
        "A leaf predicts the label of its first row, not the most common label.",
        {MAJORITY: "y[:1]"},
    ),
    (
        "leaf-takes-smallest-label",
        "A leaf predicts its smallest label, not the most common one.",
        {MAJORITY: "classes[:1]"},
    ),
    (
        "leaf-takes-largest-label",
        "A leaf predicts its largest label, not the most common one.",
        {MAJORITY: "classes[-1:]"},
    ),
    (
        "leaf-takes-position",
        "A leaf predicts the position of its largest count, not the label that has it.",
        {MAJORITY: "np.flatnonzero(counts == counts.max())"},
    ),
    (
        "leaf-rounds-mean",
        "A leaf rounds the mean of its labels, which is a majority only for 0 and 1.",
        {MAJORITY: "np.rint(y.mean() + np.array([-1e-9, 1e-9]))"},
    ),
]:
    spec.fault(id, hint, edits, caught_by="decision_tree_classifier.greedy")

spec.fault(
    "misclassification-rate",
    "Splits are ranked by the share of misclassified rows, not by entropy or the Gini index.",
    {"IMPURITY[criterion], len(y)": "lambda p: 1 - p.max(axis=-1), len(y)"},
    caught_by="decision_tree_classifier.greedy",
    # Under this rate so many splits tie that deeper trees are too many to search.
    where=lambda case: case.params["max_depth"] in (1, 2),
)
