"""COP-k-Means's assignment when clusters have a least or a greatest size.

For fixed centres this is an integer programme (Bradley, Bennett and Demiriz, "Constrained k-means
clustering", 2000). To keep it small, a price on each cluster first brings the sizes nearly into line, and
the solver decides only the groups that are close to indifferent at those prices.
"""

from functools import partial

import numpy as np
from scipy import sparse
from scipy.optimize import LinearConstraint, OptimizeResult, milp

from ..arrays import Floats, Ints
from .errors import GaveUpError, ImpossibleError
from .legal_moves import LegalMoves
from .super_instances import SuperInstances

FIRST_UNDECIDED = 100
MANY_UNDECIDED = 900  # Reopen more than this only to become legal, not to become better.
MAX_UNKNOWNS = 200_000
MAX_NODES = 500
INFEASIBLE = 2  # The solver's status when it has a proof.


def check_sizes(groups: SuperInstances, n_clusters: int, least: int, most: int) -> None:
    """Refuse the bounds that counting alone refutes."""
    n_points = len(groups.group_of)
    if not n_clusters * least <= n_points <= n_clusters * most:
        raise ImpossibleError(
            f"It is impossible to share n_samples={n_points} points among {n_clusters} clusters that each "
            f"hold at least {least} and at most {most}. Loosen min_cluster_size or max_cluster_size."
        )
    if groups.weights.max() > most:
        points = np.flatnonzero(groups.group_of == groups.weights.argmax()).tolist()
        raise ImpossibleError(
            f"Must-links join point {points[0]} with {len(points) - 1} others, which is impossible in a "
            f"cluster of at most {most}. Raise max_cluster_size or remove a must-link.",
            points,
        )


class SizedMoves(LegalMoves):
    """Keep every pair, and from `least` to `most` points in every cluster."""

    def __init__(self, groups: SuperInstances, rng: np.random.Generator, least: int, most: int) -> None:
        super().__init__(groups, rng)
        self.least, self.most, self.n_undecided = least, most, FIRST_UNDECIDED

    def assign(self, centers: Floats, labels: Ints) -> int:
        first = labels[0] < 0
        if first:
            self.prices = np.zeros(len(centers))
        distances = self.distances(centers)
        self._set_prices(distances)
        costs = distances * self.weights[:, None]
        priced = costs + np.outer(self.weights, self.prices)
        draft = labels.copy()
        self.descend(priced, draft)

        sizes = np.bincount(draft, self.weights, len(centers))
        if self.prices.any() or sizes.min() < self.least or sizes.max() > self.most:
            draft = self._settle(costs, priced, draft, None if first else labels)
        if not first and costs[self.everyone, draft].sum() >= costs[self.everyone, labels].sum():
            return 0
        moved = int(np.count_nonzero(draft != labels))
        labels[:] = draft
        return moved

    def _set_prices(self, distances: Floats) -> None:
        """In turn, give each cluster the price nearest to zero at which its size is within bounds."""
        offers = distances.T + self.prices[:, None]
        for _ in range(10 if len(offers) > 1 else 0):
            before = self.prices.copy()
            for cluster in range(len(offers)):
                offers[cluster] = np.inf
                bids = offers.min(axis=0) - distances[:, cluster]  # A group joins at any lower price.
                keenest = np.argsort(-bids)
                ends = np.searchsorted(self.weights[keenest].cumsum(), [self.most + 1, self.least])
                floor, ceiling = np.append(bids[keenest], -np.inf)[ends]
                self.prices[cluster] = min(max(0.0, floor), ceiling)
                offers[cluster] = distances[:, cluster] + self.prices[cluster]
            if np.array_equal(before, self.prices):
                break

    def _settle(self, costs: Floats, priced: Floats, draft: Ints, fallback: Ints | None) -> Ints:
        """Reopen the closest decisions in `draft`, and more of them for as long as that is not enough."""
        regret = priced - priced[self.everyone, draft][:, None]
        regret[self.everyone, draft] = np.inf
        closest = np.argsort(np.abs(regret).min(axis=1))
        n_clusters = costs.shape[1]
        to_match = np.inf if fallback is None else costs[self.everyone, fallback].sum() * (1 + 1e-4)
        while True:
            count = self.n_undecided
            result = self._solve(costs, draft, closest[:count])
            last_try = count >= len(draft) or 3 * count * n_clusters > MAX_UNKNOWNS
            if result.x is not None:
                draft[closest[:count]] = result.x.reshape(-1, n_clusters).argmax(axis=1)
                if last_try or count >= MANY_UNDECIDED or costs[self.everyone, draft].sum() <= to_match:
                    return draft
            if last_try:
                break
            self.n_undecided *= 3
        if fallback is not None:
            return fallback
        goal = f"keep every pair in {n_clusters} clusters of {self.least} to {self.most} points"
        if result.status == INFEASIBLE and count >= len(draft):
            raise ImpossibleError(f"It is impossible to {goal}. Loosen the sizes or remove some pairs.")
        raise GaveUpError(f"The search gave up: it found no way to {goal}. Loosen the sizes.")

    def _solve(self, costs: Floats, draft: Ints, undecided: Ints) -> OptimizeResult:
        """One unknown, 0 or 1, for each undecided group and cluster. The rest stay as in `draft`."""
        count, n_clusters = len(undecided), costs.shape[1]
        place = np.full(len(draft), -1)
        place[undecided] = np.arange(count)
        taken = np.bincount(draft, self.weights * (place < 0), n_clusters)
        is_open = np.ones((count, n_clusters))
        for one, other in (self.links.pairs.T, self.links.pairs.T[::-1]):
            barred = (place[one] >= 0) & (place[other] < 0)
            is_open[place[one[barred]], draft[other[barred]]] = 0
        inner = place[self.links.pairs[(place[self.links.pairs] >= 0).all(axis=1)]]

        each_group, each_cluster = sparse.eye_array(count, format="csr"), sparse.eye_array(n_clusters)
        sizes = sparse.kron(self.weights[None, undecided], each_cluster)
        rules = [
            LinearConstraint(sparse.kron(each_group, np.ones((1, n_clusters))), 1, 1),
            LinearConstraint(sizes, self.least - taken, self.most - taken),
        ]
        if len(inner):
            ends = each_group[inner[:, 0]] + each_group[inner[:, 1]]
            rules.append(LinearConstraint(sparse.kron(ends, each_cluster), ub=1))
        extra = costs[undecided] - costs[undecided].min(axis=1, keepdims=True)
        solve = partial(
            milp,
            extra.ravel() / (extra.mean() or 1.0),  # The solver's tolerances suit numbers near 1.
            bounds=(0, is_open.ravel()),
            constraints=rules,
        )
        # Allowing fractions is far quicker, and often yields none. Without pairs it never does.
        result = solve(options={"presolve": False})
        if result.x is None or np.allclose(result.x, result.x.round()):
            return result
        return solve(integrality=1, options={"node_limit": MAX_NODES, "mip_rel_gap": 1e-3, "presolve": False})
