"""Checks for chapter 02, k-means."""

import numpy as np
from numpy.random import Generator

from .. import metrics
from ..arrays import Floats, Ints
from ..classic.centers import cluster_means, squared_distances
from ..classic.kmeans import KMeans
from ..classic.nearest import nearest_center
from .checking import Cases, Exercise, same_clusters

SIZES = [(5, 2, 2), (8, 2, 3), (30, 3, 4), (60, 1, 3), (80, 5, 6)]  # points, features, clusters


def _points_and_centers(rng: Generator) -> Cases:
    yield {"X": np.array([[0.0, 0], [4, 0], [5, 3]]), "centers": np.array([[0.0, 3.5], [2.2, 2.2]])}
    for n, d, k in SIZES:
        X = rng.normal(size=(n, d))
        yield {"X": X, "centers": X[:k].copy()}


def _points_and_labels(rng: Generator) -> Cases:
    yield {"X": np.array([[0.0, 0], [4, 0], [5, 3]]), "labels": np.array([0, 0, 1]), "k": 2}
    for n, d, k in SIZES:
        yield {"X": rng.normal(size=(n, d)), "labels": rng.permutation(np.arange(n) % k), "k": k}


def _whole_runs(rng: Generator) -> Cases:
    yield {"X": np.array([[1.0], [2], [4], [9], [11]]), "centers": np.array([[1.0], [2]])}
    for case in _points_and_centers(rng):
        k = len(case["centers"])
        steps = list(KMeans(k, init=case["centers"]).steps(case["X"]))[1:]
        if all(len(set(step.labels)) == k for step in steps):  # Empty clusters are not part of the task.
            yield case


def _odds(X: Floats, centers: Floats) -> Floats:
    nearest = squared_distances(centers, X).min(axis=0)
    return nearest / nearest.sum()


def _means(X: Floats, labels: Ints, k: int) -> Floats:
    return cluster_means(X, np.ones(len(X)), labels, k)[0]


EXERCISES = {
    "sse": Exercise(
        lambda rng: ({"X": case["X"], "labels": case["labels"]} for case in _points_and_labels(rng)),
        metrics.sse,
        "Measure each point from the mean of its own cluster, square, and add up. Take no square root.",
    ),
    "assign": Exercise(
        _points_and_centers,
        nearest_center,
        "Sum the squared differences over the features, then take argmin over the centres, not the points.",
    ),
    "update": Exercise(
        _points_and_labels,
        _means,
        "X[labels == c] holds the points of cluster c. Average them with axis=0, feature by feature.",
    ),
    "kmeans": Exercise(
        _whole_runs,
        lambda X, centers: KMeans(len(centers), init=centers).fit_predict(X),
        "One round is seldom enough. Go on until the labels are the same as in the round before.",
        same_clusters,
    ),
    "next_center_odds": Exercise(
        _points_and_centers,
        _odds,
        "Use the squared distance to the nearest centre, and divide by the total so that they sum to 1.",
    ),
}
