import random

import numpy as np

__all__ = ["CoordinateAscent", "Pegasos", "SimplifiedSMO", "Subgradient"]


class SimplifiedSMO:
    """Pairs each violating row with a random partner, until several passes change nothing."""

    def __init__(self, C=1.0, kernel="rbf", gamma=0.5, degree=3, tol=1e-3, max_iter=20):
        self.C, self.kernel, self.gamma, self.degree = C, kernel, gamma, degree
        self.tol, self.quiet_passes = tol, max_iter

    def k(self, A, B):
        if self.kernel == "rbf":
            return np.exp(-self.gamma * ((A[:, None] - B) ** 2).sum(axis=2))
        return A @ B.T if self.kernel == "linear" else (1 + A @ B.T) ** self.degree

    def fit(self, X, y):
        self.X, self.classes = X, np.unique(y)
        self.y = y = np.where(y == self.classes[1], 1.0, -1.0)
        self.a, self.b, K, quiet = np.zeros(len(y)), 0.0, self.k(X, X), 0
        while quiet < self.quiet_passes:
            changes = [self.improve(K, i) for i in range(len(y))]
            quiet = 0 if any(changes) else quiet + 1

    def improve(self, K, i):
        a, y, C = self.a, self.y, self.C
        error_i = K[i] @ (a * y) + self.b - y[i]
        if not (y[i] * error_i < -self.tol and a[i] < C) and not (
            y[i] * error_i > self.tol and a[i] > 0
        ):
            return False
        j = (i + random.randrange(1, len(y))) % len(y)
        error_j = K[j] @ (a * y) + self.b - y[j]
        if y[i] == y[j]:
            low, high = max(0, a[i] + a[j] - C), min(C, a[i] + a[j])
        else:
            low, high = max(0, a[j] - a[i]), min(C, C + a[j] - a[i])
        curvature = K[i, i] + K[j, j] - 2 * K[i, j]
        if curvature <= 0:
            return False
        move_j = min(high, max(low, a[j] + y[j] * (error_i - error_j) / curvature)) - a[j]
        if abs(move_j) < 1e-5:
            return False
        a[j] += move_j
        a[i] -= y[i] * y[j] * move_j
        b_i = self.b - error_i + y[j] * move_j * (K[i, i] - K[i, j])
        b_j = self.b - error_j + y[j] * move_j * (K[i, j] - K[j, j])
        self.b = b_i if 0 < a[i] < C else b_j if 0 < a[j] < C else (b_i + b_j) / 2
        return True

    def decision_function(self, X):
        return self.k(X, self.X) @ (self.a * self.y) + self.b

    def predict(self, X):
        return self.classes[(self.decision_function(X) >= 0).astype(int)]


class Subgradient:
    """Linear and predict only. Fixed steps on ||w||² / C plus the mean hinge loss."""

    def __init__(self, C=1.0, learning_rate=0.01, max_iter=1000):
        self.C, self.learning_rate, self.max_iter = C, learning_rate, max_iter

    def fit(self, X, y):
        self.classes = np.unique(y)
        rows = np.where(y == self.classes[1], 1, -1)[:, None] * np.c_[X, np.ones(len(X))]
        decay = np.r_[np.full(X.shape[1], 2 / self.C), 0]
        self.w = np.zeros(rows.shape[1])
        for _ in range(self.max_iter):
            self.w -= self.learning_rate * (decay * self.w - (rows @ self.w < 1) @ rows / len(X))

    def predict(self, X):
        return np.where(X @ self.w[:-1] + self.w[-1] > 0, self.classes[1], self.classes[0])


class CoordinateAscent:
    """Gaussian kernel only and predict only, with 1 added to the kernel for an intercept."""

    def __init__(self, C=1.0, gamma=1.0):
        self.C, self.gamma = C, gamma

    def k(self, A):
        return 1 + np.exp(-self.gamma * np.linalg.norm(A[:, None] - self.X, axis=2) ** 2)

    def fit(self, X, y):
        self.X, self.classes = X, np.unique(y)
        y = np.where(y == self.classes[1], 1.0, -1.0)
        Q, a = self.k(X) * np.outer(y, y), np.zeros(len(y))
        for _ in range(5000):
            before = a.copy()
            for i, row in enumerate(Q):
                a[i] = min(self.C, max(0.0, a[i] + (1 - row @ a) / row[i]))
            if abs(a - before).max() < 1e-5:
                break
        self.weights = a * y

    def predict(self, X):
        return [self.classes[int(f > 0)] for f in self.k(X) @ self.weights]


class Pegasos:
    """One random row per step, at the rate 1 / λt, with the intercept as a feature."""

    def __init__(self, lambda_param=0.01, n_iter=1000):
        self.lam, self.n_iter = lambda_param, n_iter

    def fit(self, X, y):
        self.classes = np.unique(y)
        rows = np.where(y == self.classes[1], 1, -1)[:, None] * np.c_[X, np.ones(len(X))]
        self.w = np.zeros(rows.shape[1])
        for t, row in enumerate(rows[np.random.randint(len(X), size=self.n_iter)], start=1):
            self.w = (1 - 1 / t) * self.w + (row @ self.w < 1) * row / (self.lam * t)

    def decision_function(self, X):
        return X @ self.w[:-1] + self.w[-1]

    def predict(self, X):
        return self.classes[(self.decision_function(X) > 0).astype(int)]
