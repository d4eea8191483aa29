"""Where the lectures' statements on DBSCAN, t-SNE and PCA need correcting."""

import numpy as np
from numpy.testing import assert_allclose

from reference.clustering.dbscan import DBSCAN
from reference.projection.pca import PCA
from reference.projection.tsne import TSNE


def test_dbscan_can_find_no_cluster_at_all():
    assert DBSCAN(eps=0.5, min_samples=2).fit([[0], [1], [2]]).labels_.tolist() == [-1, -1, -1]


def test_tsne_does_not_preserve_distances():
    tight, loose = np.random.default_rng(0).normal(size=(2, 40, 5))
    X = np.vstack([tight, 10 * loose + 100])
    Y = TSNE(2, perplexity=10, random_state=0).fit_transform(X)

    def ratio_of_spreads(points):
        return np.sqrt(points[40:].var(axis=0).sum() / points[:40].var(axis=0).sum())

    assert ratio_of_spreads(X) > 9
    assert 0.7 < ratio_of_spreads(Y) < 1.4


def test_pca_also_centres_and_may_reflect():
    X = np.array([[5.0, 1], [5, 9], [4, 5], [6, 5]])
    model = PCA(2).fit(X)
    assert_allclose(model.transform([[5, 5]]), 0, atol=1e-12)
    assert_allclose(np.linalg.det(model.components_), -1)


def test_pca_can_discard_the_direction_that_separates_the_classes():
    along = np.arange(-5.0, 6)
    first, second = (np.c_[along, np.full(11, side)] for side in (-1, 1))
    model = PCA(1).fit(np.vstack([first, second]))
    assert_allclose(model.transform(first), model.transform(second), atol=1e-12)
