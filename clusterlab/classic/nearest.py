"""The k-means rule: each point joins its nearest centre.

Most points keep their centre from one round to the next. Two bounds per point prove that without
measuring anything (Hamerly, "Making k-means even faster", 2010).
"""

import numpy as np

from ..arrays import Floats, Ints
from ..jit import kernel
from .centers import squared_distance
from .lloyd import Rule


class Nearest(Rule):
    """Nearest-centre assignment for one run of Lloyd's loop. Ties go to the lower cluster number."""

    def __init__(self, X: Floats, weights: Floats | None = None) -> None:
        super().__init__(X, weights)
        self.own = np.full(len(X), np.inf)  # A point's centre is at most this far away,
        self.other = np.zeros(len(X))  # and every other centre at least this far.
        self.previous: Floats | None = None

    def assign(self, centers: Floats, labels: Ints) -> int:
        travel = np.linalg.norm(centers - (centers if self.previous is None else self.previous), axis=1)
        self.previous = centers
        return _assign(self.X, centers, labels, self.own, self.other, travel, travel.max())


def nearest_center(X: Floats, centers: Floats) -> Ints:
    """The number of the centre that is nearest to each point."""
    labels = np.full(len(X), -1)
    Nearest(X).assign(centers, labels)
    return labels


@kernel
def _assign(
    X: Floats, centers: Floats, labels: Ints, own: Floats, other: Floats, travel: Floats, most_travel: float
) -> int:
    moved = 0
    for i in range(len(X)):
        own[i] += travel[labels[i]]
        other[i] -= most_travel
        if own[i] < other[i]:
            continue
        nearest, first, second = 0, np.inf, np.inf
        for cluster in range(len(centers)):
            distance = squared_distance(X, i, centers, cluster)
            nearest = cluster if distance < first else nearest
            second = min(second, max(first, distance))
            first = min(first, distance)
        own[i], other[i] = np.sqrt(first), np.sqrt(second)
        moved += nearest != labels[i]
        labels[i] = nearest
    return moved
