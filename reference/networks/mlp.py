"""The multilayer perceptron, trained by backpropagation.

Layer l turns h into g(h Wₗ + bₗ), where g is the activation. The last layer has no g, and its
scores s go through a link: none for regression, the softmax for classes. Training descends on

    L = mean of the rows' losses + alpha Σ ||Wₗ||² / 2n,

where a row's loss is ½ (s - y)² or the cross-entropy. For both, ∂loss/∂s = link(s) - target.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from reference.arrays import Array, as_labels, as_matrix, as_queries, as_vector, require

Map = Callable[[Array], Array]
# A pair (W, b) per layer.
Layers = Sequence[tuple[Array, Array]]

# Each activation, and its slope as a function of its output h.
ACTIVATIONS: dict[str, tuple[Map, Map]] = {
    "tanh": (np.tanh, lambda h: 1 - h**2),
    "logistic": (lambda z: (1 + np.tanh(z / 2)) / 2, lambda h: h * (1 - h)),
    "relu": (lambda z: np.maximum(z, 0.0), lambda h: h > 0),
}


def identity(scores: Array) -> Array:
    return scores


def softmax(scores: Array) -> Array:
    """Return a probability per score. A lone score is set against 0, which is the sigmoid."""
    width = scores.shape[1]
    scores = np.column_stack([0 * scores, scores]) if width == 1 else scores
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return (odds / odds.sum(axis=1, keepdims=True))[:, -width:]


def forward(layers: Layers, X: Array, activation: str) -> list[Array]:
    """Return X, each hidden layer's output, and the scores."""
    g, outputs = ACTIVATIONS[activation][0], [X]
    for W, b in layers[:-1]:
        outputs.append(g(outputs[-1] @ W + b))
    W, b = layers[-1]
    return [*outputs, outputs[-1] @ W + b]


def gradients(
    layers: Layers, X: Array, targets: Array, activation: str, link: Map, alpha: float = 0.0
) -> Layers:
    """Return (∂L/∂W, ∂L/∂b) per layer. The error δ = ∂loss/∂(hW + b) is passed backwards.

    With s = 3 relu(2x), x = 1 and y = 5, δ is 1 at the output and 3 at the hidden unit:

    >>> layers = [(np.array([[2.0]]), np.zeros(1)), (np.array([[3.0]]), np.zeros(1))]
    >>> found = gradients(layers, np.array([[1.0]]), np.array([[5.0]]), "relu", identity)
    >>> [(W.item(), b.item()) for W, b in found]
    [(3.0, 3.0), (2.0, 1.0)]
    """
    slope, n = ACTIVATIONS[activation][1], len(X)
    *inputs, scores = forward(layers, X, activation)
    predicted = link(scores)
    delta = predicted - targets
    found = []
    for (W, _), h in zip(layers[::-1], inputs[::-1], strict=True):
        found.append(((h.T @ delta + alpha * W) / n, delta.mean(axis=0)))
        delta = (delta @ W.T) * slope(h)
    return found[::-1]


@dataclass
class Network:
    """Makes max_iter passes over the rows, in batches that are drawn anew for each pass."""

    hidden_layer_sizes: Sequence[int] = (16,)
    activation: str = "tanh"
    alpha: float = 0.0
    learning_rate_init: float = 0.1
    max_iter: int = 500
    batch_size: int = 200
    momentum: float = 0.0
    solver: str = "sgd"
    random_state: int | None = None

    def train(self, X: Array, targets: Array, link: Map) -> None:
        require(self.activation in ACTIVATIONS, "activation must be tanh, logistic or relu")
        require(self.solver == "sgd", "solver must be sgd")
        sizes = [X.shape[1], *self.hidden_layer_sizes, targets.shape[1]]
        require(min(*sizes, self.max_iter, self.batch_size) > 0, "sizes must be positive")
        require(self.learning_rate_init > 0, "learning_rate_init must be positive")
        require(self.alpha >= 0 and 0 <= self.momentum < 1, "alpha or momentum is out of range")
        rng = np.random.default_rng(self.random_state)
        # Units that start alike would stay alike, so the weights start at random.
        self.coefs_ = [rng.normal(0, rows**-0.5, (rows, units)) for rows, units in pairwise(sizes)]
        self.intercepts_ = [np.zeros(units) for units in sizes[1:]]
        layers = list(zip(self.coefs_, self.intercepts_, strict=True))
        values = [value for layer in layers for value in layer]
        velocities = [np.zeros_like(value) for value in values]
        for _ in range(self.max_iter):
            order = rng.permutation(len(X))
            for start in range(0, len(X), self.batch_size):
                rows = order[start : start + self.batch_size]
                found = gradients(layers, X[rows], targets[rows], self.activation, link, self.alpha)
                for value, velocity, slope in zip(values, velocities, sum(found, ()), strict=True):
                    velocity[:] = self.momentum * velocity - self.learning_rate_init * slope
                    value += velocity
        require(all(np.isfinite(W).all() for W in self.coefs_), "diverged: lower the learning rate")
        self.n_features_in_ = X.shape[1]

    def scores(self, X: ArrayLike) -> Array:
        X = as_queries(self, X)
        return forward(list(zip(self.coefs_, self.intercepts_, strict=True)), X, self.activation)[
            -1
        ]


class MLPRegressor(Network):
    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        X = as_matrix(X)
        self.train(X, as_vector(y, length=len(X))[:, None], identity)
        return self

    def predict(self, X: ArrayLike) -> Array:
        return self.scores(X)[:, 0]


class MLPClassifier(Network):
    """Has an output per class, or one output for two classes. Ties go to the smallest label."""

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        X = as_matrix(X)
        self.classes_, index = np.unique(as_labels(y, length=len(X)), return_inverse=True)
        require(len(self.classes_) > 1, "y must hold at least two classes")
        one_hot = np.eye(len(self.classes_))[index]
        self.train(X, one_hot[:, 1:] if len(self.classes_) == 2 else one_hot, softmax)
        return self

    def predict_proba(self, X: ArrayLike) -> Array:
        p = softmax(self.scores(X))
        return np.column_stack([1 - p, p]) if p.shape[1] == 1 else p

    def predict(self, X: ArrayLike) -> Array:
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]
