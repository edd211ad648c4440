"""What the factorisations share: non-negative features, a start from k-means, and the loop."""

from collections.abc import Generator
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Seed
from ...classic.kmeans import KMeans
from ...constraints import Constraints
from ...steps import Step

# Keeps a multiplicative update from dividing by zero.
TINY = 1e-12
CHECK_EVERY = 10


class Features(NamedTuple):
    """Turns any X into non-negative features of a standard size.

    Each column is scaled to 0..1, and a constant one to 0. With `complement` its mirror 1 − x is added, so
    that a low value is as much evidence as a high one. Last, all are multiplied by `gain`, which brings
    their variances to a sum of ½. A pair's weight then means the same with 4 features as with 400.
    """

    low: Floats
    span: Floats
    complement: bool
    gain: float

    @classmethod
    def of(cls, X: Floats, complement: bool) -> "Features":
        unit = cls(X.min(axis=0), np.ptp(X, axis=0), complement, 1.0)
        return unit._replace(gain=float(np.sqrt(0.5 / (unit(X).var(axis=0).sum() or 0.5))))

    def __call__(self, X: Floats) -> Floats:
        varies = self.span > 0
        scaled = np.clip((X - self.low) / np.where(varies, self.span, np.inf), 0, 1)
        return self.gain * (np.hstack([scaled, (1 - scaled) * varies]) if self.complement else scaled)


def kmeans_start(X: Floats, n_clusters: int, random_state: Seed) -> tuple[Floats, KMeans]:
    """Codes that lean towards each point's k-means cluster. None is 0, since a product never leaves 0."""
    kmeans = KMeans(n_clusters, n_init=10, random_state=random_state).fit(X)
    return (np.eye(n_clusters)[kmeans.labels_] + 0.2) / 1.2, kmeans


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
