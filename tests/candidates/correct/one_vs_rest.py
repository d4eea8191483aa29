import copy

import numpy as np

__all__ = ["ByProbability", "SignedTargets"]


class SignedTargets:
    """Targets ±1, a dictionary of models and the softmax of their scores."""

    def __init__(self, estimator):
        self.estimator = estimator

    def fit(self, X, y):
        self.models = {
            label: copy.deepcopy(self.estimator).fit(X, np.where(y == label, 1, -1))
            for label in sorted(set(y))
        }

    def predict_proba(self, X):
        odds = np.exp([model.decision_function(X) for model in self.models.values()])
        return (odds / odds.sum(axis=0)).T

    def predict(self, X):
        return [max(self.models, key=lambda k: self.models[k].decision_function([x])[0]) for x in X]


class ByProbability:
    """Each model is asked for the probability of the rest, and the least wins."""

    def __init__(self, estimator):
        self.make = lambda: type(estimator)(**estimator.get_params())

    def fit(self, X, y):
        self.labels = np.unique(y)[::-1]
        self.models = [self.make().fit(X, y != label) for label in self.labels]

    def predict(self, X):
        return self.labels[np.argmin([one.predict_proba(X)[:, 1] for one in self.models], axis=0)]
