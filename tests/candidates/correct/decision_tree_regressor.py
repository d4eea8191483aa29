"""A regression tree that is stored as boxes, with thresholds on the upper value."""

import numpy as np

__all__ = ["Boxes"]


class Boxes:
    """Maximises the squared sums between the children, and answers in single precision."""

    def __init__(self, max_depth=8):
        self.max_depth = max_depth

    def fit(self, X, y):
        everywhere = np.full(X.shape[1], np.inf)
        self.boxes = [(-everywhere, everywhere)]
        for _ in range(self.max_depth or len(y)):
            self.boxes = [part for box in self.boxes for part in self.halves(box, X, y)]
        self.means = [y[self.inside(box, X)].mean() for box in self.boxes]

    def inside(self, box, X):
        return ((box[0] <= X) & (box[1] > X)).all(axis=1)

    def halves(self, box, X, y):
        X, y = X[self.inside(box, X)], y[self.inside(box, X)]
        splits = [
            (sum(y[side].sum() ** 2 / side.sum() for side in (x < cut, x >= cut)), j, cut)
            for j, x in enumerate(X.T)
            for cut in np.unique(x)[1:]
        ]
        if not splits or np.ptp(y) == 0:
            return [box]
        _, j, cut = max(splits)
        is_cut = np.arange(X.shape[1]) == j
        return [(box[0], np.where(is_cut, cut, box[1])), (np.where(is_cut, cut, box[0]), box[1])]

    def predict(self, X):
        return np.select([self.inside(box, X) for box in self.boxes], self.means).astype("f4")
