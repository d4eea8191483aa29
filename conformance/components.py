"""Two-class estimators for the methods that take one as a parameter.

They are built in the candidate's process, so they need only NumPy. A candidate may copy one in
any usual way: scikit-learn's clone, copy.deepcopy, its class with get_params(), or by calling it.
"""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]


class LeastSquaresProbabilities:
    """Ridge regression on targets ±1, where +1 is the larger label. It gives no raw scores.

    Swapping the two labels only flips the score, so every coding of the classes gives one model.
    """

    def __init__(self, alpha: float = 1.0) -> None:
        self.alpha = alpha

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        X = np.asarray(X, dtype=float)
        self.classes_, index = np.unique(np.ravel(y), return_inverse=True)
        if len(self.classes_) != 2:
            raise ValueError(f"the base estimator needs two classes, not {len(self.classes_)}")
        signs = 2.0 * index - 1
        self._centre, self._level = X.mean(axis=0), signs.mean()
        Xc = X - self._centre
        self._w = np.linalg.solve(Xc.T @ Xc + self.alpha * np.eye(X.shape[1]), Xc.T @ signs)
        return self

    def predict(self, X: ArrayLike) -> Array:
        return self.classes_[(self._score(X) > 0).astype(int)]

    def predict_proba(self, X: ArrayLike) -> Array:
        """Return σ(-score) and σ(score)."""
        lean = np.tanh(self._score(X) / 2)
        return np.stack([1 - lean, 1 + lean], axis=-1) / 2

    def get_params(self, deep: bool = True) -> dict[str, float]:
        return {"alpha": self.alpha}

    def set_params(self, **params: float) -> Self:
        vars(self).update(params)
        return self

    def __call__(self, **params: float) -> Self:
        return type(self)(**self.get_params() | params)

    def __sklearn_tags__(self) -> Any:
        # Only scikit-learn asks for these, so it is loaded already.
        from sklearn.utils import ClassifierTags, Tags, TargetTags

        return Tags("classifier", TargetTags(required=True), classifier_tags=ClassifierTags())

    def _score(self, X: ArrayLike) -> Array:
        return (np.asarray(X, dtype=float) - self._centre) @ self._w + self._level


class LeastSquares(LeastSquaresProbabilities):
    """The same model, with its scores."""

    def decision_function(self, X: ArrayLike) -> Array:
        return self._score(X)
