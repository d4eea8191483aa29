"""The F1 score of one class."""

from conformance.specs.evaluation._per_class import add_faults, build

spec = build(
    "f1", "F1 score", "The value is the harmonic mean of the class's precision and recall."
)

ERRORS = "sum(y_true != y_pred)"


def of_counts(expression: str) -> str:
    """Return an edit that can use n.tp, n.tn, n.fp and n.fn."""
    return f"(lambda n: {expression})(count_outcomes(y_true, y_pred, label))"


add_faults(
    spec,
    "_ratio(2 * P * R, P + R)",
    {
        "arithmetic-mean": (
            "This is the arithmetic mean of precision and recall, not the harmonic one.",
            "(P + R) / 2",
        ),
        "geometric-mean": (
            "This is the geometric mean of precision and recall, not the harmonic one.",
            "(P * R) ** 0.5",
        ),
        "factor-two-missing": ("2PR / (P + R) lacks its factor 2.", "_ratio(P * R, P + R)"),
        "missing-brackets": (
            "2 * P * R / P + R lacks the brackets round P + R.",
            "_ratio(2 * P * R, P) + R",
        ),
        "divisor-at-least-one": (
            "The divisor is max(P + R, 1), which changes every result with P + R below 1, and not just 0/0.",
            "2 * P * R / max(P + R, 1)",
        ),
        "is-precision": ("This is the precision: the recall plays no part.", "P"),
        "is-recall": ("This is the recall: the precision plays no part.", "R"),
        "true-positives-not-doubled": (
            "This is TP / (TP + FP + FN). In F1 the true positives count twice, above and below.",
            of_counts("_ratio(n.tp, n.tp + n.fp + n.fn)"),
        ),
        "divisor-not-doubled": (
            "The true positives are doubled above the line, but not below it.",
            of_counts("_ratio(2 * n.tp, n.tp + n.fp + n.fn)"),
        ),
        "other-classes-errors-counted": (
            "Confusions between two other classes are counted as errors of this one.",
            of_counts(f"_ratio(2 * n.tp, 2 * n.tp + {ERRORS})"),
        ),
        "negatives-are-class-zero": (
            "Only class 0 counts as negative, but every other class is.",
            of_counts(
                "_ratio(2 * n.tp, 2 * n.tp + "
                "sum(sorted(pair) == [0, label] != [0, 0] for pair in zip(y_true, y_pred)))"
            ),
        ),
        "overall-accuracy": (
            "The counts are pooled over all the classes, which gives the accuracy whatever the label.",
            f"1 - {ERRORS} / len(y_true)",
        ),
    },
)
