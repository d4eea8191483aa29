import numpy as np

__all__ = ["KernelFeatures", "MomentumDescent"]


def gram(A, B, kernel, gamma, degree=3, coef0=1.0):
    if kernel == "rbf":
        return np.exp(-gamma * ((A[:, None] - B) ** 2).sum(axis=2))
    return A @ B.T if kernel == "linear" else (gamma * A @ B.T + coef0) ** degree


class Classifier:
    def predict_proba(self, X):
        p = 1 / (1 + np.exp(-self.score(X)))
        return np.c_[1 - p, p]

    def predict(self, X):
        return self.classes[self.predict_proba(X).argmax(axis=1)]


class MomentumDescent(Classifier):
    """Descent in the kernel's own geometry on the mean loss, with no intercept."""

    def __init__(self, C=1.0, kernel="rbf", gamma=1.0, degree=3, coef0=1.0, max_iter=300):
        self.C, self.settings, self.max_iter = C, (kernel, gamma, degree, coef0), max_iter

    def fit(self, X, y):
        self.X, self.classes = X, np.unique(y)
        K, t = gram(X, X, *self.settings), y == self.classes[1]
        rate = 1 / (1 / self.C + np.linalg.norm(K, 2) / (4 * len(X)))
        self.a, velocity = np.zeros(len(X)), 0.0
        for _ in range(self.max_iter):
            p = 1 / (1 + np.exp(-K @ self.a))
            velocity = 0.8 * velocity - rate * ((p - t) / len(X) + self.a / self.C)
            self.a += velocity

    def score(self, X):
        return gram(X, self.X, *self.settings) @ self.a


class KernelFeatures(Classifier):
    """IRLS on the kernel values as features, with a penalised constant and no polynomial kernel."""

    def __init__(self, C=1.0, kernel="rbf", gamma=1.0):
        if kernel not in ("linear", "rbf"):
            raise ValueError("unknown kernel")
        self.C, self.settings = C, (kernel, gamma)

    def features(self, X):
        return np.c_[gram(X, self.X, *self.settings), np.ones(len(X))]

    def fit(self, X, y):
        self.X, self.classes = X, np.unique(y)
        F, t = self.features(X), y == self.classes[1]
        self.a = np.zeros(F.shape[1])
        for _ in range(40):
            p = 1 / (1 + np.exp(-F @ self.a))
            hessian = F.T * (p * (1 - p)) @ F + np.eye(len(self.a)) / self.C
            self.a -= 0.5 * np.linalg.solve(hessian, F.T @ (p - t) + self.a / self.C)

    def score(self, X):
        return self.features(X) @ self.a
