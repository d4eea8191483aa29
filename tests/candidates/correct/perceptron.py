"""Correct perceptrons that work otherwise than the reference."""

import numpy as np

__all__ = ["Shuffled"]


class Shuffled:
    """A row of weights per class, a random start and order, and 100 passes at most."""

    def fit(self, X, y):
        self.classes, y = np.unique(y, return_inverse=True)
        A = np.c_[X, np.ones(len(X))]
        self.W = np.random.normal(0, 0.01, (len(self.classes), A.shape[1]))
        for _ in range(100):
            if ((A @ self.W.T).argmax(1) == y).all():
                break
            for i in np.random.permutation(len(A)):
                guess = (self.W @ A[i]).argmax()
                self.W[y[i]] += 0.1 * A[i]
                self.W[guess] -= 0.1 * A[i]

    def predict(self, X):
        return self.classes[(np.c_[X, np.ones(len(X))] @ self.W.T).argmax(1)]
