"""Belief propagation (Pearl, 1988): the ends of each pair tell each other where they probably are.

It is exact unless the pairs form a loop, and close to it while loops are long.
"""

import numpy as np

from ..arrays import Floats, Ints
from ..constraints import Constraints
from ..jit import kernel


def reconcile(
    probabilities: Floats, pairs: Constraints, error: float, sweeps: int = 12
) -> tuple[Floats, Floats]:
    """The probabilities once the answers are known, and for each answer the chance that it is wrong."""
    # A pair of weight 2 counts as the same answer given twice.
    errors = 1 / (1 + np.exp(np.minimum(pairs.weights * np.log((1 - error) / error), 25)))
    if_together = np.where(pairs.must, 1 - errors, errors)
    beliefs = np.array(probabilities, order="C")
    messages = np.ones((len(pairs), 2, beliefs.shape[1]))
    together = np.empty(len(pairs))
    _propagate(beliefs, pairs.pairs, if_together, messages, np.empty(messages.shape[1:]), together, sweeps)
    agree = np.where(pairs.must, together, 1 - together).clip(0, 1)
    return beliefs, errors * (1 - agree) / (errors * (1 - agree) + (1 - errors) * agree)


@kernel
def _propagate(
    beliefs: Floats,
    ends: Ints,
    if_together: Floats,
    messages: Floats,
    without: Floats,
    together: Floats,
    sweeps: int,
) -> None:
    k = beliefs.shape[1]
    for _ in range(sweeps):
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
