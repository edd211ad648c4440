"""Scores that judge a clustering from the points alone. An index that is undefined is NaN."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.spatial.distance import cdist, pdist

from ..arrays import Floats, Ints
from ..validation import check_points, check_size
from .external import number_clusters

MAX_PAIRWISE_POINTS = 50_000


def _prepare(X: ArrayLike, labels: ArrayLike) -> tuple[Floats, Ints, Ints]:
    points, clusters = check_points(X), number_clusters(labels)
    if len(points) != len(clusters):
        raise ValueError(f"There are {len(points)} points but {len(clusters)} labels.")
    return points, clusters, np.bincount(clusters)


def _means(X: Floats, clusters: Ints, sizes: Ints) -> Floats:
    return sparse.csr_array((1 / sizes[clusters], (clusters, np.arange(len(X))))) @ X


def _distance_blocks(name: str, X: Floats) -> Iterator[tuple[Ints, Floats]]:
    """The distance matrix, a few rows at a time, so that memory stays linear."""
    check_size(name, len(X), MAX_PAIRWISE_POINTS, "calinski_harabasz")
    for rows in np.array_split(np.arange(len(X)), 1 + len(X) ** 2 // 1_000_000):
        yield rows, cdist(X[rows], X)


def sse(X: ArrayLike, labels: ArrayLike) -> float:
    """The sum of squared distances from each point to the mean of its cluster. Low is good."""
    points, clusters, sizes = _prepare(X, labels)
    return float(np.sum((points - _means(points, clusters, sizes)[clusters]) ** 2))


def silhouette(X: ArrayLike, labels: ArrayLike) -> float:
    """How much nearer points are to their own cluster than to the next, from -1 to 1 (Rousseeuw, 1987)."""
    points, clusters, sizes = _prepare(X, labels)
    if len(sizes) < 2:
        return np.nan
    points, clusters = points[np.argsort(clusters)], np.sort(clusters)
    total = 0.0
    for rows, distances in _distance_blocks("The silhouette", points):
        mean_to = np.add.reduceat(distances, np.cumsum(sizes) - sizes, axis=1) / sizes
        own, size = (np.arange(len(rows)), clusters[rows]), sizes[clusters[rows]]
        inside = mean_to[own] * size / np.maximum(size - 1, 1)
        mean_to[own] = np.inf
        outside = mean_to.min(axis=1)
        larger = np.maximum(inside, outside)
        counted = (size > 1) & (larger > 0)
        total += np.sum((outside - inside)[counted] / larger[counted])
    return float(total / len(points))


def dunn(X: ArrayLike, labels: ArrayLike) -> float:
    """The smallest gap between clusters over the largest diameter. High is good."""
    points, clusters, sizes = _prepare(X, labels)
    gap, diameter = np.inf, 0.0
    for rows, distances in _distance_blocks("The Dunn index", points):
        together = clusters[rows, None] == clusters
        gap = float(distances.min(where=~together, initial=gap))
        diameter = float(distances.max(where=together, initial=diameter))
    return gap / diameter if len(sizes) > 1 and diameter > 0 else np.nan


def davies_bouldin(X: ArrayLike, labels: ArrayLike) -> float:
    """The mean, over clusters, of the worst ratio of spread to separation. Low is good."""
    points, clusters, sizes = _prepare(X, labels)
    if len(sizes) < 2:
        return np.nan
    means = _means(points, clusters, sizes)
    spread = np.bincount(clusters, np.linalg.norm(points - means[clusters], axis=1)) / sizes
    total = 0.0
    for rows, distances in _distance_blocks("The Davies-Bouldin index", means):
        distances[np.arange(len(rows)), rows] = np.inf
        with np.errstate(divide="ignore", invalid="ignore"):  # Two clusters may share their mean.
            total += np.nanmax((spread[rows, None] + spread) / distances, axis=1).sum()
    return float(total / len(sizes))


def calinski_harabasz(X: ArrayLike, labels: ArrayLike) -> float:
    """Scatter between clusters over scatter within them, each per degree of freedom. High is good."""
    points, clusters, sizes = _prepare(X, labels)
    n, k, within = len(points), len(sizes), sse(points, clusters)
    between = sizes @ np.sum((_means(points, clusters, sizes) - points.mean(axis=0)) ** 2, axis=1)
    return float(between / (k - 1) / (within / (n - k))) if k > 1 and within > 0 else np.nan


def partition_coefficient(memberships: ArrayLike) -> float:
    """How crisp fuzzy memberships are (one row a point), from 1/k to 1."""
    return float(np.mean(np.sum(check_points(memberships) ** 2, axis=1)))


def xie_beni(X: ArrayLike, memberships: ArrayLike, centers: ArrayLike) -> float:
    """Fuzzy scatter per point over the smallest squared gap between centres. Low is good."""
    points, shares, centers = check_points(X), check_points(memberships), check_points(centers)
    if shares.shape != (len(points), len(centers)):
        raise ValueError(
            f"memberships needs a row for each of the {len(points)} points and a column for each of the "
            f"{len(centers)} centres, not shape {shares.shape}."
        )
    scatter = np.sum(shares**2 * cdist(points, centers, "sqeuclidean"))
    gap = pdist(centers, "sqeuclidean").min(initial=np.inf)
    return float(scatter / len(points) / gap) if 0 < gap < np.inf else np.nan


def internal_scores(X: ArrayLike, labels: ArrayLike) -> dict[str, float]:
    """Every internal index of a hard clustering, by name."""
    return {
        index.__name__: index(X, labels)
        for index in (sse, silhouette, davies_bouldin, calinski_harabasz, dunn)
    }
