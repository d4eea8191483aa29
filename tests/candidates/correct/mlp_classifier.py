from itertools import pairwise

import numpy as np

__all__ = ["SigmoidUnits", "TwoSoftmaxOutputs"]


def sigmoid(z):
    return 1 / (1 + np.exp(-z))


class SigmoidUnits:
    """The classical network: sigmoids throughout, summed squared error, and two classes."""

    def __init__(self, learning_rate_init=0.5, max_iter=5000):
        self.rate, self.steps = learning_rate_init, max_iter

    def fit(self, X, y):
        self.classes = np.unique(y)
        if len(self.classes) > 2:
            raise ValueError("two classes only")
        self.coefs_ = W, V = np.random.randn(X.shape[1], 4), np.random.randn(4, 1)
        self.intercepts_ = b, c = np.random.randn(1, 4), np.random.randn(1, 1)
        for _ in range(self.steps):
            h = sigmoid(X @ W + b)
            p = sigmoid(h @ V + c)
            outer = ((y == self.classes[1])[:, None] - p) * p * (1 - p)
            inner = outer @ V.T * h * (1 - h)
            W += self.rate * X.T @ inner
            V += self.rate * h.T @ outer
            b += self.rate * inner.sum(axis=0)
            c += self.rate * outer.sum(axis=0)

    def predict(self, X):
        (W, V), (b, c) = self.coefs_, self.intercepts_
        return self.classes[(sigmoid(X @ W + b) @ V + c > 0).astype(int).ravel()]


class TwoSoftmaxOutputs:
    """Tiny initial weights, a softmax even for two classes, and an update after every row."""

    def __init__(self, hidden_layer_sizes=(8,), learning_rate_init=0.1, max_iter=50, alpha=0.0):
        self.sizes, self.rate = list(hidden_layer_sizes), learning_rate_init
        self.epochs, self.alpha = max_iter, alpha

    def outputs(self, X):
        found = [X]
        for W, b in zip(self.coefs_, self.intercepts_, strict=True):
            z = found[-1] @ W + b
            found.append(np.maximum(z, 0))
        odds = np.exp(z - z.max(axis=1)[:, None])
        return [*found[:-1], odds / odds.sum(axis=1)[:, None]]

    def fit(self, X, y):
        self.classes = np.unique(y)
        sizes, rng = [X.shape[1], *self.sizes, len(self.classes)], np.random.RandomState(0)
        self.coefs_ = [0.05 * rng.randn(*shape) for shape in pairwise(sizes)]
        self.intercepts_ = [np.zeros(size) for size in sizes[1:]]
        for row in list(range(len(X))) * self.epochs:
            *inputs, p = self.outputs(X[[row]])
            error = p - (self.classes == y[row])
            for layer in reversed(range(len(inputs))):
                W, h = self.coefs_[layer], inputs[layer]
                self.coefs_[layer] = W - self.rate * (h.T @ error + self.alpha * W)
                self.intercepts_[layer] -= self.rate * error[0]
                error = error @ W.T * (h > 0)

    def predict_proba(self, X):
        return self.outputs(X)[-1]

    def predict(self, X):
        return self.classes[self.predict_proba(X).argmax(axis=1)]
