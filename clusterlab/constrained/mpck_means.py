"""MPCK-Means: PCK-Means that also learns how to measure (Bilenko, Basu and Mooney, ICML 2004).

With ‖v‖² = vᵀAv for the learnt matrix A, and Δ the difference between the two ends of a pair, it lowers

    Σ points (‖x − centre‖² − ln det A) + Σ broken must-links w‖Δ‖² + Σ broken cannot-links w(‖Δ*‖² − ‖Δ‖²),

where Δ* belongs to the two points that are farthest apart.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Ints, Seed
from ..classic.centers import own_distances, squared_distances
from ..classic.lloyd import lloyd
from ..classic.nearest import nearest_center
from ..constraints import Constraints
from ..steps import Step
from ..validation import at_least, one_of
from .base import PairKMeans
from .fined_moves import FinedMoves, trust
from .table_rule import TableRule

# No direction counts as narrower than this share of a feature's range. Without a floor, a feature that is
# nearly constant, such as a corner pixel, would get a weight without bound.
MIN_SPREAD = 0.05
USUAL_SPREAD = 0.2  # The standard deviation of an ordinary feature, as a share of its range.
MAX_METRIC_UPDATES = 30
MAX_FULL_FEATURES = 2000


class LearntMetric(FinedMoves):
    """Keeps `stretch`, with A = stretch·stretchᵀ: a matrix, or a vector when A is diagonal."""

    def __init__(self, X: Floats, pairs: Constraints, penalty: float, full: bool) -> None:
        super().__init__(X, pairs, np.empty(0))
        self.pair_weights, self.full, self.updates = penalty * pairs.weights, full, 0
        self._adopt(np.eye(X.shape[1]) if full else np.ones(X.shape[1]))

    def _adopt(self, stretch: Floats) -> None:
        self.stretch = stretch
        self.stretched = Z = stretch_rows(self.X, stretch)
        # The farthest point from the farthest point stands in for the farthest pair, which costs n².
        one = squared_distances(Z[:1], Z).argmax()
        other = squared_distances(Z[[one]], Z).argmax()
        self.widest = self.X[one] - self.X[other]
        lengths = _squared_lengths(Z, self.pairs.pairs)
        slack = np.maximum(((Z[one] - Z[other]) ** 2).sum() - lengths, 0)
        self.fines = self.pair_weights * np.where(self.pairs.must, lengths, slack)
        self.table = TableRule(Z)

    def costs(self, centers: Floats) -> Floats:
        return self.table.distances(stretch_rows(centers, self.stretch))

    def update(self, centers: Floats, labels: Ints) -> Floats:
        centers = super().update(centers, labels)
        self.updates += 1
        if self.updates <= MAX_METRIC_UPDATES:  # Δ* can flip back and forth. A fixed metric must converge.
            self._learn(centers, labels)
        return centers

    def _learn(self, centers: Floats, labels: Ints) -> None:
        """Set the gradient to zero: A is the inverse of the spread in clusters and in broken pairs."""
        broken = self.pairs.broken(labels)
        first, second = self.pairs.pairs[broken].T
        signed = np.where(self.pairs.must, self.pair_weights, -self.pair_weights)[broken]
        spread = (
            self._scatter(self.X - centers[labels], self.weights)
            + self._scatter(self.X[first] - self.X[second], signed)
            + self._scatter(self.widest[None], -signed[signed < 0].sum(keepdims=True))
        ) / len(self.X)
        variances, directions = np.linalg.eigh(spread) if self.full else (spread, 1.0)
        self._adopt(directions / np.sqrt(np.maximum(variances, MIN_SPREAD**2)))

    def _scatter(self, rows: Floats, weights: Floats) -> Floats:
        return (rows.T * weights) @ rows if self.full else weights @ rows**2

    def objective(self, centers: Floats, labels: Ints) -> float:
        errors = own_distances(self.stretched, stretch_rows(centers, self.stretch), labels).sum()
        log_det = 2 * (np.linalg.slogdet(self.stretch)[1] if self.full else np.log(self.stretch).sum())
        return float(errors - len(labels) * log_det + self.fines @ self.pairs.broken(labels))

    def step(self, centers: Floats, labels: Ints, phase: str, caption: str) -> Step:
        if phase == "update":
            caption = "Update: centres move, and directions in which clusters are narrow count for more."
        step = super().step(centers, labels, phase, caption)
        return replace(step, extras=step.extras | {"stretch": self.stretch})


def stretch_rows(rows: Floats, stretch: Floats) -> Floats:
    return rows @ stretch if stretch.ndim == 2 else rows * stretch


def _squared_lengths(Z: Floats, pairs: Ints) -> Floats:
    """A block of pairs at a time, so that memory does not grow as pairs times features."""
    blocks = np.array_split(pairs, len(pairs) // 4096 + 1)
    return np.concatenate([own_distances(Z[block[:, 0]], Z, block[:, 1].copy()) for block in blocks])


class MPCKMeans(PairKMeans):
    """k-means with soft pairs that learns one distance for all clusters: √((x − y)ᵀ `metric_` (x − y)).

    `metric="diagonal"` learns a weight for each feature, and "full" also learns slanted directions. It
    starts from features scaled to their range, so their units do not matter. A broken must-link costs more
    the farther apart its ends are, and a broken cannot-link the closer they are; `penalty` and the pair's
    weight multiply that. "auto" is 1, or ¼ if the pairs contradict each other.

    `metric_` is the matrix, or its diagonal. `X @ stretch_`, or `X * stretch_` for a diagonal, maps points to
    where the learnt distance is the ordinary one. "full" takes at most 2,000 features.

    >>> X = [[0, 0], [0, 50], [0, 100], [1, 0], [1, 50], [1, 100]]
    >>> pairs = Constraints(must_link=[(0, 2)], cannot_link=[(0, 3)])
    >>> labels = MPCKMeans(n_clusters=2, random_state=0).fit(X, constraints=pairs).labels_
    >>> (labels == labels[0]).tolist()
    [True, True, True, False, False, False]
    """

    _allowed = PairKMeans._allowed | {
        "penalty": at_least(0) | one_of("auto"),
        "metric": one_of("diagonal", "full"),
    }

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        metric: str = "diagonal",
        penalty: float | str = "auto",
        init: Any = "k-means++",
        n_init: int = 10,
        max_iter: int = 300,
        random_state: Seed = None,
    ) -> None:
        super().__init__(n_clusters, init=init, n_init=n_init, max_iter=max_iter, random_state=random_state)
        self.metric = metric
        self.penalty = penalty

    def _run(self, X: Floats, pairs: Constraints, watch: bool) -> Iterator[Step]:
        if self.metric == "full" and X.shape[1] > MAX_FULL_FEATURES:
            raise ValueError(
                f"A full metric takes at most {MAX_FULL_FEATURES:,} features, not {X.shape[1]:,}. Use "
                "metric='diagonal', or reduce them with sklearn.decomposition.PCA."
            )
        low, span = X.min(axis=0), np.ptp(X, axis=0)
        span[span == 0] = 1
        # A feature that seldom leaves one value would seem a perfect guide, so count its range as wider.
        span *= np.maximum(1, USUAL_SPREAD / np.maximum((X / span).std(axis=0), 1e-3))
        unit_box = (X - low) / span
        starts = self._starts(unit_box, pairs, np.random.default_rng(self.random_state))
        if not isinstance(self.init, str):
            starts = [(starts[0] - low) / span]
        penalty = self.penalty_ = trust(pairs) if self.penalty == "auto" else float(self.penalty)
        full = self.metric == "full"

        def in_units_of_X(stretch: Floats) -> Floats:
            return stretch / (span[:, None] if full else span)

        # The metric belongs to the result, so this is `best_of` with the winner's rule kept.
        best, winner = None, starts[0]
        for start in starts:
            rule = LearntMetric(unit_box, pairs, penalty, full)
            solution = yield from lloyd(rule, start, self.max_iter, watch=False)
            if best is None or solution.objective < best.objective:
                best, winner = solution, start
                self.labels_, centers, self.objective_, self.n_iter_ = solution
                self.cluster_centers_, self.stretch_ = low + centers * span, in_units_of_X(rule.stretch)
        self.metric_ = self.stretch_ @ self.stretch_.T if full else self.stretch_**2
        self.inertia_ = float(own_distances(X, self.cluster_centers_, self.labels_).sum())
        if watch:
            rule = LearntMetric(unit_box, pairs, penalty, full)
            for step in lloyd(rule, winner, self.max_iter, watch):
                centers, stretch = low + step.extras["centers"] * span, in_units_of_X(step.extras["stretch"])
                yield replace(step, extras=step.extras | {"centers": centers, "stretch": stretch})

    def predict(self, X: ArrayLike) -> Ints:
        """The cluster whose centre is nearest to each row under the learnt distance."""
        points = stretch_rows(self._check_predict(X), self.stretch_)
        return nearest_center(points, stretch_rows(self.cluster_centers_, self.stretch_))
