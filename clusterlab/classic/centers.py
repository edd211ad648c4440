"""Arithmetic on cluster centres: where to start, means, and distances to them."""

import math
from typing import Any

import numpy as np

from ..arrays import Floats, Ints
from ..jit import kernel
from ..validation import check_points


def starting_centers(
    X: Floats, n_clusters: int, init: Any, rng: np.random.Generator, weights: Floats | None = None
) -> Floats:
    """Centres from "k-means++", from "random" points, or as given in an array."""
    if not isinstance(init, str):
        centers = check_points(init).copy()
        if centers.shape != (n_clusters, X.shape[1]):
            raise ValueError(
                f"init needs {n_clusters} rows of {X.shape[1]} features, not shape {centers.shape}."
            )
        return centers
    if init == "random":
        return X[rng.choice(len(X), n_clusters, replace=False)]
    return kmeans_plus_plus(X, n_clusters, rng, weights)


def kmeans_plus_plus(
    X: Floats,
    n_clusters: int,
    rng: np.random.Generator,
    weights: Floats | None = None,
    chosen: Floats | None = None,
) -> Floats:
    """Add centres to `chosen`, each drawn with odds that grow as its squared distance to the others.

    After Arthur and Vassilvitskii (2007), in the greedy form that draws a few and keeps the best.
    """
    weights = np.ones(len(X)) if weights is None else weights

    def draw(odds: Floats, count: int) -> Floats:
        cumulative = odds.cumsum()
        return X[cumulative.searchsorted((1 - rng.random(count)) * cumulative[-1])]

    centers = list(draw(weights, 1) if chosen is None or not len(chosen) else chosen)
    nearest = squared_distances(np.array(centers), X).min(axis=0)
    while len(centers) < n_clusters:
        candidates = draw(weights * nearest, 2 + int(math.log(n_clusters)))
        outcomes = squared_distances(candidates, X)
        best = (np.minimum(outcomes, nearest, out=outcomes) @ weights).argmin()
        centers.append(candidates[best])
        nearest = outcomes[best]
    return np.array(centers)


@kernel
def squared_distance(A: Floats, i: int, B: Floats, j: int) -> float:
    """Between row i of A and row j of B. Subtracting first keeps it exact far from the origin."""
    total = 0.0
    for feature in range(A.shape[1]):
        gap = A[i, feature] - B[j, feature]
        total += gap * gap
    return total


@kernel
def squared_distances(A: Floats, B: Floats) -> Floats:
    """From every row of A to every row of B."""
    table = np.empty((len(A), len(B)))
    for i in range(len(A)):
        for j in range(len(B)):
            table[i, j] = squared_distance(A, i, B, j)
    return table


@kernel
def own_distances(X: Floats, centers: Floats, labels: Ints) -> Floats:
    """The squared distance from each point to the centre of its own cluster."""
    distances = np.empty(len(X))
    for i in range(len(X)):
        distances[i] = squared_distance(X, i, centers, labels[i])
    return distances


def cluster_means(X: Floats, weights: Floats, labels: Ints, n_clusters: int) -> tuple[Floats, Floats]:
    """Each cluster's weighted mean (zero if it is empty) and total weight."""
    sums, totals = np.zeros((n_clusters, X.shape[1])), np.zeros(n_clusters)
    _add_up(X, weights, labels, sums, totals)
    return sums / np.maximum(totals, 1e-300)[:, None], totals


@kernel
def _add_up(X: Floats, weights: Floats, labels: Ints, sums: Floats, totals: Floats) -> None:
    for i in range(len(X)):
        cluster, weight = labels[i], weights[i]
        totals[cluster] += weight
        for feature in range(X.shape[1]):
            sums[cluster, feature] += weight * X[i, feature]
