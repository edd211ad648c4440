"""Checks for chapter 10, seeds."""

from itertools import combinations

import numpy as np
from numpy.random import Generator

from ..arrays import Floats, Ints
from ..classic.centers import cluster_means
from ..constrained.seeded.kmeans import SeededKMeans
from ..constrained.seeded.ssdbscan import joining_eps
from ..graphs import nearest_neighbors, spanning_tree
from .checking import Cases, Exercise, same_clusters

SIZES = [(7, 1, 2), (12, 2, 3), (30, 3, 4), (60, 2, 3)]  # points, features, classes
LINE = np.array([[0.0], [2], [4.5], [6], [8], [12], [13]])


def _seeded_points(rng: Generator) -> Cases:
    yield {"X": LINE, "seeds": np.array([0, -1, -1, -1, 0, -1, 1]), "k": 2}
    for n, d, k in SIZES:
        seeds = np.where(np.arange(n) <= 2 * k, np.arange(n) % k, -1)
        yield {"X": rng.normal(size=(n, d)), "seeds": rng.permutation(seeds), "k": k}


def _neighborhoods(rng: Generator) -> Cases:
    yield {"X": LINE, "i": 0, "j": 1, "m": 2}
    for n, d, k in SIZES:
        X = rng.normal(size=(n, d))
        for j in nearest_neighbors(X, 6)[1][1, [0, 5]]:
            yield {"X": X, "i": 1, "j": int(j), "m": 2 * k - 1}


def _starts(rng: Generator) -> Cases:
    yield {"X": LINE, "start": 0}
    for n, d, _ in SIZES:
        yield {"X": rng.normal(size=(n, d)), "start": int(rng.integers(n))}


def _implied(seeds: Ints) -> tuple[int, int]:
    agree = [first == second for first, second in combinations(seeds[seeds >= 0].tolist(), 2)]
    return agree.count(True), agree.count(False)


def _centers(X: Floats, seeds: Ints, k: int) -> Floats:
    known = seeds >= 0
    return cluster_means(X[known], np.ones(known.sum()), seeds[known], k)[0]


EXERCISES = {
    "implied_pairs": Exercise(
        lambda rng: ({"seeds": case["seeds"]} for case in _seeded_points(rng)),
        _implied,
        "-1 is not a class. A class of s seeds gives s(s-1)/2 must-links; the other pairs cannot link.",
    ),
    "seed_centers": Exercise(
        _seeded_points,
        _centers,
        "X[seeds == c] holds the seeds of class c. Average all of them, with axis=0.",
    ),
    "pinned_kmeans": Exercise(
        _seeded_points,
        lambda X, seeds, k: SeededKMeans(k, pinned=True).fit_predict(X, seeds=seeds),
        "Put the seeds back in their own classes after every assignment, before you take the means.",
        same_clusters,
    ),
    "shared_neighbors": Exercise(
        _neighborhoods,
        lambda X, i, j, m: len(np.intersect1d(*nearest_neighbors(X, m)[1][[i, j]])),
        "The nearest point to a row is that row itself. Skip it, and take the next `m`.",
    ),
    "bottlenecks": Exercise(
        _starts,
        lambda X, start: joining_eps(spanning_tree(X), start),
        "A path costs its longest step, not the sum. It may have many, so improve until nothing changes.",
    ),
}
