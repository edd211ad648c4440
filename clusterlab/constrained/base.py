"""The estimators' common ground in the k-means family with pairs."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Ints, Seed
from ..classic.centers import cluster_means, own_distances, starting_centers
from ..classic.lloyd import Rule, best_of
from ..classic.nearest import nearest_center
from ..constraints import Constraints
from ..steps import PairClusterer, Step
from ..validation import ARRAY, one_of, whole


class PairKMeans(PairClusterer):
    """Lloyd's loop from several starts. A subclass says, in `_rules`, how pairs sway the assignment."""

    _allowed = {
        "n_clusters": whole(1),
        "init": one_of("k-means++", "random") | ARRAY,
        "n_init": whole(1),
        "max_iter": whole(1),
    }

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        init: Any = "k-means++",
        n_init: Any = 10,
        max_iter: int = 300,
        random_state: Seed = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.init = init
        self.n_init = n_init
        self.max_iter = max_iter
        self.random_state = random_state

    def _rules(self, X: Floats, pairs: Constraints, first_start: Floats) -> Callable[[], Rule]:
        """A function that makes a fresh rule for each start."""
        raise NotImplementedError

    def _starts(self, X: Floats, pairs: Constraints, rng: np.random.Generator) -> list[Floats]:
        """The means of must-link groups make better centres than points do, unless a pair is wrong."""
        if not isinstance(self.init, str):
            return [starting_centers(X, self.n_clusters, self.init, rng)]
        weights, groups = None, pairs.groups(len(X))
        count = int(groups.max()) + 1
        if self.n_clusters <= count < len(X) and pairs.contradiction() is None:
            X, weights = cluster_means(X, np.ones(len(X)), groups, count)
        return [starting_centers(X, self.n_clusters, self.init, rng, weights) for _ in range(self.n_init)]

    def _run(self, X: Floats, pairs: Constraints, watch: bool) -> Iterator[Step]:
        starts = self._starts(X, pairs, np.random.default_rng(self.random_state))
        best = yield from best_of(starts, self._rules(X, pairs, starts[0]), self.max_iter, watch)
        self.labels_, self.cluster_centers_, self.objective_, self.n_iter_ = best
        self.inertia_ = float(own_distances(X, best.centers, best.labels).sum())

    def predict(self, X: ArrayLike) -> Ints:
        """The cluster whose centre is nearest to each row. New rows have no pairs."""
        return nearest_center(self._check_predict(X), self.cluster_centers_)
