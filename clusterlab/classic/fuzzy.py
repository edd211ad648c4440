"""Fuzzy c-means (Bezdek, "Pattern recognition with fuzzy objective function algorithms", 1981)."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Ints, Seed
from ..steps import Clusterer, Step
from ..validation import ARRAY, above, at_least, one_of, whole
from .centers import squared_distances, starting_centers


def fuzzy_memberships(X: Floats, centers: Floats, fuzzifier: float) -> Floats:
    """How much each point (row) belongs to each cluster (column). Every row sums to 1."""
    return _share_out(X, centers, fuzzifier)[0]


def fuzzy_centers(X: Floats, memberships: Floats, fuzzifier: float) -> Floats:
    """Each cluster's mean of all points, weighted by membership to the power `fuzzifier`."""
    return _weighted_means(X, (memberships / memberships.max()) ** fuzzifier)


def _share_out(X: Floats, centers: Floats, fuzzifier: float) -> tuple[Floats, Floats]:
    """The memberships, and weights in proportion to membership to the power `fuzzifier`."""
    squared = squared_distances(centers, X)  # A row for each cluster: NumPy is fast along long rows.
    squared += np.finfo(float).tiny  # A point on a centre then belongs to that centre alone.
    # Ratios to the nearest centre are at most 1, so no power of them overflows.
    ratios = np.divide(squared.min(axis=0), squared, out=squared)
    shares = ratios ** (1 / (fuzzifier - 1))
    totals = shares.sum(axis=0)
    # Powers are slow, and share^fuzzifier is just share · ratio.
    weights = np.multiply(ratios, shares, out=ratios)
    weights *= (totals.min() / totals) ** fuzzifier
    shares *= 1 / totals
    return shares.T, weights.T


def _weighted_means(X: Floats, weights: Floats) -> Floats:
    totals = weights.sum(axis=0)
    means = weights.T @ X / np.where(totals > 0, totals, 1)[:, None]
    if not totals.all():
        means[totals == 0] = X.mean(axis=0)  # A cluster with no members starts again from the middle.
    return means


def fuzzy_objective(X: Floats, centers: Floats, memberships: Floats, fuzzifier: float) -> float:
    """J, the sum of squared distances to all centres, weighted as in `fuzzy_centers`."""
    return float(np.sum(memberships.T**fuzzifier * squared_distances(centers, X)))


class FuzzyCMeans(Clusterer):
    """k-means in which every point belongs to every cluster, by a share that falls with distance.

    `fuzzifier` sets how soft the borders are: near 1 they are hard, as in k-means, and a large value makes
    all shares equal. `init` is "k-means++", "random" or an array of centres. A run ends when no membership
    moves by `tol`, or after `max_iter` rounds, each taking time n·k·d. With tens of features the centres
    can all drift to the mean of the data; a fuzzifier nearer 1 keeps them apart.

    `memberships_` has a row for each point, `labels_` the place of its largest entry, and `objective_` is J.

    >>> FuzzyCMeans(n_clusters=2, init=[[0], [9]]).fit([[0], [1], [5], [9], [10]]).memberships_[2].round(2)
    array([0.5, 0.5])
    """

    _allowed = {
        "n_clusters": whole(1),
        "fuzzifier": above(1),
        "init": one_of("k-means++", "random") | ARRAY,
        "max_iter": whole(1),
        "tol": at_least(0),
    }

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        fuzzifier: float = 2.0,
        init: Any = "k-means++",
        max_iter: int = 300,
        tol: float = 1e-4,
        random_state: Seed = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.fuzzifier = fuzzifier
        self.init = init
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state

    def _run(self, X: Floats, watch: bool) -> Iterator[Step]:
        def step(caption: str) -> Step:
            objective = fuzzy_objective(X, centers, memberships, self.fuzzifier)
            extras = {"centers": centers, "memberships": memberships}
            return Step(memberships.argmax(axis=1), caption, objective, extras)

        centers = starting_centers(X, self.n_clusters, self.init, np.random.default_rng(self.random_state))
        # A start on a data point gives that point full membership, which under a high fuzzifier outweighs
        # all the others and pins the centre there. So drawn centres first move to the means of their cells.
        if isinstance(self.init, str):
            centers = fuzzy_centers(X, fuzzy_memberships(X, centers, 1.01), 1.01)
        memberships, weights = _share_out(X, centers, self.fuzzifier)
        if watch:
            yield step(f"Start: each point is shared among {self.n_clusters} centres by its distances.")
        for n_iter in range(1, self.max_iter + 1):
            centers, previous = _weighted_means(X, weights), memberships
            memberships, weights = _share_out(X, centers, self.fuzzifier)
            change = np.abs(memberships - previous).max()
            if watch:
                yield step(f"Round {n_iter}: centres move, and memberships change by up to {change:.2g}.")
            if change < self.tol:
                break
        self.cluster_centers_, self.memberships_, self.n_iter_ = centers, memberships, n_iter
        self.labels_ = memberships.argmax(axis=1)
        self.objective_ = fuzzy_objective(X, centers, memberships, self.fuzzifier)

    def predict_proba(self, X: ArrayLike) -> Floats:
        """The memberships of each row. They sum to 1, but come from no model of chance."""
        return fuzzy_memberships(self._check_predict(X), self.cluster_centers_, self.fuzzifier)

    def predict(self, X: ArrayLike) -> Ints:
        """The cluster in which each row has its largest membership."""
        return self.predict_proba(X).argmax(axis=1)
