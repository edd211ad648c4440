"""k-medoids by PAM (Kaufman and Rousseeuw, "Finding Groups in Data", 1990).

Swaps are priced and made as in FasterPAM (Schubert and Rousseeuw, Information Systems 2021).
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ..arrays import Floats, Ints, Seed
from ..distances import Metric
from ..jit import kernel
from ..steps import Step
from ..validation import ARRAY, one_of, whole
from .by_distance import DistanceClusterer


class KMedoids(DistanceClusterer):
    """Choose `n_clusters` of the points, the medoids, so that the sum of distances to them is small.

    That sum, `inertia_`, is not squared, so outliers pull less than in k-means. `metric` is any of
    `cl.distances`, or "precomputed". `init` is "build" (greedy, and the same every time), "random" or row
    numbers. A medoid is then swapped for another point until no swap helps, or `max_iter` swaps are made.
    The medoids are rows `medoid_indices_`; `cluster_centers_` holds those rows, with categories as codes.
    Time and memory grow as n², so it takes at most 10,000 points.

    >>> KMedoids(n_clusters=2).fit([[0], [1], [2], [10], [11], [15]]).medoid_indices_
    array([1, 4])
    """

    _allowed = DistanceClusterer._allowed | {
        "n_clusters": whole(1),
        "init": one_of("build", "random") | ARRAY,
        "max_iter": whole(0),
    }

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        metric: Metric = "euclidean",
        p: float = 2,
        init: Any = "build",
        max_iter: int = 10_000,
        random_state: Seed = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.metric = metric
        self.p = p
        self.init = init
        self.max_iter = max_iter
        self.random_state = random_state

    def _run(self, X: Floats, watch: bool) -> Iterator[Step]:
        distances = self._square(X)

        def step(phase: str, caption: str) -> Step:
            extras = {"centers": X[medoids], "medoids": medoids.copy(), "phase": phase}
            return Step(labels, caption, float(first.sum()), extras)

        medoids = self._start(distances)
        labels, first, second = _two_nearest(distances, medoids)
        if watch:
            yield step("start", f"Start from {len(medoids)} medoids. Each point joins the nearest.")
        newcomer, n_swaps = -1, 0
        while n_swaps < self.max_iter:
            cluster, newcomer = _next_swap(distances, labels, first, second, len(medoids), newcomer + 1)
            if cluster < 0:
                break
            leaver, medoids[cluster] = medoids[cluster], newcomer
            labels, first, second = _two_nearest(distances, medoids)
            n_swaps += 1
            if watch:
                yield step("swap", f"Swap: point {newcomer} replaces medoid {leaver}, and the cost falls.")
        self.labels_, self.medoid_indices_, self.cluster_centers_ = labels, medoids, X[medoids]
        self.inertia_, self.n_iter_ = float(first.sum()), min(n_swaps + 1, self.max_iter)
        if watch:
            at_limit = n_swaps == self.max_iter
            yield step("done", "Stopped at the limit on swaps." if at_limit else "No swap helps: converged.")

    def _start(self, distances: Floats) -> Ints:
        n, k = len(distances), self.n_clusters
        if not isinstance(self.init, str):
            rows = np.array(self.init)
            if rows.shape != (k,) or rows.dtype.kind not in "iu" or len(np.intersect1d(rows, range(n))) < k:
                raise ValueError(f"init needs {k} different row numbers from 0 to {n - 1}, not {self.init}.")
            return rows.astype(np.int64)
        if self.init == "random":
            return np.random.default_rng(self.random_state).choice(n, k, replace=False)
        # PAM's "build": each new medoid is the point that lowers the cost most.
        medoids: list[int] = []
        nearest = np.full(n, np.inf)
        for _ in range(k):
            costs = _costs_with_each(distances, nearest)
            costs[medoids] = np.inf
            medoids.append(int(np.argmax(costs <= costs.min() * (1 + 1e-12))))  # Ties go to the first.
            nearest = np.minimum(nearest, distances[medoids[-1]])
        return np.sort(medoids)

    def predict(self, X: Any) -> Ints:
        """The cluster of each row's nearest medoid. Precomputed rows hold distances to the fitted points."""
        rows = self._check_predict(X)
        if self.metric == "precomputed":
            return rows[:, self.medoid_indices_].argmin(axis=1)
        return self._distance.across(rows, self.cluster_centers_).argmin(axis=1)


def _two_nearest(distances: Floats, medoids: Ints) -> tuple[Ints, Floats, Floats]:
    """Each point's cluster, its distance to that medoid, and its distance to the next nearest."""
    table = distances[medoids]
    labels = table.argmin(axis=0)
    labels[medoids] = np.arange(len(medoids))  # Even where two medoids lie at distance zero.
    own = labels, np.arange(len(labels))
    first = table[own]
    table[own] = np.inf
    return labels, first, table.min(axis=0)


@kernel
def _costs_with_each(distances: Floats, nearest: Floats) -> Floats:
    """What the cost would be with each point as one more medoid."""
    costs = np.empty(len(nearest))
    for candidate in range(len(nearest)):
        total = 0.0
        for point in range(len(nearest)):
            total += min(distances[candidate, point], nearest[point])
        costs[candidate] = total
    return costs


@kernel
def _next_swap(
    distances: Floats, labels: Ints, first: Floats, second: Floats, k: int, start: int
) -> tuple[int, int]:
    """The first point from `start` on that is worth swapping in, as (cluster, point), or else (-1, -1)."""
    n, losses = len(labels), np.empty(k)
    for offset in range(n):
        candidate = (start + offset) % n
        losses[:] = 0.0
        gain = 0.0
        for point in range(n):
            distance = distances[candidate, point]
            best = min(distance, first[point])
            gain += first[point] - best  # From adding the candidate,
            losses[labels[point]] += min(distance, second[point]) - best  # then dropping its own medoid.
        cheapest = 0
        for cluster in range(k):
            cheapest = cluster if losses[cluster] < losses[cheapest] else cheapest
        if gain > losses[cheapest] * (1 + 1e-10):  # Rounding must not trade equals for ever.
            return cheapest, candidate
    return -1, -1
