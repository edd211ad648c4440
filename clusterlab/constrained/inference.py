"""Suppose that true classes lie behind the cannot-links, and work out what they are.

Where features are vague and pairs many, legal clusterings are needles that a local search never meets. But
faint hints add up. This is EM for round clusters of equal width, with belief propagation as its E step.
"""

from collections.abc import Iterator

import numpy as np
from scipy.special import softmax

from ..arrays import Floats, Ints
from ..classic.centers import squared_distances
from ..constraints import Constraints
from .beliefs import reconcile
from .super_instances import SuperInstances

SWEEPS = 40
TINY = 1e-6  # Nothing is ruled out for good, not even a broken pair.
# How much of its own belief a group takes for granted in each round. In the end this forces a decision
# where many clusterings are legal (Braunstein and Zecchina's reinforcement, 2006).
REINFORCEMENT = np.linspace(-0.1, 0.2, 45).clip(0)


def infer(
    groups: SuperInstances, labels: Ints, n_clusters: int, rng: np.random.Generator
) -> Iterator[Floats]:
    """Round by round, each group's probability of each cluster, starting from a guess at the `labels`."""
    # In the order of their rows, the messages would swing together from one cluster to the next.
    pairs = Constraints(cannot_link=rng.permutation(groups.links.pairs))
    weights = groups.weights[:, None]
    beliefs: Floats = (np.eye(n_clusters)[labels] + 1 / n_clusters) / 2
    for reinforcement in REINFORCEMENT:
        shares = beliefs * weights
        costs = weights * squared_distances(groups.X, shares.T @ groups.X / shares.sum(axis=0)[:, None])
        variance = np.sum(beliefs * costs) / groups.X.size or 1.0
        tie_breaks = rng.normal(0, 0.01, costs.shape)
        priors = softmax(tie_breaks - costs / (2 * variance), axis=1) * beliefs**reinforcement
        beliefs = reconcile(priors + TINY, pairs, TINY, SWEEPS)[0]
        yield beliefs
