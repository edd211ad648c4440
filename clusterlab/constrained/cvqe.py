"""Constrained vector quantisation error (Davidson and Ravi, SDM 2005)."""

from collections.abc import Callable

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..classic.centers import squared_distances
from ..classic.lloyd import Rule
from ..constraints import Constraints
from ..jit import kernel
from .base import PairKMeans
from .pair_by_pair import PairByPair


class AllPlacements(PairByPair):
    def reconsider(self, distances: Floats, centers: Floats, labels: Ints) -> None:
        gaps = squared_distances(centers, centers)
        next_gaps = gaps[np.arange(len(centers)), _next_centers(centers)]
        _try_all(distances, gaps, next_gaps, self.ends, self.must, self.pair_weights, labels)

    def pulls(self, centers: Floats, labels: Ints) -> tuple[Floats, Ints, Floats]:
        numbers, first, second = self.broken(labels)
        toward = np.where(self.must[numbers], labels[second], _next_centers(centers)[labels[first]])
        return centers[toward], labels[first], self.pair_weights[numbers]


def _next_centers(centers: Floats) -> Ints:
    """For each centre, the nearest other one."""
    return (squared_distances(centers, centers) + np.diag(np.full(len(centers), np.inf))).argmin(axis=1)


@kernel
def _try_all(
    distances: Floats, gaps: Floats, next_gaps: Floats, ends: Ints, must: Bools, weights: Floats, labels: Ints
) -> None:
    for pair in range(len(ends)):
        a, b = ends[pair, 0], ends[pair, 1]
        if (labels[a] == labels[b]) == must[pair]:
            continue
        lowest = np.inf
        for p in range(len(gaps)):
            for q in range(len(gaps)):
                fine = gaps[p, q] if must[pair] else next_gaps[p] * (p == q)
                cost = distances[a, p] + distances[b, q] + weights[pair] * fine
                if cost < lowest:
                    lowest, labels[a], labels[b] = cost, p, q


class CVQE(PairKMeans):
    """k-means with soft pairs, fined by distances between centres, so that there is no penalty to choose.

    A broken must-link costs the squared distance between its two centres. A broken cannot-link costs that
    from its centre to the next nearest. The pair's weight multiplies either. Each broken pair tries all k²
    placements of its ends, and one left broken pulls on a centre. The best of `n_init` starts is kept.

    >>> pairs = Constraints(must_link=[(1, 2)])
    >>> CVQE(n_clusters=2, init=[[0], [10]]).fit([[0], [1], [6], [10]], constraints=pairs).labels_
    array([0, 0, 0, 1])
    """

    def _rules(self, X: Floats, pairs: Constraints, first_start: Floats) -> Callable[[], Rule]:
        return lambda: AllPlacements(X, pairs)
