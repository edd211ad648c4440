"""How answers and cluster probabilities bear on each other, when some answers are wrong.

Rows i and j share a cluster with probability s = Σ_c p_ic·p_jc. If the share ε of answers is wrong, the
answer is "together" with probability ε + (1 − 2ε)·s.
"""

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...constraints import Constraints
from ...jit import kernel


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


def reconcile(probabilities: Floats, pairs: Constraints, error: float) -> tuple[Floats, Floats]:
    """The probabilities once the answers are known, and for each answer the chance that it is wrong.

    This is belief propagation (Pearl, 1988), which is exact unless the pairs form a loop.
    """
    # A pair of weight 2 counts as the same answer given twice.
    errors = 1 / (1 + np.exp(np.minimum(pairs.weights * np.log((1 - error) / error), 25)))
    if_together = np.where(pairs.must, 1 - errors, errors)
    beliefs = np.array(probabilities, order="C")
    messages = np.ones((len(pairs), 2, beliefs.shape[1]))
    together = np.empty(len(pairs))
    _propagate(beliefs, pairs.pairs, if_together, messages, np.empty(messages.shape[1:]), together)
    agree = np.where(pairs.must, together, 1 - together).clip(0, 1)
    return beliefs, errors * (1 - agree) / (errors * (1 - agree) + (1 - errors) * agree)


@kernel
def _propagate(
    beliefs: Floats, ends: Ints, if_together: Floats, messages: Floats, without: Floats, together: Floats
) -> None:
    k = beliefs.shape[1]
    for _ in range(12):
        change = 0.0
        for pair in range(len(ends)):
            for end in range(2):  # What would each end believe without this answer?
                total = 0.0
                for c in range(k):
                    without[end, c] = beliefs[ends[pair, end], c] / messages[pair, end, c]
                    total += without[end, c]
                for c in range(k):
                    without[end, c] /= total
            together[pair] = 0.0
            for c in range(k):
                together[pair] += without[0, c] * without[1, c]
            yes, no = if_together[pair], 1 - if_together[pair]
            total = no + (yes - no) * together[pair]
            for end in range(2):  # Each tells the other, through the answer.
                for c in range(k):
                    messages[pair, end, c] = no + (yes - no) * without[1 - end, c]
                    belief = max(without[end, c] * messages[pair, end, c] / total, 1e-200)
                    change = max(change, abs(belief - beliefs[ends[pair, end], c]))
                    beliefs[ends[pair, end], c] = belief
        if change < 1e-3:
            break
