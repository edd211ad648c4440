"""Checks for chapter 01, distances and scores."""

import numpy as np
from numpy.random import Generator

from .. import metrics
from ..datasets import Dataset
from ..distances import between
from .checking import Cases, Exercise

SIZES = [(6, 2), (9, 3), (20, 4), (50, 5)]  # points, clusters


def _two_points(rng: Generator) -> Cases:
    yield {"a": np.array([0.0, 0]), "b": np.array([3.0, -4]), "p": 1}
    for d, p in [(2, 2), (3, 3), (1, 4), (7, 1.5)]:
        yield {"a": rng.normal(size=d), "b": rng.normal(size=d), "p": p}


def _tables(rng: Generator) -> Cases:
    yield {"X": np.array([[1.0, 100], [3, 500]])}
    yield {"X": np.array([[1.0, 7], [2, 7], [6, 7]])}
    for n, d in SIZES:
        yield {"X": rng.normal(5, 10.0 ** np.arange(d), (n, d))}


def _baskets(rng: Generator) -> Cases:
    yield {"a": np.array([1, 1, 0, 0]), "b": np.array([1, 0, 1, 0])}
    for n, _ in SIZES:
        yield {"a": np.append(rng.integers(0, 2, n), 1), "b": rng.integers(0, 2, n + 1)}


def _partitions(rng: Generator) -> Cases:
    yield {"truth": np.array([0, 0, 0, 1, 1, 1]), "labels": np.array([2, 2, 1, 1, 0, 0])}
    for n, k in SIZES:
        labels = np.append(np.arange(k), rng.integers(0, k, n - k))  # No cluster is empty.
        yield {"truth": rng.integers(0, 3, n), "labels": rng.permutation(labels)}


def _clusterings(rng: Generator) -> Cases:
    yield {"X": np.array([[0.0], [2], [7], [9]]), "labels": np.array([0, 0, 1, 1])}
    for n, k in SIZES:
        yield {"X": rng.normal(size=(n, 2)), "labels": rng.permutation(np.arange(n) % k)}


EXERCISES = {
    "minkowski": Exercise(
        _two_points,
        lambda a, b, p: between(a, b, "minkowski", p=p),
        "Take the absolute value of each gap before the power, and the p-th root of the sum at the end.",
    ),
    "standardise": Exercise(
        _tables,
        lambda X: Dataset("", X, None, []).standardized().X,
        "Use axis=0, for one mean and one deviation per column. Where the deviation is 0, divide by 1.",
    ),
    "jaccard": Exercise(
        _baskets,
        lambda a, b: between(a, b, "jaccard"),
        "Divide the number of columns that differ by the number in which at least one row has a 1.",
    ),
    "purity": Exercise(
        _partitions,
        metrics.purity,
        "Go through the clusters, not the classes. Add up the size of each one's largest class, then divide.",
    ),
    "rand": Exercise(
        _partitions,
        metrics.rand,
        "Pairs that are apart in both partitions agree too. Never pair a point with itself.",
    ),
    "silhouette": Exercise(
        _clusterings,
        metrics.silhouette,
        "Leave the point itself out of a. For b, take a mean for each other cluster, and then the smallest.",
    ),
}
