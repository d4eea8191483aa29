"""Correct implementations that do not look like the contract. Each docstring names its method."""

import math

import numpy as np

from reference.clustering.dbscan import DBSCAN
from reference.clustering.gaussian_mixture import GaussianMixture
from reference.discriminants.fisher_discriminant import FisherDiscriminant
from reference.kernels.svm import SVM
from reference.projection.tsne import TSNE
from reference.trees.decision_tree import DecisionTreeClassifier, DecisionTreeRegressor
from reference.trees.random_forest import RandomForestClassifier


def _sigmoid(z):
    return 1 / (1 + np.exp(-z))


def _ones(X):
    return np.c_[np.ones(len(X)), X]


def _ridge(X, y, penalty):
    Xc = X - X.mean(axis=0)
    w = np.linalg.solve(Xc.T @ Xc + penalty * np.eye(X.shape[1]), Xc.T @ (y - y.mean()))
    return w, y.mean() - X.mean(axis=0) @ w


def _newton(A, y, penalty=0.0):
    """The first column of A is taken to be the constant, and is not penalised."""
    P = penalty * np.diag(np.arange(A.shape[1]) > 0)
    theta = np.zeros(A.shape[1])
    for _ in range(25):
        p = _sigmoid(A @ theta)
        curvature = A.T * (p * (1 - p)) @ A + P + 1e-12 * np.eye(len(P))
        theta -= np.linalg.solve(curvature, A.T @ (p - y) + P @ theta)
    return theta


def _lloyd(X, centres):
    centres = np.array(centres, dtype=float)
    for _ in range(200):
        labels = np.linalg.norm(X[:, None] - centres, axis=2).argmin(axis=1)
        moved = [X[labels == j].mean(axis=0) if j in labels else c for j, c in enumerate(centres)]
        if np.array_equal(moved, centres):
            break
        centres = np.array(moved)
    return centres, labels


def _start(X, k):
    return X[np.random.choice(len(X), k, replace=False)]


def _votes(X, y, queries, k):
    nearest = np.linalg.norm(queries[:, None] - X, axis=2).argsort(axis=1)[:, :k]
    return (y[nearest][:, :, None] == np.unique(y)).mean(axis=1)


def _axes(X):
    return np.linalg.svd(X - X.mean(axis=0))[2]


class Renamed:
    """ridge"""

    def __init__(self, lam, verbose):
        self.lam = lam

    def fit(self, X, y):
        self.w, self.b = _ridge(X, y, self.lam)

    def predict(self, X):
        return list(X @ self.w + self.b)


class Keywords(Renamed):
    """ridge"""

    def __init__(self, **options):
        self.lam = options.get("reg_strength", 1.0)


class OddlyNamed(Renamed):
    """ridge"""

    def __init__(self, stiffness=1.0):
        self.lam = stiffness


class ColumnTargets(Renamed):
    """ridge"""

    def fit(self, X, y):
        super().fit(X, y[:, 0])


class Frames(Renamed):
    """ridge"""

    def fit(self, X, y):
        super().fit(X.to_numpy(), y.to_numpy())

    def predict(self, X):
        return super().predict(X.to_numpy())


class DataInConstructor:
    """ridge"""

    def __init__(self, y, X, lam):
        self.y, self.X, self.lam = y, X, lam

    def fit(self):
        result = Renamed(self.lam, False)
        result.fit(self.X, self.y)
        return result


def factory(alpha):
    """ridge"""
    return Renamed(alpha, False)


def weights_and_bias(X, y, lam):
    """ridge"""
    return _ridge(X, y, lam)


def bias_last(y, tx, lambda_):
    """ridge"""
    return np.r_[_ridge(tx, y, lambda_)]


def weights_only(X, y, lam):
    """ridge"""
    return np.linalg.solve(X.T @ X + lam * np.eye(X.shape[1]), X.T @ y), 0


def closure(X, y, alpha):
    """ridge"""
    w, b = _ridge(X, y, alpha)
    return lambda rows: rows @ w + b


class GivesProbabilities:
    """logistic_regression"""

    def __init__(self, l2=0.0):
        self.l2 = l2

    def train(self, X, y):
        self.theta = _newton(_ones(X), y, self.l2)

    def predict(self, X):
        return _sigmoid(_ones(X) @ self.theta)


class CallerAddsOnes:
    """logistic_regression

    X must already have a column of ones.
    """

    def fit(self, X, y):
        self.theta = _newton(X, y)

    def predict_proba(self, X):
        return _sigmoid(X @ self.theta)

    def predict(self, X):
        return self.predict_proba(X) > 0.5


class AlphaIsTheStep:
    """logistic_regression"""

    def __init__(self, alpha=1e-4):
        self.alpha = alpha

    def fit(self, X, y, epochs=20):
        A = _ones(X)
        self.theta = np.zeros(A.shape[1])
        for _ in range(epochs):
            self.theta -= self.alpha * A.T @ (_sigmoid(A @ self.theta) - y) / len(y)

    def predict_prob(self, X):
        return _sigmoid(_ones(X) @ self.theta)

    def predict(self, X):
        return (self.predict_prob(X) > 0.5).astype(int)


class CostUnderAPenaltysName(GivesProbabilities):
    """logistic_regression"""

    def __init__(self, regularization=1.0):
        self.l2 = 1 / regularization


class FeaturesInRows:
    """logistic_regression"""

    def fit(self, X, Y):
        self.theta = _newton(_ones(X.T), Y.reshape(X.shape[1]))

    def predict(self, X):
        return _sigmoid(self.theta[1:] @ X + self.theta[0])[None]


def logistic_weights(X, y):
    """logistic_regression"""
    theta = _newton(_ones(X), y)
    return theta[1:, None], theta[0]


class Signs:
    """perceptron"""

    def __init__(self, n_epochs=1000):
        self.n_epochs = n_epochs

    def fit(self, X, y):
        A, self.w = _ones(X), np.zeros(X.shape[1] + 1)
        for _ in range(self.n_epochs):
            wrong = np.flatnonzero(y * (A @ self.w) <= 0)
            if not len(wrong):
                break
            for i in wrong:
                self.w += y[i] * A[i] * (y[i] * (A[i] @ self.w) <= 0)

    def predict(self, X):
        return np.where(_ones(X) @ self.w > 0, 1, -1)


class RealSignsInAColumn(Signs):
    """perceptron"""

    def fit(self, X, y):
        assert y.dtype == float
        super().fit(X, y[:, 0])


class SignsInBitsOut(Signs):
    """perceptron"""

    def predict(self, X):
        return super().predict(X) > 0


class OneHot:
    """knn_classifier"""

    def __init__(self, k):
        self.k = k

    def fit(self, X, Y):
        self.X, self.y = X, Y.argmax(axis=1)

    def predict(self, X):
        return _votes(self.X, self.y, X, self.k)


class WithConfidences:
    """knn_classifier"""

    def fit(self, X, y):
        self.X, self.y = X, y

    def predict(self, X, k=1):
        votes = _votes(self.X, self.y, X, k)
        return np.unique(self.y)[votes.argmax(axis=1)], votes.max(axis=1)


class BothTasks:
    """knn_classifier"""

    def __init__(self, k=3, task="regression"):
        self.k, self.task = k, task

    def fit(self, X, y):
        self.X, self.y = X, y

    def predict(self, x):
        near = self.y[np.linalg.norm(self.X - x, axis=1).argsort()[: self.k]]
        return np.bincount(near).argmax() if self.task == "classification" else near.mean()


def all_at_once(X_test, X_train, y_train, k):
    """knn_classifier"""
    return np.unique(y_train)[_votes(X_train, y_train, X_test, k).argmax(axis=1)]


class PredictClusters:
    """kmeans"""

    def __init__(self, K=2):
        self.K = K

    def predict(self, X):
        self.centroids, labels = _lloyd(X, _start(X, self.K))
        return labels.astype(float)


class FitOnlyStores(PredictClusters):
    """kmeans"""

    def fit(self, X):
        self.X = X


class KeepsGroups:
    """kmeans"""

    def __init__(self, groups_wanted):
        self.k = groups_wanted

    def fit(self, X):
        self.centers = _start(X, self.k)  # the start, and not the result
        labels = _lloyd(X, self.centers)[1]
        self.clusters = [list(np.flatnonzero(labels == j)) for j in range(self.k)]


def centres_and_labels(X, k):
    """kmeans"""
    return _lloyd(X, _start(X, k))


def labels_and_centres(k, data):
    """kmeans"""
    return _lloyd(data, _start(data, k))[::-1]


def from_starts(X, initial_centroids):
    """kmeans"""
    return _lloyd(X, initial_centroids)[0]


class TransformOnly:
    """pca"""

    def transform(self, X, n_components):
        return (X - X.mean(axis=0)) @ _axes(X)[:n_components].T


class ScoresInRows:
    """pca"""

    def __init__(self, k):
        self.k = k

    def fit(self, X):
        self.mean, self.V = X.mean(axis=0), _axes(X)[: self.k]

    def transform(self, X):
        return self.V @ (X - self.mean).T


def every_axis(X):
    """pca"""
    return _axes(X).T, np.linalg.svd(X - X.mean(axis=0))[1]


def of_one_number(z):
    """sigmoid"""
    return 1 / (1 + math.exp(-z))


class CalledSigmoid:
    """sigmoid"""

    def __call__(self, x):
        return _sigmoid(x)


def of_one_pair(a, b, sigma):
    """rbf_kernel"""
    return np.exp(-np.sum((a - b) ** 2) / (2 * sigma**2))


def makes_a_kernel(gamma):
    """rbf_kernel"""
    return lambda a, b: np.exp(-gamma * np.sum((a - b) ** 2))


def deviation_first(mu, sigma, x):
    """gaussian_pdf"""
    return np.exp(-(((x - mu) / sigma) ** 2) / 2) / (sigma * math.sqrt(2 * math.pi))


def sigma_is_the_variance(x, mu, sigma):
    """gaussian_pdf"""
    return deviation_first(mu, sigma**0.5, x)


def predictions_first(y_hat, y):
    """log_loss"""
    return -np.mean(y * np.log(y_hat) + (1 - y) * np.log(1 - y_hat))


def of_class_one(actual, predicted):
    """recall"""
    return np.sum((actual == 1) & (predicted == 1)) / np.sum(actual == 1)


def of_a_list(labels):
    """entropy"""
    return of_shares(np.array([labels.count(one) for one in set(labels)]) / len(labels))


def of_shares(probs):
    """entropy"""
    return -np.sum(probs * np.log2(probs))


def two_children(left, right, parent):
    """information_gain"""
    after = sum(len(one) * of_a_list(list(one)) for one in (left, right)) / len(parent)
    return of_a_list(list(parent)) - after


class KeepsPoints:
    """kmeans"""

    def fit(self, data, k, epsilon, distance):
        assert epsilon > 0 and distance([0, 0], [3, 4]) == 5
        labels = centres_and_labels(data, k)[1]
        self.classifications = {j: list(data[labels == j]) for j in range(k)}


class HandsBackWeights:
    """ridge"""

    def train(self, X, y, lam):
        return _ridge(X, y, lam)

    def predict(self, x, slopes, offset):
        return float(x @ slopes + offset)


class EndlessTree:
    """decision_tree_regressor"""

    def __init__(self, min_size=5):
        self.min_size = min_size

    def fit(self, X, y):
        self.tree = DecisionTreeRegressor(min_samples_leaf=self.min_size).fit(X, y)

    def predict(self, X):
        return self.tree.predict(X)


class RowsByClass(WithConfidences):
    """knn_classifier"""

    def fit(self, data):
        self.X = np.concatenate(list(data.values()))
        self.y = np.repeat(list(data), [len(rows) for rows in data.values()])


class NeedsItsSettings(AlphaIsTheStep):
    """logistic_regression"""

    def __init__(self, lr=None):
        self.alpha = lr

    def predict(self, X, threshold):
        return self.predict_prob(X) >= threshold


class CountGoesToFit(ScoresInRows):
    """pca"""

    def __init__(self):
        pass

    def fit(self, X, n_components):
        self.k = n_components
        super().fit(X)

    def transform(self, X):
        return super().transform(X).T.astype(complex)


def of_columns(features, dimensions):
    """pca"""
    return TransformOnly().transform(features.T, dimensions).T


class OnlyFitTransform:
    """pca"""

    def __init__(self, ncomp):
        self.k = ncomp

    def fit(self, X, y=None):
        self.X = X

    def fit_transform(self, X, y=None):
        return TransformOnly().transform(X, self.k)


def count_and_starts(data, k, initial_centroids):
    """kmeans"""
    assert len(initial_centroids) == k
    return _lloyd(data, initial_centroids)


class PredictIgnoresItsRows(FitOnlyStores):
    """kmeans"""

    def predict(self, X=None):
        return super().predict(self.X)


class BuildsAnother:
    """decision_tree_classifier"""

    def __init__(self, rand, get_candidate_columns, min_samples=2):
        self.columns = lambda X: list(get_candidate_columns(X, rand))

    def build(self, X, y):
        return DecisionTreeClassifier(criterion="gini").fit(X[:, self.columns(X)], y)


class TakesAGenerator:
    """random_forest_classifier"""

    def __init__(self, rand=None, n=50):
        self.rand, self.n = rand, n

    def build(self, X, y):
        return RandomForestClassifier(self.n, random_state=self.rand.getrandbits(30)).fit(X, y)


class TakesNumpysGenerator(PredictClusters):
    """kmeans"""

    def __init__(self, k, rng=None):
        self.k, self.rng = k, rng

    def predict(self, X):
        return _lloyd(X, self.rng.permutation(X)[: self.k] + 0 * self.rng.integers(2))[1]


class CountsOnes:
    """decision_tree_classifier"""

    def __init__(self, max_depth):
        self.tree = DecisionTreeClassifier(max_depth)

    def fit(self, X, y):
        self.only = y[0] if np.ptp(y) == 0 else None
        self.tree.fit(X, (y == 1).astype(int))

    def predict(self, X):
        return self.tree.predict(X) if self.only is None else np.full(len(X), self.only)


class ReturnsAStatus(GivesProbabilities):
    """logistic_regression"""

    def __init__(self, gamma=0.0):
        self.l2 = gamma

    def fit(self, X, y, max_iter=50, thresh=1e-4):
        self.train(X, y)
        return 0

    def predict_class_probs(self, X):
        return super().predict(X)

    def predict(self, X):
        return (self.predict_class_probs(X) > 0.5)[:, None]


class PenaltyCalledC(GivesProbabilities):
    """logistic_regression"""

    def __init__(self, C=0.01):
        self.l2 = C


class AsksForTheTrainingRows:
    """knn_classifier"""

    def __init__(self, k=5):
        self.k = k

    def predict(self, X_test, X_train, y_train):
        return all_at_once(X_test, X_train, y_train, self.k).astype(float)


class NamesItsClasses:
    """knn_classifier"""

    def __init__(self, train_data, train_target, class_labels):
        self.X, self.y, self.names = train_data, train_target, class_labels

    def classify(self, point, k=5):
        return self.names[all_at_once(point[None], self.X, self.y, k)[0]]


def numbered_from_one(D, eps, MinPts):
    """dbscan"""
    return [one + (one >= 0) for one in DBSCAN(eps, MinPts).fit(D).labels_]


class NoiseIsTheLastCluster:
    """dbscan"""

    def __init__(self, eps=1, min_samples=5):
        self.model = DBSCAN(eps, min_samples)

    def predict(self, X):
        labels = self.model.fit(X).labels_
        return np.where(labels < 0, labels.max() + 1, labels)


class PredictsDensities:
    """gaussian_mixture"""

    def __init__(self, C=3, seed=None):
        self.C, self.seed = C, seed

    def fit(self, X):
        self._fitted = GaussianMixture(self.C, random_state=self.seed).fit(X)
        self.pi, self.mu = self._fitted.weights_, self._fitted.means_
        self.sigma = self._fitted.covariances_
        return 0

    def predict(self, X, soft_labels=True):
        logs = np.log(self._fitted.predict_proba(X) + 1e-300) - 3
        return logs if soft_labels else logs.argmax(axis=1)


class FitGivesTheEmbedding:
    """tsne"""

    def __init__(self, n_components=2, perplexity=30.0):
        self._model = TSNE(n_components, perplexity)

    def fit(self, X):
        return self._model.fit_transform(X)


def of_an_unnamed_distribution(values):
    """entropy"""
    return -sum(p * math.log2(p) for p in values if p > 0)


def of_one_share(p):
    """gini"""
    return 2 * p * (1 - p)


def of_cells(tp, fp, fn, tn):
    """precision"""
    return tp / (tp + fp)


def of_all_cells(tp, fp, fn, tn):
    """accuracy"""
    return (tp + tn) / (tp + fp + fn + tn)


class DualWithAVagueCost:
    """svm"""

    def __init__(self, regularization=1.0):
        self._model = SVM(C=regularization, kernel="linear")

    def fit(self, X, y):
        self.optimum = np.abs(self._model.fit(X, y).dual_coef_)

    def predict(self, X):
        return self._model.predict(X)


class GivesUpOnSmallSteps(DualWithAVagueCost):
    """svm"""

    def __init__(self, C, tol=1e-3, eps=0.01):
        super().__init__(C)
        self.eps = eps

    def predict(self, X):
        return self._model.decision_function(X) > 50 * self.eps


def of_the_last_column(data):
    """entropy"""
    return of_a_list(list(data[:, -1]))


class OneRowWithItsNeighbours:
    """knn_classifier"""

    def __init__(self, n_neighbors):
        self.k = n_neighbors

    def fit(self, X, y):
        self.X, self.y = X, y

    def predict(self, X):
        nearest = np.linalg.norm(self.X - X, axis=1).argsort()[: self.k]
        return np.bincount(self.y[nearest]).argmax(), self.X[nearest]


class ModelPerClass:
    """logistic_regression"""

    def fit(self, X, y):
        self.thetas = np.transpose([_newton(_ones(X), y[:, j]) for j in range(y.shape[1])])

    def predict(self, X):
        return _sigmoid(_ones(X) @ self.thetas)


class TuplePerComponent:
    """gaussian_mixture"""

    def __init__(self, k):
        self.k = k

    def fit(self, X):
        fitted = GaussianMixture(self.k).fit(X)
        self.pi_k = fitted.weights_
        self.params = list(zip(fitted.means_, fitted.covariances_, strict=True))


class CountsOutputsAsD:
    """pca"""

    def fit(self, X, d):
        self.mean, self.V = X.mean(axis=0), _axes(X)[:d]

    def predict(self, x):
        return self.V @ (x - self.mean)


class CountsInputsAsD:
    """pca"""

    def __init__(self, d):
        self.V = np.zeros((d, d))

    def fit(self, X):
        self.mean, self.V[:] = X.mean(axis=0), np.linalg.eigh(np.cov(X.T))[1][:, ::-1]

    def transform(self, X):
        return (X - self.mean) @ self.V


class OneHotDiscriminant(FisherDiscriminant):
    """fisher_discriminant"""

    def fit(self, X, y):
        return super().fit(X, y.argmax(axis=1))


class FramesUnderTheContractsNames:
    """dbscan"""

    def __init__(self, eps, min_samples):
        self.inner = DBSCAN(eps, min_samples)

    def fit(self, X):
        self.labels_ = self.inner.fit(X.iloc[:, :].to_numpy()).labels_
