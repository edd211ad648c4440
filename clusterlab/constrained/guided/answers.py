"""How answers and cluster probabilities bear on each other, when some answers are wrong.

Rows i and j share a cluster with probability s = Σ_c p_ic·p_jc. If the share ε of answers is wrong, the
answer is "together" with probability ε + (1 − 2ε)·s.
"""

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...constraints import Constraints


def likelihoods(first: Floats, second: Floats, must: Bools, error: Floats | float) -> Floats:
    """The probability of each answer, given the cluster probabilities of its two ends."""
    together = np.einsum("pc,pc->p", first, second).clip(0, 1)
    return error + (1 - 2 * error) * np.where(must, together, 1 - together)


def renumbered(pairs: Constraints, rows: Ints) -> Constraints:
    """The same pairs, for a table that holds only the given sorted `rows`."""
    return Constraints.from_arrays(rows.searchsorted(pairs.pairs), pairs.must, pairs.weights)


def soften(scores: Floats, sharpness: float = 1.0) -> Floats:
    """A softmax with heavy tails: no view is ever so sure of a row that answers cannot move it."""
    # Like exp(-gap) while the gap to the best score is small, but it fades only as a fourth power.
    odds = 1 / (1 + sharpness / 4 * (scores.max(axis=1, keepdims=True) - scores))
    odds = np.square(np.square(odds))
    return odds / odds.sum(axis=1, keepdims=True)
