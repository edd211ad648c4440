"""Checks for chapter 03, hierarchical clustering."""

import numpy as np
from numpy.random import Generator

from ..arrays import Floats
from ..classic.divisive import Divisive
from ..classic.hac import HAC
from ..distances import pairwise
from ..metrics import sse
from .checking import Cases, Exercise, same_clusters

LINE = np.array([[0.0], [2], [5], [9], [14.5]])
SIZES = [(6, 2, 2), (9, 2, 3), (14, 3, 4), (20, 1, 3), (24, 4, 5)]  # points, features, clusters


def _two_clusters(rng: Generator) -> Cases:
    yield {"A": np.array([[0.0, 0], [0, 2]]), "B": np.array([[3.0, 4]])}
    for n, d, m in SIZES:
        yield {"A": rng.normal(size=(n, d)), "B": rng.normal(size=(m, d))}


def _heights(rng: Generator) -> Cases:
    yield {"heights": np.array([1.0, 2, 7, 8])}
    for n, _, _ in SIZES:
        yield {"heights": np.cumsum(rng.exponential(size=n))}


def _runs(rng: Generator) -> Cases:
    yield {"X": LINE, "k": 3}
    for n, d, k in SIZES:
        yield {"X": rng.normal(size=(n, d)), "k": k}


def _rise_in_sse(A: Floats, B: Floats) -> float:
    X, apart = np.vstack([A, B]), np.repeat([0, 1], [len(A), len(B)])
    return sse(X, 0 * apart) - sse(X, apart)


def _most_lasting(heights: Floats) -> int:
    """The number of clusters that stays for the longest stretch of height."""
    n = len(heights) + 1
    return max(range(2, n), key=lambda k: heights[n - k] - heights[n - k - 1])


EXERCISES = {
    "complete": Exercise(
        _two_clusters,
        lambda A, B: pairwise(np.vstack([A, B]))[: len(A), len(A) :].max(),
        "Return one number: the largest entry in the whole table of distances from A to B.",
    ),
    "ward": Exercise(
        _two_clusters,
        lambda A, B: np.sqrt(2 * _rise_in_sse(A, B)),
        "Take the means with axis=0. The square root covers the factor made of sizes, and nothing else.",
    ),
    "clusters_at_gap": Exercise(
        _heights,
        _most_lasting,
        "There is one more point than heights, and each merge below the cut leaves one cluster fewer.",
    ),
    "hac": Exercise(
        _runs,
        lambda X, k: HAC(k, linkage="complete").fit_predict(X),
        "Merge the two clusters whose farthest pair is the closest, and relabel all of one of them.",
        same_clusters,
    ),
    "splinter": Exercise(
        lambda rng: ({"X": case["X"]} for case in _runs(rng)),
        lambda X: Divisive(2).fit_predict(X),
        "A point is not one of its own others, so divide by one fewer. Measure again after every defection.",
        same_clusters,
    ),
}
