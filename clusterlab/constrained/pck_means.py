"""PCK-Means: k-means that pays a fine for each broken pair (Basu, Banerjee and Mooney, SDM 2004)."""

from collections.abc import Callable
from typing import Any

from ..arrays import Floats, Seed
from ..classic.lloyd import Rule
from ..constraints import Constraints
from ..validation import at_least, one_of
from .base import PairKMeans
from .fined_moves import FinedMoves, trust
from .table_rule import TableRule


class PCKMeans(PairKMeans):
    """k-means with soft pairs: it lowers `objective_`, half the SSE plus a fine for each broken pair.

    A pair's fine is `penalty` times its weight. `penalty` is in units of squared distance, and `penalty_`
    is the value used. "auto" is twice the mean squared distance from a point to its nearest starting centre,
    or a quarter of that if the pairs contradict each other. The best of `n_init` starts is kept.
    Each round takes time (n·d + pairs)·k at most, and never raises the objective. From 10,000 points up, a
    run with pairs ends once no more than one point in 500 would move.

    >>> pairs = Constraints(must_link=[(1, 2)])
    >>> model = PCKMeans(n_clusters=2, penalty=50, init=[[0], [10]])
    >>> model.fit([[0], [1], [6], [10]], constraints=pairs).labels_
    array([0, 0, 0, 1])
    """

    _allowed = PairKMeans._allowed | {"penalty": at_least(0) | one_of("auto")}

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        penalty: float | str = "auto",
        init: Any = "k-means++",
        n_init: int = 10,
        max_iter: int = 300,
        random_state: Seed = None,
    ) -> None:
        super().__init__(n_clusters, init=init, n_init=n_init, max_iter=max_iter, random_state=random_state)
        self.penalty = penalty

    def _rules(self, X: Floats, pairs: Constraints, first_start: Floats) -> Callable[[], Rule]:
        if self.penalty == "auto":
            self.penalty_ = 2 * trust(pairs) * float(TableRule(X).distances(first_start).min(axis=1).mean())
        else:
            self.penalty_ = float(self.penalty)
        return lambda: FinedMoves(X, pairs, self.penalty_ * pairs.weights)
