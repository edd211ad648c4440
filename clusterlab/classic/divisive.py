"""Top-down hierarchies: DIANA (Kaufman and Rousseeuw, 1990), bisecting k-means (Steinbach et al., 2000)."""

from collections.abc import Iterator
from sys import maxsize

import numpy as np
from sklearn.utils.validation import check_is_fitted

from ..arrays import Bools, Floats, Ints, Seed
from ..distances import MAX_MATRIX_ROWS, Metric
from ..jit import kernel
from ..steps import Step
from ..validation import one_of, whole
from .by_distance import DistanceClusterer
from .kmeans import KMeans


class Divisive(DistanceClusterer):
    """Start with one cluster, and split the widest in two until there are `n_clusters`.

    With `split="diana"` the widest has the largest diameter. Its most remote point starts a splinter group,
    and others defect while they are nearer on average to the splinter. That takes any `metric` of
    `cl.distances` and at most 10,000 points. With `split="kmeans"` the widest has the largest SSE and 2-means
    splits it: Euclidean only, but for any number of points.

    Split t takes cluster t + 1 out of cluster `parents_[t]`, whose diameter or SSE was `heights_[t]`.

    >>> Divisive(n_clusters=3).fit([[0], [2], [5], [9], [14.5]]).labels_
    array([0, 0, 0, 2, 1])
    """

    _allowed = DistanceClusterer._allowed | {"n_clusters": whole(1), "split": one_of("diana", "kmeans")}
    _instead = 'split="kmeans"'

    def __init__(
        self,
        n_clusters: int = 2,
        *,
        split: str = "diana",
        metric: Metric = "euclidean",
        p: float = 2,
        random_state: Seed = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.split = split
        self.metric = metric
        self.p = p
        self.random_state = random_state

    def _most_points(self) -> int:
        return MAX_MATRIX_ROWS if self.split == "diana" else maxsize

    def _run(self, X: Floats, watch: bool) -> Iterator[Step]:
        if self.split == "kmeans" and self.metric != "euclidean":
            raise ValueError('split="kmeans" takes means, so it needs metric="euclidean". Use split="diana".')
        rule = _Diana(self._square(X)) if self.split == "diana" else _Bisecting(X, self.random_state)
        labels = np.zeros(len(X), dtype=np.int64)
        widths, parents, heights = [rule.width(np.arange(len(X)))], [], []
        if watch:
            yield Step(labels.copy(), f"Start: all {len(X)} points are one cluster.", widths[0])
        for new in range(1, self.n_clusters):
            old = int(np.argmax(widths))
            if widths[old] == 0:
                raise ValueError(f"Under this metric only {new} points differ. Ask for fewer clusters.")
            parents.append(old)
            heights.append(widths[old])
            members = np.flatnonzero(labels == old)
            leaving = rule.splinter(members)
            labels[members[leaving]] = new
            widths[old] = rule.width(members[~leaving])
            widths.append(rule.width(members[leaving]))
            if watch:
                caption = (
                    f"Split {new}: {leaving.sum()} of {len(members)} points leave cluster {old}, which had "
                    f"the largest {rule.measure}, {heights[-1]:.3g}."
                )
                yield Step(labels.copy(), caption, max(widths))
        self.labels_, self.parents_, self.heights_ = labels, np.array(parents, dtype=int), np.array(heights)

    def cut(self, n_clusters: int) -> Ints:
        """The labels at the earlier moment when there were `n_clusters`."""
        check_is_fitted(self, "labels_")
        whole(1).check("n_clusters", n_clusters)
        ancestors = np.arange(len(self.parents_) + 1)
        if n_clusters > len(ancestors):
            raise ValueError(f"Splitting stopped at {len(ancestors)} clusters. Fit again with more.")
        for cluster in range(n_clusters, len(ancestors)):
            ancestors[cluster] = ancestors[self.parents_[cluster - 1]]
        return ancestors[self.labels_]


class _Diana:
    measure = "diameter"

    def __init__(self, distances: Floats) -> None:
        self.distances = distances

    def width(self, members: Ints) -> float:
        return _measure_within(self.distances, members)[1]

    def splinter(self, members: Ints) -> Bools:
        to_all = _measure_within(self.distances, members)[0]
        to_splinter, leaving = np.zeros(len(members)), np.zeros(len(members), dtype=bool)
        for n_gone in range(len(members) - 1):
            to_rest = (to_all - to_splinter) / (len(members) - n_gone - 1)
            urge = to_rest - to_splinter / max(n_gone, 1)
            defector = urge.argmax()
            if urge[defector] <= 1e-12 * to_rest[defector]:  # A tie, up to rounding, stays.
                break
            leaving[defector], to_all[defector] = True, -np.inf  # It must not be chosen again.
            to_splinter += self.distances[members[defector]].take(members)
        return leaving


@kernel
def _measure_within(distances: Floats, members: Ints) -> tuple[Floats, float]:
    """Each member's sum of distances to the others, and the largest of all those distances."""
    totals, diameter = np.zeros(len(members)), 0.0
    for i in range(len(members)):
        total, row = 0.0, distances[members[i]]
        for j in range(i):
            distance = row[members[j]]
            total += distance
            totals[j] += distance
            diameter = max(diameter, distance)
        totals[i] = total
    return totals, diameter


class _Bisecting:
    measure = "SSE"

    def __init__(self, X: Floats, random_state: Seed) -> None:
        self.X, self.two_means = X, KMeans(2, random_state=np.random.default_rng(random_state))

    def width(self, members: Ints) -> float:
        offsets = self.X[members] - self.X[members[0]]  # Identical points then give exactly zero.
        return float(offsets.var(axis=0).sum() * len(members))

    def splinter(self, members: Ints) -> Bools:
        halves = self.two_means.fit(self.X[members] - self.X[members[0]]).labels_
        return halves != halves[0]
