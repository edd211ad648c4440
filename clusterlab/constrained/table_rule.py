"""What the rules with pairs share: each needs the distance from every point to every centre."""

from functools import cached_property

import numpy as np

from ..arrays import Floats
from ..classic.centers import own_distances, squared_distances
from ..classic.lloyd import Rule

MIN_FEATURES_FOR_PRODUCTS = 32


class TableRule(Rule):
    """A point may be sent to any centre, so the bounds that speed up plain k-means do not apply."""

    def distances(self, centers: Floats) -> Floats:
        """The squared distances, one row a point."""
        if self.X.shape[1] < MIN_FEATURES_FOR_PRODUCTS:
            return squared_distances(self.X, centers)
        # |x − c|² = |x|² − 2x·c + |c|², measured from the first point so as to keep its digits.
        shifted = centers - self.X[0]
        table = np.ascontiguousarray((-2 * shifted @ self.X.T).T)
        table += 2 * shifted @ self.X[0] + (shifted**2).sum(axis=1)
        table += self._from_first[:, None]
        return np.maximum(table, 0, out=table)

    @cached_property
    def _from_first(self) -> Floats:
        return own_distances(self.X, self.X, np.zeros(len(self.X), dtype=np.int64))
