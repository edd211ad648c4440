"""The loop of multiplicative updates that the factorisations share, and its start from k-means."""

from collections.abc import Generator

import numpy as np

from ...arrays import Floats, Seed
from ...classic.kmeans import KMeans
from ...constraints import Constraints
from ...steps import Step

# Keeps a multiplicative update from dividing by zero.
TINY = 1e-12
CHECK_EVERY = 10


def kmeans_start(X: Floats, n_clusters: int, random_state: Seed) -> tuple[Floats, KMeans]:
    """Codes that lean towards each point's k-means cluster. None is 0, since a product never leaves 0."""
    kmeans = KMeans(n_clusters, n_init=10, random_state=random_state).fit(X)
    return (np.eye(n_clusters)[kmeans.labels_] + 0.2) / 1.2, kmeans


def like(large: Floats, factor: Floats) -> Floats:
    """`factor` in the precision of `large`. Their product takes most of a round, and half as long in single.

    A factor's entries shrink without end, and the processor is slow on the tiniest numbers: hence the 1e-15.
    """
    return factor.astype(np.promote_types(large.dtype, np.float32)) + 1e-15


def row_shares(table: Floats) -> Floats:
    """Each row scaled to sum to 1. A row of zeros is shared equally."""
    table = table + np.finfo(float).tiny
    return table / (table @ np.ones(table.shape[1]))[:, None]


class Factors:
    """The matrices of one run."""

    def memberships(self) -> Floats:
        """A row for each point, which sums to 1."""
        raise NotImplementedError

    def improve(self) -> None:
        """Update each matrix once, into new arrays."""
        raise NotImplementedError

    def objective(self) -> float:
        raise NotImplementedError

    def extras(self) -> dict[str, Floats]:
        """What else a step shows."""
        return {}


def settle(
    factors: Factors, pairs: Constraints, max_iter: int, tol: float, watch: bool
) -> Generator[Step, None, int]:
    """Improve until ten rounds move no membership by `tol`, and return the number of rounds.

    The objective is no guide to when to stop: without must-links it can go on falling, as one factor
    shrinks and the other grows, while the clusters stay as they are.
    """

    def step(caption: str) -> Step:
        memberships = factors.memberships()
        labels = memberships.argmax(axis=1)
        caption += f"; {pairs.violations(labels)} of {len(pairs)} pairs are broken." if len(pairs) else "."
        return Step(labels, caption, factors.objective(), {"memberships": memberships, **factors.extras()})

    if watch:
        yield step("Start")
    checked = factors.memberships()
    for n_iter in range(1, max_iter + 1):
        factors.improve()
        if watch:
            yield step(f"Round {n_iter}: each matrix is updated in turn")
        if n_iter % CHECK_EVERY == 0:
            before, checked = checked, factors.memberships()
            if np.abs(checked - before).max() < tol:
                break
    return n_iter
