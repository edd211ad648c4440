"""Pairs that follow from a rule on distances (Davidson and Ravi, SDM 2005)."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist, pdist

from ..arrays import Ints
from ..graphs import close_pairs
from ..validation import at_least, check_points, check_size, one_of

MAX_PAIRS = 5_000_000
MAX_POINTS_FOR_FAR_PAIRS = 20_000
SAMPLE = 1000


def pairs_by_distance(
    X: ArrayLike, must_within: float | None, cannot_beyond: float | None
) -> tuple[Ints, Ints]:
    """The must-links and the cannot-links; see `Constraints.from_distances`."""
    for name, value in (("must_within", must_within), ("cannot_beyond", cannot_beyond)):
        (at_least(0) | one_of(None)).check(name, value)
    if must_within is None and cannot_beyond is None:
        raise ValueError("Give a rule: must_within, cannot_beyond or both.")
    near = -np.inf if must_within is None else must_within
    far = np.inf if cannot_beyond is None else cannot_beyond
    if near > far:
        raise ValueError("must_within is above cannot_beyond, so a pair could be of both kinds. Lower it.")
    points = check_points(X)
    n = len(points)
    sample = pdist(points[np.random.default_rng(0).permutation(n)[:SAMPLE]])
    expected = np.count_nonzero((sample <= near) | (sample > far)) / max(len(sample), 1) * n * (n - 1) / 2
    if expected > MAX_PAIRS:
        raise ValueError(
            f"This rule would make about {expected:,.0f} pairs, and the limit is {MAX_PAIRS:,}. Lower "
            "must_within, raise cannot_beyond, or use fewer points."
        )

    together = apart = np.empty((0, 2), dtype=np.int64)
    if cannot_beyond is not None:
        check_size("cannot_beyond", n, MAX_POINTS_FOR_FAR_PAIRS, "list the cannot-links yourself")
        blocks = (
            top + np.argwhere(np.triu(cdist(points[top : top + 256], points[top:]) > far))
            for top in range(0, n, 256)
        )
        apart = np.concatenate(list(blocks))
    if must_within is not None:
        together = np.unique(close_pairs(points, must_within), axis=0)
    return together, apart
