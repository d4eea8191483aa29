import random
from collections import Counter

import numpy as np

__all__ = ["RandomTies"]


class RandomTies:
    """Each pair keeps its own labels, the base estimator is a factory, and ties are drawn."""

    def __init__(self, estimator):
        self.factory = estimator

    def fit(self, X, y):
        pairs = [np.isin(y, (a, b)) for a in set(y) for b in set(y) if a > b]
        self.models = [self.factory().fit(X[rows], y[rows]) for rows in pairs]

    def predict(self, X):
        ballots = zip(*(model.predict(X) for model in self.models), strict=True)
        counts = [Counter(ballot) for ballot in ballots]
        return [max(count, key=lambda k: (count[k], random.random())) for count in counts]
