"""COP-k-Means: k-means that breaks no pair (Wagstaff, Cardie, Rogers and Schrödl, ICML 2001)."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Ints, Seed
from ..classic.centers import starting_centers
from ..classic.lloyd import lloyd
from ..classic.nearest import nearest_center
from ..constraints import Constraints
from ..steps import PairClusterer, Step
from ..validation import ARRAY, one_of, whole
from .errors import ImpossibleError
from .greedy_pass import textbook_run
from .legal_moves import LegalMoves
from .super_instances import SuperInstances


class COPKMeans(PairClusterer):
    """k-means under hard constraints: the result breaks no pair."""

    _allowed = {
        "n_clusters": whole(1),
        "algorithm": one_of("search", "textbook"),
        "init": one_of("k-means++", "random") | ARRAY,
        "n_init": whole(1) | one_of("auto"),
        "max_iter": whole(1),
    }

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        algorithm: str = "search",
        init: Any = "k-means++",
        n_init: int | str = "auto",
        max_iter: int = 300,
        random_state: Seed = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.algorithm = algorithm
        self.init = init
        self.n_init = n_init
        self.max_iter = max_iter
        self.random_state = random_state

    def _run(self, X: Floats, pairs: Constraints, watch: bool) -> Iterator[Step]:
        groups = SuperInstances(X, pairs)
        if len(groups) < self.n_clusters:
            raise ImpossibleError(
                f"The must-links leave only {len(groups)} group(s) of points, so {self.n_clusters} clusters "
                "are impossible. Ask for fewer clusters."
            )
        for step in self._cluster(groups, watch):
            yield groups.for_rows(step)

    def _cluster(self, groups: SuperInstances, watch: bool) -> Iterator[Step]:
        rng = np.random.default_rng(self.random_state)
        centers = starting_centers(groups.X, self.n_clusters, self.init, rng, groups.weights)
        if self.algorithm == "textbook":
            best = yield from textbook_run(groups, centers, self.max_iter, watch)
        else:
            best = yield from lloyd(LegalMoves(groups, rng), centers, self.max_iter, watch)
        self.labels_, self.cluster_centers_ = best.labels[groups.group_of], best.centers
        self.inertia_, self.n_iter_ = best.objective + groups.scatter, best.n_iter

    def predict(self, X: ArrayLike) -> Ints:
        """The cluster whose centre is nearest to each row. New rows have no pairs."""
        return nearest_center(self._check_predict(X), self.cluster_centers_)
