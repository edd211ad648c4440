"""How well a cut through the pair distances tells "same" from "different"."""

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats


def precision_recall(distances: ArrayLike, same: ArrayLike, thresholds: ArrayLike) -> tuple[Floats, Floats]:
    """Link the pairs whose distance is below each threshold. `same` tells which pairs truly share a class.

    Precision is the share of the links that are right, and recall the share of the `same` pairs that are
    linked. A share of nothing is NaN.
    """
    distances, same = np.asarray(distances), np.asarray(same, dtype=bool)
    if distances.ndim != 1 or distances.shape != same.shape:
        raise ValueError(
            f"Give one distance and one flag a pair, not shapes {distances.shape}, {same.shape}."
        )
    linked = np.searchsorted(np.sort(distances), np.asarray(thresholds))
    right = np.searchsorted(np.sort(distances[same]), np.asarray(thresholds))
    with np.errstate(invalid="ignore"):
        return right / linked, right / same.sum()
