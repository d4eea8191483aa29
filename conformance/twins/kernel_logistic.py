"""Kernel logistic regression from scikit-learn's parts."""

from typing import Any

from sklearn.decomposition import KernelPCA
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline


class KernelLogisticRegression:
    """Logistic regression on the kernel's principal components, all of them.

    They are coordinates for the span of the training points' features, in which w lies.
    """

    def __init__(
        self,
        C: float = 1.0,
        kernel: str = "linear",
        gamma: float = 1.0,
        degree: int = 2,
        coef0: float = 0.0,
    ) -> None:
        self.pipeline = make_pipeline(
            KernelPCA(kernel=kernel, gamma=gamma, degree=degree, coef0=coef0),
            LogisticRegression(C=C, solver="newton-cholesky", tol=1e-10),
        )

    def fit(self, X: Any, y: Any) -> None:
        self.pipeline.fit(X, y)

    def predict(self, X: Any) -> Any:
        return self.pipeline.predict(X)

    def predict_proba(self, X: Any) -> Any:
        return self.pipeline.predict_proba(X)
