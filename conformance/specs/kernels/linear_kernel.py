"""The linear kernel."""

from conformance.specs.kernels._functions import kernel_spec

PRODUCT = "return A @ B.T"

spec = kernel_spec(
    "linear_kernel",
    "Linear kernel",
    "⟨a, b⟩",
    (),
    [
        (
            "absolute-value",
            "The sign of the inner product is lost.",
            {PRODUCT: "return abs(A @ B.T)"},
        ),
        (
            "averaged-over-features",
            "The products are averaged over the features, not summed.",
            {PRODUCT: f"{PRODUCT} / A.shape[1]"},
        ),
        (
            "product-of-sums",
            "Each row is summed before multiplying, where the products should be summed.",
            {PRODUCT: "return np.outer(A.sum(axis=1), B.sum(axis=1))"},
        ),
    ],
)

spec.convention(
    "plus-one",
    "1 is added to the inner product, to stand in for an intercept.",
    accepted=False,
    edits={"A, B = _as_pair(X, Y)\n    return": "A, B = _as_pair(X, Y)\n    return 1 +"},
)
