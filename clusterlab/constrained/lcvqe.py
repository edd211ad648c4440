"""Linear-time constrained vector quantisation error (Pelleg and Baras, ECML 2007)."""

from collections.abc import Callable

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..classic.centers import own_distances, squared_distances
from ..classic.lloyd import Rule
from ..constraints import Constraints
from ..jit import kernel
from .base import PairKMeans
from .pair_by_pair import PairByPair


class FewPlacements(PairByPair):
    def reconsider(self, distances: Floats, centers: Floats, labels: Ints) -> None:
        _try_few(distances, self.ends, self.must, self.pair_weights, labels)

    def pulls(self, centers: Floats, labels: Ints) -> tuple[Floats, Ints, Floats]:
        numbers, a, b = self.broken(labels)
        must, weights = self.must[numbers], self.pair_weights[numbers]
        # The farther end of a cannot-link pulls on the nearest other centre.
        a_is_farther = own_distances(self.X[a], centers, labels[a]) > own_distances(
            self.X[b], centers, labels[b]
        )
        outer = np.where(a_is_farther, a, b)[~must]
        elsewhere = squared_distances(self.X[outer], centers)
        elsewhere[np.arange(len(outer)), labels[outer]] = np.inf
        # Each end of a must-link pulls on the other's centre, at half strength.
        rows = np.concatenate([a[must], b[must], outer])
        pulled = np.concatenate([labels[b[must]], labels[a[must]], elsewhere.argmin(axis=1)])
        return self.X[rows], pulled, np.concatenate([weights[must] / 2, weights[must] / 2, weights[~must]])


@kernel
def _try_few(D: Floats, ends: Ints, must: Bools, weights: Floats, labels: Ints) -> None:
    for pair in range(len(ends)):
        a, b = ends[pair, 0], ends[pair, 1]
        p, q = labels[a], labels[b]
        if must[pair] and p != q:
            both_in_p, both_in_q = D[a, p] + D[b, p], D[a, q] + D[b, q]
            staying = D[a, p] + D[b, q] + weights[pair] * (D[a, q] + D[b, p]) / 2
            if min(both_in_p, both_in_q) <= staying:
                labels[a] = labels[b] = p if both_in_p <= both_in_q else q
        elif not must[pair] and p == q:
            outer, moving = a if D[a, p] > D[b, p] else b, np.inf
            for cluster in range(D.shape[1]):
                if cluster != p and D[outer, cluster] < moving:
                    q, moving = cluster, D[outer, cluster]
            if moving <= D[outer, p] + weights[pair] * moving:
                labels[outer] = q


class LCVQE(PairKMeans):
    """A quicker `CVQE`, fined by distances from points to centres.

    A broken must-link stays, or both ends join one of its two clusters. The farther end of a broken
    cannot-link moves to its next nearest centre, unless the pair's weight is well below 1. The best of
    `n_init` starts is kept.

    >>> pairs = Constraints(cannot_link=[(0, 1)])
    >>> LCVQE(n_clusters=2, init=[[0], [10]]).fit([[0], [4], [9], [10]], constraints=pairs).labels_
    array([0, 1, 1, 1])
    """

    def _rules(self, X: Floats, pairs: Constraints, first_start: Floats) -> Callable[[], Rule]:
        return lambda: FewPlacements(X, pairs)
