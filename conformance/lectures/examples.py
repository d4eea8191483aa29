"""The worked examples: what the lectures print, and what the reference computes."""

import conformance_fixtures
from msgspec import Struct

from reference.kernels.feature_maps import quadratic
from reference.linear.logistic import LogisticRegression
from reference.trees.impurity import entropy, information_gain, split_entropy

# The exact values are stated to ten decimals.
TOLERANCE = 1e-9


class Example(Struct):
    id: str
    # The digits as printed, since 0.880 claims more than 0.88.
    printed_text: str | None
    # Worked out apart from the reference, in closed form or to high precision.
    exact: float
    computed: float
    note: str

    @property
    def is_right(self) -> bool:
        return abs(self.computed - self.exact) <= TOLERANCE


def worked_examples() -> list[Example]:
    """Compute every example."""
    left, right = [0] * 4, [0] + [1] * 5
    fit = LogisticRegression().fit(*conformance_fixtures.load("pass_fail"))
    a, b = quadratic([[1, 2], [3, 4]])
    slip = "Entropy of 14 against 6. The printed 0.880 is a rounding slip for 0.8813."
    return [
        Example("entropy-14-6", "0.880", 0.8812908992, entropy([0] * 14 + [1] * 6), slip),
        Example("entropy-5-5", "1", 1, entropy(left + right), "Before the split: 5 against 5."),
        Example(
            "entropy-1-5", "0.65", 0.6500224216, entropy(right), "The right leaf: 1 against 5."
        ),
        Example(
            "split-entropy",
            "0.39",
            0.3900134530,
            split_entropy([left, right]),
            "0.4 · left + 0.6 · right.",
        ),
        Example(
            "information-gain",
            "0.61",
            0.6099865470,
            information_gain(left + right, [left, right]),
            "Before the split, less after it.",
        ),
        Example(
            "pass-fail-slope",
            None,
            1.0285031647,
            fit.coef_.item(),
            "Log-odds of passing per hour of study, with no penalty.",
        ),
        Example(
            "pass-fail-intercept",
            None,
            -2.6738147244,
            fit.intercept_.item(),
            "Log-odds of passing with no study.",
        ),
        Example(
            "polynomial-kernel",
            None,
            121,
            float(a @ b),
            "⟨Φ(a), Φ(b)⟩ = ⟨a, b⟩² at a = (1, 2), b = (3, 4).",
        ),
    ]
