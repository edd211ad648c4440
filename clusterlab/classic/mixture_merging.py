"""Merge a mixture's most alike Gaussians: to try a smaller number, or to give EM a good start."""

import numpy as np
from scipy.special import entr

from ..arrays import Floats, Ints, count_distinct
from .em import Mixture, m_step, one_hot, variance_floor
from .kmeans import KMeans

CELLS_EACH = 4
SAMPLE = 1000


def merge_down(mixture: Mixture, n_groups: int, hard: bool = False) -> Ints:
    """Each component's group, after merging the cheapest pair until `n_groups` are left.

    A pair becomes one Gaussian with their joint mean and covariance. The cost is the likelihood lost.
    If the components are `hard` cells, merging also saves having to say which of the two a point is in.
    """
    weights, means = mixture.weights.copy(), mixture.means.copy()
    diagonal = mixture.covariance_type == "diag"
    spreads = np.array(mixture.covariances[:, None] if diagonal else mixture.matrices())

    def log_volumes(stack: Floats) -> Floats:
        return np.log(stack).sum(axis=(1, 2)) if diagonal else np.linalg.slogdet(stack)[1]

    def joined(a: int, others: Ints) -> Floats:
        share = (weights[a] / (weights[a] + weights[others]))[:, None, None]
        gaps = (means[a] - means[others])[:, None]
        between = gaps**2 if diagonal else gaps * gaps.transpose(0, 2, 1)
        return share * spreads[a] + (1 - share) * (spreads[others] + share * between)

    def price(a: int, others: Ints) -> None:
        together = (weights[a] + weights[others]) * log_volumes(joined(a, others))
        if hard:
            share = weights[a] / (weights[a] + weights[others])
            together -= 2 * (weights[a] + weights[others]) * (entr(share) + entr(1 - share))
        costs[a, others] = costs[others, a] = together - apart[a] - apart[others]

    k = len(weights)
    groups, costs, apart = np.arange(k), np.full((k, k), np.inf), weights * log_volumes(spreads)
    for a in range(k):
        price(a, np.arange(a))
    for _ in range(k - n_groups):
        a, b = divmod(int(costs.argmin()), k)
        spreads[a] = joined(a, np.array([b]))[0]
        means[a] = (weights[a] * means[a] + weights[b] * means[b]) / (weights[a] + weights[b])
        weights[a] += weights[b]
        apart[a] = weights[a] * log_volumes(spreads[[a]])[0]
        groups[groups == b] = a
        costs[b] = costs[:, b] = np.inf
        price(a, np.flatnonzero(np.isfinite(costs[a])))
    return np.unique(groups, return_inverse=True)[1]


def affordable(X: Floats, covariance_type: str, wanted: int) -> int:
    """How many of the `wanted` Gaussians X can support. Each fits too few points perfectly by accident."""
    points_each = 2 * (X.shape[1] + 1) if covariance_type == "full" else 6
    return count_distinct(X, wanted * points_each) // points_each


def merged_start(X: Floats, k: int, covariance_type: str, rng: np.random.Generator) -> Ints | None:
    """Labels from many small k-means cells, merged down to k. None if the points are too few for that.

    k-means alone cuts across long clusters and halves big ones, and EM seldom recovers. Small cells
    follow any shape. This is the idea of Fraley and Raftery, "Model-based clustering" (2002).
    """
    covariance_type = "diag" if covariance_type == "diag" else "full"
    sample = X[rng.permutation(len(X))[: max(SAMPLE, 100 * k)]]
    n_cells = affordable(sample, covariance_type, CELLS_EACH * k + 4)
    if n_cells <= k:
        return None
    cells = KMeans(n_cells, n_init=1, max_iter=10, random_state=rng).fit(sample)
    mixture = m_step(sample, one_hot(cells.labels_, n_cells), covariance_type, variance_floor(sample, 1e-3))
    labels = merge_down(mixture, k, hard=True)[cells.predict(X)]
    # A Gaussian on too few points is flat, and would win any comparison of likelihoods.
    too_few = X.shape[1] + 1 if covariance_type == "full" else 2
    return labels if np.bincount(labels).min() > too_few else None
