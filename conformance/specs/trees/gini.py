"""The Gini index of a set of labels."""

from conformance.specs.trees import _impurity as shared

spec = shared.impurity_spec("gini", "Gini index", "1 − Σ pₖ²", library=())

INDEX = "1 - (p**2).sum(axis=-1)"
shared.add_faults(
    spec,
    [
        ("purity", "It returns Σ pₖ² without taking it from 1.", {INDEX: "(p**2).sum()"}),
        (
            "shares-not-squared",
            "The result is always 0, as when the shares are added up before they are squared, or never squared.",
            {INDEX: "1 - p.sum()"},
        ),
        (
            "one-per-class",
            "It adds up 1 − pₖ² over the classes, where 1 should appear only once.",
            {INDEX: "(1 - p**2).sum()"},
        ),
        (
            "squares-averaged",
            "The squared shares are averaged, where they should be added.",
            {INDEX: "1 - (p**2).mean()"},
        ),
        (
            "drawn-without-replacement",
            "It is n / (n − 1) times the index, as if two labels were drawn without replacement.",
            {
                "gini_of_shares(class_shares(labels))": "gini_of_shares(class_shares(labels)) * len(labels) / max(len(labels) - 1, 1)"
            },
        ),
        (
            "two-class-formula",
            "It uses 2p(1 − p), which is right only for two classes.",
            {INDEX: "2 * p[0] * (1 - p[0])"},
        ),
        (
            "misclassification-rate",
            "This is the misclassification rate, 1 − max pₖ, not the Gini index.",
            {INDEX: "1 - p.max()"},
        ),
        ("entropy", "This is the entropy, not the Gini index.", {INDEX: "entropy_of_shares(p)"}),
        *shared.SHARE_FAULTS,
    ],
)

# Once the shares no longer add up to 1, Σ pₖ(1 − pₖ) is another number than 1 − Σ pₖ².
hint, edits = shared.BY_POSITION
spec.fault(
    "products-of-consecutive-labels",
    hint,
    {**edits, INDEX: "(p * (1 - p)).sum()"},
    caught_by="gini.absent-classes",
)
