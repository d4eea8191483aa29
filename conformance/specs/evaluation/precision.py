"""The precision of one class."""

from conformance.specs.evaluation._per_class import add_faults, build

spec = build("precision", "Precision", "The value is TP / (TP + FP) for the class that is named.")

add_faults(
    spec,
    "_ratio(n.tp, n.tp + n.fp)",
    {
        "is-recall": (
            "This is the recall: it divides by the class's true size, not by its predictions.",
            "_ratio(n.tp, n.tp + n.fn)",
        ),
        "every-error-counted": (
            "Every wrong prediction counts as a false positive, even one of another class.",
            "_ratio(n.tp, n.tp + sum(y_true != y_pred))",
        ),
        "false-negatives-counted": (
            "The false negatives are in the divisor, as well as the false positives.",
            "_ratio(n.tp, n.tp + n.fp + n.fn)",
        ),
        "false-positives-of-class-zero": (
            "Only points of class 0 count as false positives, but every other class is negative.",
            "_ratio(n.tp, n.tp + sum((y_true == 0) & (y_pred == label) & (label != 0)))",
        ),
        "every-hit-counted": (
            "Every correct prediction counts as a true positive, even one of another class.",
            "_ratio(sum(y_true == y_pred), sum(y_true == y_pred) + n.fp)",
        ),
        "overall-accuracy": (
            "The counts are pooled over all the classes, which gives the accuracy whatever the label.",
            "sum(y_true == y_pred) / len(y_true)",
        ),
        "divided-by-all-points": (
            "The true positives are divided by the number of all points.",
            "n.tp / len(y_true)",
        ),
        "missing-brackets": (
            "tp / tp + fp lacks its brackets, and is 1 + fp.",
            "_ratio(n.tp, n.tp) + n.fp",
        ),
        "of-the-negatives": (
            "This is TN / (TN + FN), the precision of the other classes taken together.",
            "_ratio(n.tn, n.tn + n.fn)",
        ),
        "one-added-to-divisor": (
            "1 is added to the divisor, which changes every result and not just 0/0.",
            "n.tp / (n.tp + n.fp + 1)",
        ),
    },
)
