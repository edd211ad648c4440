"""SSGC with seeds and pairs together, after Vu and Do (SoICT 2017). Every step is a reconstruction."""

from collections.abc import Iterator
from itertools import combinations
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClusterMixin

from ...arrays import NOISE, Floats, Ints
from ...constraints import Constraints, check_constraints
from ...steps import Estimator, Step, finish
from ...validation import check_seeds, whole
from .ssgc import cut_and_spread


class MCSSGC(ClusterMixin, Estimator):
    """`SSGC` that also obeys hard pairs.

    A must-link is an edge that no threshold removes. The threshold rises until, besides the seeds, every
    cannot-link is parted too, and a label never spreads to a point whose cannot-link partner has it. No
    pair between labelled points is broken; a point that no label may reach is noise, -1. Pairs that
    contradict each other or the seeds raise a ValueError. With no pairs this is `SSGC`.

    >>> X, seeds = [[0], [1], [2], [10], [14], [18]], [0, -1, -1, -1, -1, 1]
    >>> MCSSGC(n_neighbors=2).fit(X, seeds=seeds, constraints=Constraints(must_link=[(2, 5)])).labels_
    array([0, 0, 1, 1, 1, 1])
    """

    _allowed = {"n_neighbors": whole(1)}

    def __init__(self, n_neighbors: int = 15) -> None:
        self.n_neighbors = n_neighbors

    def fit(
        self,
        X: ArrayLike,
        y: object = None,
        *,
        seeds: ArrayLike | None = None,
        constraints: Constraints | None = None,
    ) -> Self:
        """Cluster the rows of X. `seeds` has a class for each row, or -1 where unknown. `y` is ignored."""
        finish(self._run(*self._check(X, seeds, constraints), watch=False))
        return self

    def steps(
        self, X: ArrayLike, *, seeds: ArrayLike | None = None, constraints: Constraints | None = None
    ) -> Iterator[Step]:
        """Fit one step at a time. After the last step the model is fitted."""
        return self._run(*self._check(X, seeds, constraints), watch=True)

    def _check(
        self, X: ArrayLike, seeds: ArrayLike | None, constraints: Constraints | None
    ) -> tuple[Floats, Ints, Constraints]:
        points = self._check_fit(X)
        seeds, pairs = check_seeds(seeds, len(points)), check_constraints(constraints, len(points))
        pairs.check_consistent()
        if len(pairs) and (chain := (pairs + _implied_by(seeds)).contradiction()):
            raise ValueError(
                f"Seeds and pairs contradict each other: they keep points {chain[0]} and {chain[-1]} apart, "
                f"but also join them by {'-'.join(map(str, chain))}. Remove one of these seeds or pairs."
            )
        return points, seeds, pairs

    def _run(self, X: Floats, seeds: Ints, pairs: Constraints, watch: bool) -> Iterator[Step]:
        self.labels_, self.threshold_ = yield from cut_and_spread(X, seeds, pairs, self.n_neighbors, watch)


def _implied_by(seeds: Ints) -> Constraints:
    """Each seed must link to the first of its class, and those firsts cannot link."""
    planted = np.flatnonzero(seeds != NOISE)
    _, first, number = np.unique(seeds[planted], return_index=True, return_inverse=True)
    links = np.column_stack([planted, planted[first][number]])
    return Constraints(links[links[:, 0] != links[:, 1]], list(combinations(planted[first], 2)))
