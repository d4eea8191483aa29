"""The random forest for classes: bootstrap samples, greedy trees and a vote."""

from conformance.kit import generated
from conformance.kit.observations import PREDICTED_LABELS, PROBABILITIES, may_be_binary
from conformance.specs.trees import _forest_judges as judges
from conformance.specs.trees._forest import forest_spec
from conformance.specs.trees._forest_cases import ForestCases

MADE = ForestCases(is_classifier=True)

spec = forest_spec(
    "classifier",
    {"labels": PREDICTED_LABELS, "probabilities": PROBABILITIES},
    [generated(MADE.own_classes, 1)],
    follows=["soft-votes"],
)
spec.requirement("random_forest_classifier.vote")(judges.vote)
spec.requirement("random_forest_classifier.kind-of-vote")(judges.kind_of_vote)
spec.situation(
    "random_forest_classifier.plurality",
    "edge",
    "The class with the most votes wins even with fewer than half, or such rows are refused.",
    generated(MADE.plurality, 1),
    judge=judges.plurality,
    may_refuse=True,
)
may_be_binary(spec)

spec.convention(
    "hard-votes",
    "Each tree casts one vote, as far as the outputs show.",
    axis="votes",
    default=True,
)
spec.convention(
    "soft-votes",
    "The class shares in the trees' leaves are averaged.",
    axis="votes",
    edits={
        "return vote_shares(self.tree_predictions(X), self.classes_)": "from reference.trees.decision_tree import leaves\n"
        "        total = np.zeros((len(X), len(self.classes_)))\n"
        "        for tree in self.estimators_:\n"
        "            for leaf, rows in leaves(tree.root_, X):\n"
        "                total[rows] += vote_shares(leaf.y, self.classes_)\n"
        "        return total / len(self.estimators_)"
    },
)
spec.caveat(
    "Without predict_proba only majorities are seen, so the number of trees and their odds are "
    "tested loosely.",
    when=lambda got: not got.has("probabilities"),
)
