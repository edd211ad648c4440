"""COP-k-Means: k-means that breaks no pair (Wagstaff, Cardie, Rogers and Schrödl, ICML 2001)."""

from collections.abc import Generator, Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from ..arrays import Floats, Seed
from ..classic.centers import starting_centers
from ..classic.lloyd import Solution, best_of, lloyd
from ..constraints import Constraints
from ..steps import Step
from ..validation import one_of, whole
from ..words import counted
from .attempts import affordable_attempts, improve
from .base import PairKMeans
from .errors import DeadEndError, ImpossibleError
from .greedy_pass import textbook_run
from .legal_moves import LegalMoves
from .sizes import SizedMoves, check_sizes
from .super_instances import SuperInstances


class COPKMeans(PairKMeans):
    """k-means under hard constraints: the result breaks no pair, whatever its weight.

    Each must-link group becomes one weighted point. `algorithm="search"` then finds a legal clustering and
    improves it by Lloyd's loop. That is the first of `n_init` attempts. Each later one shakes the best
    clustering so far or moves one of its centres. "auto" makes 20 + 4k more on small data, fewer on large
    data, and none from given centres. `n_init=1` is about as quick as k-means.

    `algorithm="textbook"` is the published greedy pass, which can raise `DeadEndError` although a legal
    clustering exists. `min_cluster_size` and `max_cluster_size` bound the points in each cluster. In these
    two cases the attempts are fresh starts, and "auto" means 1 for the textbook and 3 with sizes.

    Pairs that no clustering can keep raise `ContradictionError` or `ImpossibleError`, which name the points.
    `GaveUpError` means that the search found neither a clustering nor a proof that there is none.

    >>> pairs = Constraints(cannot_link=[(0, 2), (1, 2)])
    >>> COPKMeans(n_clusters=2, random_state=0).fit([[0], [10], [5]], constraints=pairs).inertia_
    50.0
    """

    _allowed = PairKMeans._allowed | {
        "algorithm": one_of("search", "textbook"),
        "n_init": whole(1) | one_of("auto"),
        "min_cluster_size": whole(1) | one_of(None),
        "max_cluster_size": whole(1) | one_of(None),
    }

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        algorithm: str = "search",
        min_cluster_size: int | None = None,
        max_cluster_size: int | None = None,
        init: Any = "k-means++",
        n_init: int | str = "auto",
        max_iter: int = 300,
        random_state: Seed = None,
    ) -> None:
        super().__init__(n_clusters, init=init, n_init=n_init, max_iter=max_iter, random_state=random_state)
        self.algorithm = algorithm
        self.min_cluster_size = min_cluster_size
        self.max_cluster_size = max_cluster_size

    def _run(self, X: Floats, pairs: Constraints, watch: bool) -> Iterator[Step]:
        groups = SuperInstances(X, pairs)
        if len(groups) < self.n_clusters:
            raise ImpossibleError(
                f"The must-links leave only {counted(len(groups), 'group')} of points, "
                f"so {self.n_clusters} clusters are impossible. Ask for fewer clusters."
            )
        for step in self._cluster(groups, np.random.default_rng(self.random_state), watch):
            yield groups.for_rows(step)

    def _cluster(self, groups: SuperInstances, rng: np.random.Generator, watch: bool) -> Iterator[Step]:
        if self.min_cluster_size or self.max_cluster_size:
            best = yield from self._with_sizes(groups, rng, watch)
        elif self.algorithm == "textbook":
            best = yield from self._textbook(groups, rng, watch)
        else:
            rule = LegalMoves(groups, rng)
            best = yield from lloyd(rule, self._start(groups, rng), self.max_iter, watch)
            more = self._attempts(auto=1 + affordable_attempts(groups, self.n_clusters)) - 1
            best = yield from improve(rule, best, more, watch)
        self.labels_, self.cluster_centers_ = best.labels[groups.group_of], best.centers
        self.inertia_ = self.objective_ = best.objective + groups.scatter
        self.n_iter_ = best.n_iter

    def _attempts(self, auto: int) -> int:
        if self.n_init != "auto":
            return int(self.n_init)
        return auto if isinstance(self.init, str) else 1

    def _start(self, groups: SuperInstances, rng: np.random.Generator) -> Floats:
        return starting_centers(groups.X, self.n_clusters, self.init, rng, groups.weights)

    def _textbook(
        self, groups: SuperInstances, rng: np.random.Generator, watch: bool
    ) -> Generator[Step, None, Solution]:
        starts = [self._start(groups, rng) for _ in range(self._attempts(auto=1))]
        objectives = np.full(len(starts), np.inf)
        for number, start in enumerate(starts if len(starts) > 1 else []):
            with suppress(DeadEndError):
                objectives[number] = (yield from textbook_run(groups, start, self.max_iter, False)).objective
        return (yield from textbook_run(groups, starts[objectives.argmin()], self.max_iter, watch))

    def _with_sizes(
        self, groups: SuperInstances, rng: np.random.Generator, watch: bool
    ) -> Generator[Step, None, Solution]:
        if self.algorithm == "textbook":
            raise ValueError("The textbook pass knows no cluster sizes. Use algorithm='search'.")
        sizes = self.min_cluster_size or 1, self.max_cluster_size or len(groups.group_of)
        check_sizes(groups, self.n_clusters, *sizes)
        starts = [self._start(groups, rng) for _ in range(self._attempts(auto=3))]
        seed = rng.integers(2**32)  # A watcher sees the winning start again, so its draws must repeat.

        def new_rule() -> SizedMoves:
            return SizedMoves(groups, np.random.default_rng(seed), *sizes)

        return (yield from best_of(starts, new_rule, self.max_iter, watch))
