"""The recall of one class."""

from conformance.specs.evaluation._per_class import add_faults, build

spec = build("recall", "Recall", "The value is TP / (TP + FN) for the class that is named.")

add_faults(
    spec,
    "_ratio(n.tp, n.tp + n.fn)",
    {
        "is-precision": (
            "This is the precision: it divides by the class's predictions, not by its true size.",
            "_ratio(n.tp, n.tp + n.fp)",
        ),
        "every-error-counted": (
            "Every wrong prediction counts as a false negative, even one of another class.",
            "_ratio(n.tp, n.tp + sum(y_true != y_pred))",
        ),
        "false-positives-counted": (
            "The false positives are in the divisor, as well as the false negatives.",
            "_ratio(n.tp, n.tp + n.fp + n.fn)",
        ),
        "false-negatives-of-class-zero": (
            "Only predictions of 0 count as false negatives, but every other class is negative.",
            "_ratio(n.tp, n.tp + sum((y_pred == 0) & (y_true == label) & (label != 0)))",
        ),
        "every-hit-counted": (
            "Every correct prediction counts as a true positive, even one of another class.",
            "_ratio(sum(y_true == y_pred), sum(y_true == y_pred) + n.fn)",
        ),
        "divided-by-true-negatives": (
            "The divisor is TP + TN, where it should be TP + FN.",
            "_ratio(n.tp, n.tp + n.tn)",
        ),
        "divided-by-all-points": (
            "The true positives are divided by the number of all points.",
            "n.tp / len(y_true)",
        ),
        "missing-brackets": (
            "tp / tp + fn lacks its brackets, and is 1 + fn.",
            "_ratio(n.tp, n.tp) + n.fn",
        ),
        "is-specificity": (
            "This is TN / (TN + FP), the recall of the other classes taken together.",
            "_ratio(n.tn, n.tn + n.fp)",
        ),
        "one-added-to-divisor": (
            "1 is added to the divisor, which changes every result and not just 0/0.",
            "n.tp / (n.tp + n.fn + 1)",
        ),
    },
)
