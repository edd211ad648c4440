"""Who is near whom."""

from typing import Any

import numpy as np
from scipy.spatial import KDTree
lazy from sklearn.neighbors import NearestNeighbors  # Slow to import, and the first lab does without it.

from ..arrays import Floats, Ints
from ..validation import MAX_DENSE_CELLS

# With more features than this, a k-d tree visits most points anyway and matrix products win.
MAX_TREE_FEATURES = 12


def _brute_force(X: Floats) -> Any:
    # Its formula for distances loses digits far from the origin. One wild value could drag the mean away.
    middle = np.median(X[:: 1 + len(X) // 100], axis=0)
    return NearestNeighbors(algorithm="brute").fit(X - middle)


def nearest_neighbors(X: Floats, count: int) -> tuple[Floats, Ints]:
    """Distances to, and rows of, each point's `count` nearest other points (or all), nearest first."""
    count = min(count, len(X) - 1)
    if len(X) * count > MAX_DENSE_CELLS:
        raise ValueError(
            f"{count:,} neighbours for each of {len(X):,} points would fill the memory. Use fewer."
        )
    if count == 0:
        return np.empty((len(X), 0)), np.empty((len(X), 0), dtype=np.intp)
    if X.shape[1] > MAX_TREE_FEATURES:
        return _brute_force(X).kneighbors(n_neighbors=count)
    distances, rows = KDTree(X).query(X, count + 1)
    # Among duplicates a point need not come first in its own list. Put the first in its place.
    rows = np.where(rows == np.arange(len(X))[:, None], rows[:, :1], rows)
    return distances[:, 1:], rows[:, 1:]


def close_pairs(X: Floats, radius: float) -> Ints:
    """Every pair of rows (i, j) with i < j that is at most `radius` apart."""
    if X.shape[1] <= MAX_TREE_FEATURES or len(X) == 1:
        return KDTree(X, balanced_tree=False).query_pairs(radius, output_type="ndarray")
    pairs = np.column_stack(_brute_force(X).radius_neighbors_graph(radius=radius).nonzero())
    return pairs[pairs[:, 0] < pairs[:, 1]].astype(np.intp)
