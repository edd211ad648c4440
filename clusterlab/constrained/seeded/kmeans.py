"""Seeded k-means (Basu, Banerjee and Mooney, "Semi-supervised clustering by seeding", ICML 2002)."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from ...arrays import Floats, Ints, Seed, ranks
from ...classic.centers import cluster_means, kmeans_plus_plus
from ...classic.lloyd import best_of
from ...classic.nearest import Nearest, nearest_center
from ...steps import SeedClusterer, Step
from ...validation import one_of, whole


class Pinned(Nearest):
    """Seeds stay in the cluster of their class, and every other point joins its nearest centre."""

    def __init__(self, X: Floats, seeds: Ints) -> None:
        super().__init__(X)
        self.seeds, self.pinned = seeds, np.flatnonzero(seeds >= 0)
        self.own[self.pinned] = -np.inf  # No other centre can beat that, so `Nearest` passes them by.

    def assign(self, centers: Floats, labels: Ints) -> int:
        placed = np.count_nonzero(labels[self.pinned] < 0)
        labels[self.pinned] = self.seeds[self.pinned]
        return int(placed) + super().assign(centers, labels)

    def worst_served(self, centers: Floats, labels: Ints) -> Ints:
        """Seeds come last, since they are not free to join an empty cluster."""
        order = super().worst_served(centers, labels)
        return order[np.argsort(self.seeds[order] >= 0, kind="stable")]


class SeededKMeans(SeedClusterer):
    """k-means whose centre c starts at the mean of the seeds of class c.

    Seeds may change cluster afterwards, so a wrong one does little harm. If `pinned` they never do: the
    paper calls that form constrained k-means. A class with no seed gets its centre from k-means++, and
    then the best of `n_init` starts is kept. With no seeds at all this is `KMeans`. Like it, it measures
    X as given, so standardise columns that have unlike units. Each round takes time n·k·d at most.

    >>> SeededKMeans(n_clusters=2).fit([[0], [1], [10], [12]], seeds=[1, -1, -1, 0]).labels_
    array([1, 1, 0, 0])
    """

    _allowed = {
        "n_clusters": whole(1),
        "pinned": one_of(False, True),
        "n_init": whole(1),
        "max_iter": whole(1),
    }

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        pinned: bool = False,
        n_init: int = 3,
        max_iter: int = 300,
        random_state: Seed = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.pinned = pinned
        self.n_init = n_init
        self.max_iter = max_iter
        self.random_state = random_state

    def _run(self, X: Floats, seeds: Ints, watch: bool) -> Iterator[Step]:
        k, known = self.n_clusters, seeds >= 0
        if seeds.max() >= k:
            raise ValueError(
                f"A seed has class {seeds.max()}, but n_clusters={k} allows only 0 to {k - 1}. Number the "
                "classes from 0, or ask for more clusters."
            )
        means, sizes = cluster_means(X[known], np.ones(known.sum()), seeds[known], k)
        starts = [means]
        if not sizes.all():
            rng, seeded = np.random.default_rng(self.random_state), sizes > 0
            places = ranks(~seeded)  # k-means++ lists the seeded ones first.
            starts = [kmeans_plus_plus(X, k, rng, chosen=means[seeded])[places] for _ in range(self.n_init)]
        best = yield from best_of(
            starts, lambda: Pinned(X, seeds) if self.pinned else Nearest(X), self.max_iter, watch
        )
        self.labels_, self.cluster_centers_, self.inertia_, self.n_iter_ = best

    def predict(self, X: ArrayLike) -> Ints:
        """The cluster whose centre is nearest to each row."""
        return nearest_center(self._check_predict(X), self.cluster_centers_)
