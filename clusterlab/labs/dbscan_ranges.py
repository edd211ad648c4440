"""The values of epsilon and MinPts that are worth a place on a slider."""

import numpy as np

from ..arrays import Floats
from ..graphs import nearest_neighbors
from .frame.controls import rounded

MIN_POINTS = [1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 25, 30, 40]


def epsilon_range(X: Floats, count: int) -> tuple[list[float], float]:
    """Values from nearly all noise to nearly one cluster, whatever MinPts is, and a fair one to start on."""
    distances = nearest_neighbors(X, 10)[0]
    positive = distances[distances > 0]
    diameter = float(np.linalg.norm(np.ptp(X, axis=0))) or 1.0
    if not positive.size:
        return rounded(np.geomspace(diameter / 100, diameter, count)), diameter / 10
    low, fair, longest = np.quantile(positive, [0.08, 0.88, 1]).tolist()
    high = max(min(diameter / 4, 4 * longest), 1.3 * longest)
    return rounded(np.geomspace(low, high, count)), fair
