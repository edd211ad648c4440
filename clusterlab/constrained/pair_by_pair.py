"""The frame that CVQE and LCVQE share: go to the nearest centre, then reconsider each broken pair."""

import numpy as np

from ..arrays import Floats, Ints
from ..classic.centers import cluster_means, own_distances
from ..constraints import Constraints
from .table_rule import TableRule

PATIENCE = 10


class PairByPair(TableRule):
    """A later pair can undo an earlier one, so rounds may go in circles.

    After `PATIENCE` rounds without a better objective, the centres return to the best round and stay.
    """

    def __init__(self, X: Floats, pairs: Constraints) -> None:
        super().__init__(X)
        # The outcome depends on the order of the pairs, so fix it: must-links first, then by row.
        order = np.lexsort((pairs.pairs[:, 1], pairs.pairs[:, 0], ~pairs.must))
        self.ends, self.must, self.pair_weights = pairs.pairs[order], pairs.must[order], pairs.weights[order]
        self.best: tuple[float, Floats] = np.inf, np.empty(0)
        self.stale = 0

    def reconsider(self, distances: Floats, centers: Floats, labels: Ints) -> None:
        """Visit the pairs in order, and give each broken one its cheapest placement."""
        raise NotImplementedError

    def pulls(self, centers: Floats, labels: Ints) -> tuple[Floats, Ints, Floats]:
        """The phantom points that broken pairs add: where they are, whose centre they pull, how hard."""
        raise NotImplementedError

    def broken(self, labels: Ints) -> tuple[Ints, Ints, Ints]:
        """The numbers of the broken pairs, and their first and second rows."""
        numbers = np.flatnonzero((labels[self.ends[:, 0]] == labels[self.ends[:, 1]]) != self.must)
        return numbers, self.ends[numbers, 0], self.ends[numbers, 1]

    def assign(self, centers: Floats, labels: Ints) -> int:
        distances, before = self.distances(centers), labels.copy()
        labels[:] = distances.argmin(axis=1)
        self.reconsider(distances, centers, labels)
        if self.stale < PATIENCE:
            objective = self.objective(centers, labels)
            self.stale = 0 if objective < self.best[0] else self.stale + 1
            if not self.stale:
                self.best = objective, centers
        return int(np.count_nonzero(labels != before))

    def update(self, centers: Floats, labels: Ints) -> Floats:
        if self.stale >= PATIENCE:
            return self.best[1]
        means, sizes = super().update(centers, labels), np.bincount(labels, minlength=len(centers))
        places, pulled, strengths = self.pulls(centers, labels)
        phantoms, totals = cluster_means(places, strengths, pulled, len(centers))
        return means + (totals / np.maximum(sizes + totals, 1e-300))[:, None] * (phantoms - means)

    def objective(self, centers: Floats, labels: Ints) -> float:
        """Half the SSE, with the phantom points counted in."""
        places, pulled, strengths = self.pulls(centers, labels)
        phantom_errors = float(strengths @ own_distances(places, centers, pulled))
        return (super().objective(centers, labels) + phantom_errors) / 2
