"""The random forest for numbers: bootstrap samples, greedy trees and their mean."""

from conformance.kit import call, generated
from conformance.specs.trees import _forest_judges as judges
from conformance.specs.trees._forest import forest_spec
from conformance.specs.trees._forest_cases import ForestCases

spec = forest_spec(
    "regressor",
    {"means": call("predict", "X_new", shape="q")},
    [generated(ForestCases(is_classifier=False).stump, 12)],
)
spec.requirement("random_forest_regressor.mean")(judges.mean)
