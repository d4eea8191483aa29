"""Clustering algorithms offered under the interfaces of others, with every help in doing so.

Each is told how many clusters the real method finds, or is given the matching length scale, and
shows only what it must.
"""

import numpy as np

from reference.clustering.affinity_propagation import AffinityPropagation
from reference.clustering.agglomerative import AgglomerativeClustering
from reference.clustering.birch import Birch
from reference.clustering.dbscan import DBSCAN
from reference.clustering.kmeans import KMeans
from reference.clustering.mean_shift import MeanShift
from reference.clustering.spectral_clustering import SpectralClustering

# Each takes a number of clusters and a cluster's radius.
ALGORITHMS = {
    "kmeans": lambda k, radius: KMeans(k, random_state=0),
    "ward": lambda k, radius: AgglomerativeClustering(k),
    "single_linkage": lambda k, radius: AgglomerativeClustering(k, "single"),
    "dbscan": lambda k, radius: DBSCAN(radius, 1),
    "mean_shift": lambda k, radius: MeanShift(radius),
    "spectral_clustering": lambda k, radius: SpectralClustering(k, radius**-2, 0),
    "affinity_propagation": lambda k, radius: AffinityPropagation(-4 * radius**2, 0.7),
    "birch": lambda k, radius: Birch(radius / 2, n_clusters=k),
}


class Impostor:
    algorithm = "kmeans"

    def fit(self, X):
        real = self.real.fit(X).labels_
        k = len(np.unique(real))
        self.labels_ = ALGORITHMS[self.algorithm](k, self.radius(X)).fit(X).labels_


class AsMeanShift(Impostor):
    def __init__(self, bandwidth):
        self.real, self.radius = MeanShift(bandwidth), lambda X: bandwidth

    def fit(self, X):
        super().fit(X)
        names, self.labels_ = np.unique(self.labels_, return_inverse=True)
        self.cluster_centers_ = [X[self.labels_ == j].mean(axis=0) for j in range(len(names))]


class AsSpectralClustering(Impostor):
    def __init__(self, n_clusters, gamma):
        self.real, self.radius = SpectralClustering(n_clusters, gamma, 0), lambda X: gamma**-0.5


class AsAffinityPropagation(Impostor):
    def __init__(self, preference=None):
        self.real = AffinityPropagation(preference)
        self.radius = lambda X: np.sqrt(-(preference or -2 * X.var(axis=0).sum()) / 4)


class AsBirch(Impostor):
    def __init__(self, threshold, branching_factor=50):
        self.real, self.radius = Birch(threshold, branching_factor), lambda X: 2 * threshold
