"""k-means (Lloyd, "Least squares quantization in PCM", 1982)."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Ints, Seed
from ..steps import Clusterer, Step
from ..validation import ARRAY, one_of, whole
from .centers import starting_centers
from .lloyd import best_of
from .nearest import Nearest, nearest_center


class KMeans(Clusterer):
    """Find `n_clusters` centres that make the sum of squared errors, `inertia_`, small.

    `init` is "k-means++", "random" (data points) or an array of centres. The best of `n_init` starts is
    kept, and `steps` shows that one; given centres are a single start. A run ends when no point changes
    cluster, or after `max_iter` rounds. Each round takes time n·k·d at most.

    >>> KMeans(n_clusters=2, init=[[0], [1]]).fit([[0], [1], [10], [12]]).labels_
    array([0, 0, 1, 1])
    """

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
        n_init: int = 3,
        max_iter: int = 300,
        random_state: Seed = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.init = init
        self.n_init = n_init
        self.max_iter = max_iter
        self.random_state = random_state

    def _run(self, X: Floats, watch: bool) -> Iterator[Step]:
        rng = np.random.default_rng(self.random_state)
        n_starts = self.n_init if isinstance(self.init, str) else 1
        starts = [starting_centers(X, self.n_clusters, self.init, rng) for _ in range(n_starts)]
        best = yield from best_of(starts, lambda: Nearest(X), self.max_iter, watch)
        self.labels_, self.cluster_centers_, self.inertia_, self.n_iter_ = best

    def predict(self, X: ArrayLike) -> Ints:
        """The cluster whose centre is nearest to each row."""
        return nearest_center(self._check_predict(X), self.cluster_centers_)
