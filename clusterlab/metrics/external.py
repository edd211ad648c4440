"""Scores that compare a clustering with the true labels. All are read off the contingency table."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from scipy.sparse.csgraph import min_weight_full_bipartite_matching
lazy import pandas as pd  # Slow to import, and labels that are numbers do without it.

from ..arrays import NOISE, Ints


class _Table(NamedTuple):
    """The filled cells of a contingency table. Noise would make the whole table n by n."""

    classes: Ints
    clusters: Ints
    counts: Ints
    class_sizes: Ints
    cluster_sizes: Ints


class PairCounts(NamedTuple):
    """How all pairs of points fall. "Positive" means that the clustering puts a pair together."""

    true_positive: int
    false_positive: int
    false_negative: int
    true_negative: int


def number_clusters(labels: ArrayLike) -> Ints:
    """Renumber labels of any type from 0, and give each noise point a number of its own."""
    labels = np.asarray(labels)
    if labels.ndim != 1 or not labels.size or _has_blanks(labels):
        raise ValueError("Labels must be a flat, non-empty list with no missing value. Noise is -1.")
    noise = labels == NOISE
    numbers = np.empty(len(labels), dtype=np.int64)
    names, numbers[~noise] = np.unique(labels[~noise], return_inverse=True)
    numbers[noise] = len(names) + np.arange(noise.sum())
    return numbers


def _has_blanks(labels: NDArray[Any]) -> bool:
    if labels.dtype != object:
        return bool(np.any(labels != labels))
    return bool(pd.isna(labels).any())


def _table(truth: ArrayLike, labels: ArrayLike) -> _Table:
    classes, clusters = number_clusters(truth), number_clusters(labels)
    if len(classes) != len(clusters):
        raise ValueError(f"There are {len(classes)} true labels but {len(clusters)} cluster labels.")
    cells, counts = np.unique(classes * len(classes) + clusters, return_counts=True)
    return _Table(*np.divmod(cells, len(classes)), counts, np.bincount(classes), np.bincount(clusters))


def _entropy(counts: Ints) -> float:
    shares = counts / counts.sum()
    return float(-shares @ np.log2(shares))


def contingency(truth: ArrayLike, labels: ArrayLike) -> Ints:
    """How many points of each class (row) lie in each cluster (column), both in sorted order."""
    table = _table(truth, labels)
    return sparse.coo_array((table.counts, (table.classes, table.clusters))).toarray()


def nmi(truth: ArrayLike, labels: ArrayLike) -> float:
    """Mutual information over the mean of the two entropies: 0 is unrelated, 1 is the same partition."""
    table = _table(truth, labels)
    if len(table.counts) == len(table.class_sizes) == len(table.cluster_sizes):
        return 1.0
    separate = _entropy(table.class_sizes) + _entropy(table.cluster_sizes)
    return max(0.0, 2 * (separate - _entropy(table.counts)) / separate)


def entropy(truth: ArrayLike, labels: ArrayLike) -> float:
    """The mean entropy of the classes inside a cluster, in bits. 0 is best."""
    table = _table(truth, labels)
    return max(0.0, _entropy(table.counts) - _entropy(table.cluster_sizes))


def purity(truth: ArrayLike, labels: ArrayLike) -> float:
    """The share of points that belong to the largest class of their cluster."""
    table = _table(truth, labels)
    largest = np.zeros_like(table.cluster_sizes)
    np.maximum.at(largest, table.clusters, table.counts)
    return float(largest.sum() / table.counts.sum())


def accuracy(truth: ArrayLike, labels: ArrayLike) -> float:
    """The share of points that are right under the best one-to-one matching of clusters to classes."""
    table = _table(truth, labels)
    # Each class gets a spare, empty cluster so that it can always be matched. The solver reads a
    # zero as "no edge", hence the +1.
    overlap = sparse.coo_array((table.counts + 1, (table.classes, table.clusters)))
    gains = sparse.hstack([overlap, sparse.eye_array(len(table.class_sizes))], format="csr")
    matched = gains[min_weight_full_bipartite_matching(gains, maximize=True)] - 1
    return float(matched.sum() / table.counts.sum())


def pair_counts(truth: ArrayLike, labels: ArrayLike) -> PairCounts:
    """Count the pairs that are together in both partitions, in only one, and in neither."""
    table = _table(truth, labels)
    both, in_class, in_cluster, every = (
        int(np.sum(sizes * (sizes - 1) // 2))
        for sizes in (table.counts, table.class_sizes, table.cluster_sizes, table.counts.sum())
    )
    return PairCounts(both, in_cluster - both, in_class - both, every - in_class - in_cluster + both)


def rand(truth: ArrayLike, labels: ArrayLike) -> float:
    """The share of pairs on which the two partitions agree."""
    tp, fp, fn, tn = pair_counts(truth, labels)
    return (tp + tn) / (tp + fp + fn + tn) if fp + fn else 1.0


def ari(truth: ArrayLike, labels: ArrayLike) -> float:
    """The Rand index adjusted so that chance scores 0 (Hubert and Arabie, 1985)."""
    tp, fp, fn, tn = pair_counts(truth, labels)
    return 2 * (tp * tn - fn * fp) / ((tp + fn) * (fn + tn) + (tp + fp) * (fp + tn)) if fp + fn else 1.0


def pair_f1(truth: ArrayLike, labels: ArrayLike) -> float:
    """The harmonic mean of precision and recall over the pairs put together."""
    tp, fp, fn, _ = pair_counts(truth, labels)
    return 2 * tp / (2 * tp + fp + fn) if fp + fn else 1.0


def noise_share(labels: ArrayLike) -> float:
    """The share of points labelled -1. Read it beside purity and entropy, which noise flatters."""
    return float(np.mean(np.asarray(labels) == NOISE))


def scores(truth: ArrayLike, labels: ArrayLike) -> dict[str, float]:
    """Every external score by name, and the share of noise."""
    external = (nmi, ari, rand, accuracy, purity, entropy, pair_f1)
    return {score.__name__: score(truth, labels) for score in external} | {"noise": noise_share(labels)}
