"""The assignment of PCK-Means and MPCK-Means: a point may break a pair if it pays the fine."""

import numpy as np

from ..arrays import Floats, Ints
from ..classic.centers import cluster_means, own_distances
from ..constraints import Constraints
from ..constraints.pairs import joined_groups
from .links import Links
from .table_rule import TableRule

# Large fines freeze whatever arrangement they meet first, so a fresh one feels them little by little.
RAMP = (1 / 256, 1 / 64, 1 / 16, 1 / 8, 1 / 4, 1 / 2, 1.0, 1.0)
BOLD_ROUNDS = (1, 3, 8)
LARGE = 10_000


def trust(pairs: Constraints) -> float:
    """The share of the usual fine to charge. A contradiction proves that some answers are wrong."""
    return 1.0 if pairs.contradiction() is None else 0.25


class Blocks:
    """The points that the pairs in `glue` join move as one. Without glue, each point is its own block."""

    def __init__(self, pairs: Constraints, n_points: int, glue: Ints) -> None:
        self.block_of = joined_groups(glue, n_points)
        self.count = int(self.block_of.max()) + 1
        ends = self.block_of[pairs.pairs]
        self.between = np.flatnonzero(ends[:, 0] != ends[:, 1])
        self.links = Links(ends[self.between], self.count)
        self.linked = np.flatnonzero(self.links.degrees)

    def place(self, costs: Floats, signed_fines: Floats, labels: Ints | None = None) -> Ints:
        """Labels after the blocks have moved on from `labels`, or else from their nearest centres."""
        means, sizes = cluster_means(costs, np.ones(len(costs)), self.block_of, self.count)
        costs, fines = means * sizes[:, None], signed_fines[self.between]
        placed = costs.argmin(axis=1)
        if labels is not None:
            paired = self.links.degrees[self.block_of] > 0
            placed[self.block_of[paired]] = labels[paired]
        for share in RAMP if labels is None else RAMP[-2:]:
            self.links.sweep(costs, share * fines, placed, self.linked)
        return placed[self.block_of]


class FinedMoves(TableRule):
    """Points take turns to move to their cheapest cluster, counting the `fines` of the pairs they break.

    Now and then, and when none wants to move alone, bolder moves are tried. None raises the objective.
    """

    def __init__(self, X: Floats, pairs: Constraints, fines: Floats) -> None:
        super().__init__(X)
        self.pairs, self.fines, self.rounds = pairs, fines, 0
        self.points = Blocks(pairs, len(X), glue=pairs.pairs[:0])
        self.groups = Blocks(pairs, len(X), glue=pairs.must_link)
        self.everyone = np.arange(len(X))
        # On large data a trickle of moves goes on for hundreds of rounds and changes next to nothing.
        self.negligible = len(X) // 500 if len(X) >= LARGE else 0

    def costs(self, centers: Floats) -> Floats:
        return self.distances(centers) / 2

    def assign(self, centers: Floats, labels: Ints) -> int:
        costs, before = self.costs(centers), labels.copy()
        if labels[0] < 0:
            labels[:] = costs.argmin(axis=1)
        # A fine for leaving a must-link partner is, up to a constant, a reward for joining it.
        signed = np.where(self.pairs.must, -self.fines, self.fines)
        moved = self.points.links.sweep(costs, signed, labels, self.everyone)
        self.rounds += 1
        if len(self.pairs) and (self.rounds in BOLD_ROUNDS or moved <= self.negligible):
            self._try_bolder_moves(costs, signed, labels)
            if np.count_nonzero(labels != before) <= self.negligible:
                labels[:] = before
        return int(np.count_nonzero(labels != before))

    def _try_bolder_moves(self, costs: Floats, signed: Floats, labels: Ints) -> None:
        def bill(candidate: Ints) -> float:
            return float(costs[self.everyone, candidate].sum() + self.fines @ self.pairs.broken(candidate))

        # Begin afresh, once by single points and once by whole must-link groups.
        by_groups = self.groups.place(costs, signed)
        self.points.links.sweep(costs, signed, by_groups, self.everyone)
        best = min(labels, self.points.place(costs, signed), by_groups, key=bill)
        # Points held together by kept must-links move as one, since none of them would go first.
        kept = self.pairs.must & ~self.pairs.broken(best)
        all_kept = np.array_equal(kept, self.pairs.must)
        blocks = self.groups if all_kept else Blocks(self.pairs, len(labels), self.pairs.pairs[kept])
        labels[:] = min(best, blocks.place(costs, signed, best), key=bill)

    def objective(self, centers: Floats, labels: Ints) -> float:
        return float(
            own_distances(self.X, centers, labels).sum() / 2 + self.fines @ self.pairs.broken(labels)
        )
