"""DBSCAN at every epsilon from one spanning tree (Campello, Moulavi and Sander, PAKDD 2013).

A point is core once epsilon reaches its core distance. Two core points are joined once epsilon also
reaches the distance between them. So the clusters are what is left of a minimum spanning tree, under the
largest of those three distances, when the edges longer than epsilon are cut.
"""

import numpy as np

from ..arrays import NOISE, Bools, Floats, Ints
from ..graphs import nearest_neighbors, spanning_tree
from ..validation import check_size

# A distance that equals epsilon on paper, such as 0.4 - 0.1 = 0.3, must count whichever way it was rounded.
ROUNDING = 1 + 1e-9
MAX_POINTS = 200_000


class DensityTree:
    """All DBSCAN clusterings of X for one MinPts."""

    def __init__(self, X: Floats, min_samples: int) -> None:
        check_size("DBSCAN, in a sweep or with a wide eps,", len(X), MAX_POINTS, "fit with one small eps")
        self.distances, self.neighbors = nearest_neighbors(X, min_samples - 1)
        if min_samples > len(X):
            self.core_distances = np.full(len(X), np.inf)
        else:
            self.core_distances = self.distances.max(axis=1, initial=0)
        self.tree = spanning_tree(X, self.core_distances)

    def core(self, eps: float) -> Bools:
        return self.core_distances <= eps * ROUNDING

    def labels(self, eps: float) -> Ints:
        """The labels of the textbook procedure, numbered alike."""
        n, core = len(self.core_distances), self.core(eps)
        cut = self.tree.lengths > eps * ROUNDING

        # Name each piece of the tree by its lowest row, from which the textbook procedure would grow it.
        names = np.empty(n, dtype=np.int64)
        names[self.tree.order] = np.minimum.reduceat(self.tree.order, np.flatnonzero(cut))[np.cumsum(cut) - 1]
        names[~core] = n

        # Any other point has under MinPts neighbours, all listed. It joins the first cluster among them.
        others = np.flatnonzero(~core)
        in_reach = self.distances[others] <= eps * ROUNDING
        names[others] = np.where(in_reach, names[self.neighbors[others]], n).min(axis=1, initial=n)

        numbers = np.append(np.cumsum(names == np.arange(n)) - 1, NOISE)
        return numbers[names]
