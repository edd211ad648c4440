"""The weighted neighbour graph: near points are joined by heavy edges."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from ..arrays import Floats, Ints
from ..validation import above, check_points, one_of, whole
from .neighbors import nearest_neighbors

# An edge fades no further than exp(-30). An outlier would otherwise lose all its edges to underflow.
FAINTEST = 30.0
SIGMA = above(0) | one_of(None)


def neighbor_graph(X: ArrayLike, n_neighbors: int = 10, sigma: float | None = None) -> sparse.csr_array:
    """A symmetric sparse matrix of weights up to 1, with an edge wherever either end lists the other.

    An edge of length d weighs exp(-d² / 2σ²). With no `sigma`, each point takes its own from the mean
    distance to its neighbours, and σ² is the product of the two ends' (after Zelnik-Manor and Perona,
    "Self-tuning spectral clustering", 2004). That suits any units, and clusters of unlike density.
    """
    whole(0).check("n_neighbors", n_neighbors)
    SIGMA.check("sigma", sigma)
    return weigh_neighbors(*nearest_neighbors(check_points(X), n_neighbors), sigma)


def weigh_neighbors(distances: Floats, rows: Ints, sigma: float | None = None) -> sparse.csr_array:
    """`neighbor_graph` from the result of `nearest_neighbors`, for those who have it already."""
    if sigma is None:
        own = distances.sum(axis=1, dtype=float) / max(rows.shape[1], 1)
        # A point whose neighbours are all copies of it has no scale, and borrows the usual one.
        own[own == 0] = np.median(own[own > 0]) if own.any() else 1
        exponents = (distances / own[:, None]) * (distances / own[rows]) / 2
    else:
        exponents = (np.minimum(distances.astype(float), FAINTEST * sigma) / sigma) ** 2 / 2
    listed = listed_edges(rows, np.exp(-np.minimum(exponents, FAINTEST)))
    return listed.maximum(listed.T)


def listed_edges(rows: Ints, weights: Floats) -> sparse.csr_array:
    """One-way edges from each point to the `rows` that it lists."""
    n, count = rows.shape
    listed = sparse.csr_array((weights.flatten(), rows.flatten(), np.arange(n + 1) * count), shape=(n, n))
    listed.sort_indices()
    return listed
