import numpy as np

__all__ = ["Adam", "PredictOnly", "RowByRow"]


class RowByRow:
    """One random row per update, with momentum, in single precision. A weight's row is its unit."""

    def __init__(self, hidden_layer_sizes=(8,), learning_rate_init=0.01, max_iter=100):
        self.sizes, self.rate, self.epochs = list(hidden_layer_sizes), learning_rate_init, max_iter

    def outputs(self, x):
        found = [x]
        for W, b in zip(self.coefs_, self.intercepts_, strict=True):
            z = W @ found[-1] + b
            found.append(z if W is self.coefs_[-1] else np.tanh(z))
        return found

    def fit(self, X, y):
        sizes = [X.shape[1], *self.sizes, 1]
        shapes = list(zip(sizes[1:], sizes, strict=False))
        self.coefs_ = [np.float32(np.random.uniform(-0.7, 0.7, shape)) for shape in shapes]
        self.intercepts_ = [np.float32(np.random.uniform(-0.2, 0.2, size)) for size in sizes[1:]]
        speeds = [0.0] * 2 * len(shapes)
        for row in np.random.randint(len(X), size=self.epochs * len(X)):
            found = self.outputs(X[row])
            errors = [found[-1] - y[row]]
            for W, h in zip(self.coefs_[:0:-1], found[-2:0:-1], strict=True):
                errors.insert(0, errors[0] @ W * (1 - h * h))
            slopes = [*map(np.outer, errors, found, strict=False), *errors]
            speeds = [0.3 * old + new for old, new in zip(speeds, slopes, strict=True)]
            for value, speed in zip(self.coefs_ + self.intercepts_, speeds, strict=True):
                value -= self.rate * speed

    def predict(self, X):
        return [self.outputs(x)[-1] for x in X]


class Adam:
    """One ReLU layer of a fixed size, trained by Adam on the mean squared error."""

    def __init__(self, learning_rate_init=0.01, max_iter=500, random_state=0):
        self.rate, self.steps, self.seed = learning_rate_init, max_iter, random_state

    def start(self, d):
        rng = np.random.default_rng(self.seed)
        self.coefs_ = [rng.normal(size=(d, 10)) * 0.5, rng.normal(size=(10, 1)) * 0.3]
        self.intercepts_ = [np.full(10, 0.1), np.zeros(1)]
        return self.coefs_ + self.intercepts_

    def fit(self, X, y):
        self.values = self.start(X.shape[1])
        (W, V, b, _), first, second = self.values, [0] * 4, [0] * 4
        for t in range(1, self.steps + 1):
            h = np.maximum(X @ W + b, 0)
            error = 2 * (self.predict(X) - y)[:, None] / len(X)
            back = error @ V.T * (h > 0)
            for i, g in enumerate([X.T @ back, h.T @ error, back.sum(0), error.sum(0)]):
                first[i], second[i] = 0.9 * first[i] + 0.1 * g, 0.999 * second[i] + 0.001 * g * g
                spread = np.sqrt(second[i] / (1 - 0.999**t)) + 1e-8
                self.values[i] -= self.rate * first[i] / (1 - 0.9**t) / spread

    def predict(self, X):
        W, V, b, c = self.values
        return (np.maximum(X @ W + b, 0) @ V + c).ravel()


class PredictOnly(Adam):
    def start(self, d):
        values = super().start(d)
        del self.coefs_, self.intercepts_
        return values
