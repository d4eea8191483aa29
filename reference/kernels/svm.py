"""The support vector machine: the widest margin between two classes, in a kernel's features.

With labels y = ±1 and f(x) = ⟨w, Φ(x)⟩ + b, it minimises

    ½ ||w||² + C Σ max(0, 1 - yᵢ f(xᵢ)).

The margin reaches 1 / ||w|| to each side. C = ∞ is the hard margin, which no point may enter.
For more classes, see reference.multiclass.
"""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from reference.arrays import Array, as_labels, as_matrix, as_queries, require
from reference.kernels.dual import maximise
from reference.kernels.functions import Kernel


def hinge(margins: Array) -> Array:
    """Return how far each margin y f(x) falls short of 1.

    >>> hinge(np.array([2.0, 0.75, -1.0])).tolist()
    [0.0, 0.25, 2.0]
    """
    return np.maximum(0.0, 1 - margins)


def solve_dual(K: Array, y: Array, C: float) -> tuple[Array, float]:
    """Return βᵢ = αᵢyᵢ and b, such that w = Σ βᵢ Φ(xᵢ). The αᵢ maximise

        Σ αᵢ - ½ Σᵢ Σⱼ αᵢ αⱼ yᵢ yⱼ Kᵢⱼ    with    Σ αᵢyᵢ = 0,  0 ≤ αᵢ ≤ C.

    Points beyond the margin have αᵢ = 0 and points inside it αᵢ = C. If none lies in between,
    a whole interval of b is optimal, and its middle is returned.
    """
    low, high = np.where(y > 0, 0.0, -C), np.where(y < 0, 0.0, C)
    beta, b = maximise(K, y, low, high)
    return beta, b


class SVM:
    """Predicts the larger label where f(x) > 0, and the smaller one elsewhere.

    Between x = 0 and x = 2 the hard margin gives f(x) = x - 1, and x = 5 plays no part:

    >>> model = SVM(C=np.inf).fit([[0], [2], [5]], [0, 1, 1])
    >>> model.support_.tolist(), model.decision_function([[4]]).round(9).tolist()
    ([0, 1], [3.0])
    """

    def __init__(
        self,
        C: float = 1.0,
        kernel: str = "linear",
        gamma: float = 1.0,
        degree: int = 2,
        coef0: float = 0.0,
    ) -> None:
        self.C = C
        self.kernel = Kernel(kernel, gamma, degree, coef0)

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        X = as_matrix(X)
        self.classes_, index = np.unique(as_labels(y, length=len(X)), return_inverse=True)
        require(len(self.classes_) == 2, "y must hold exactly two classes")
        require(self.C > 0, "C must be positive")
        signs = 2.0 * index - 1
        self.origin_ = self.kernel.origin(X)
        beta, self.b_ = solve_dual(self.gram(X, X), signs, self.C)
        # Only these rows are kept: the others have no say in f.
        self.support_ = np.flatnonzero(beta)
        self.support_vectors_, self.dual_coef_ = X[self.support_], beta[self.support_]
        self.intercept_ = self.b_ - float(beta @ (X - self.origin_) @ self.origin_)
        self.n_features_in_ = X.shape[1]
        return self

    def gram(self, A: Array, B: Array) -> Array:
        """Return the kernel between the rows of A and those of B."""
        return self.kernel(A - self.origin_, B - self.origin_)

    def decision_function(self, X: ArrayLike) -> Array:
        """Return f(x) = Σ αᵢ yᵢ k(xᵢ, x) + b, summed over the support vectors."""
        similarities = self.gram(as_queries(self, X), self.support_vectors_)
        return similarities @ self.dual_coef_ + self.b_

    def predict(self, X: ArrayLike) -> Array:
        is_positive = self.decision_function(X) > 0
        return self.classes_[is_positive.astype(int)]
