"""Penalised matrix factorisation (Wang, Li and Zhang, "Semi-supervised clustering via matrix
factorization", SDM 2008), with one repair: each row of G is scaled to sum to 1 after every round.

A must-link earns a reward that grows with the codes, so without the repair they grow until they overflow.
"""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from ...arrays import Floats, Seed
from ...constraints import Constraints
from ...steps import PairClusterer, Step
from ...validation import at_least, between, whole
from .features import Features
from .rounds import TINY, Factors, kmeans_start, row_shares, settle


class PenalisedFactors(Factors):
    """Lowers ‖X − GFᵀ‖² + tr(GᵀΘG) for G ≥ 0. Θ is −w on must-links and +w on cannot-links."""

    def __init__(self, X: Floats, G: Floats, pairs: Constraints, weight: float) -> None:
        def matrix(chosen: Constraints) -> sparse.csr_array:
            upper = sparse.csr_array((weight * chosen.weights, tuple(chosen.pairs.T)), shape=(len(X), len(X)))
            return upper + upper.T

        self.X, self.G = X, row_shares(G)
        self.rewards, self.fines = matrix(pairs[pairs.must]), matrix(pairs[~pairs.must])

    def memberships(self) -> Floats:
        return self.G

    def parts(self, G: Floats) -> Floats:
        """The best F for G, by least squares. It may have any sign."""
        return np.linalg.lstsq(G.T @ G, G.T @ self.X)[0].T

    def updated(self, G: Floats) -> Floats:
        """The paper's update, before the repair."""
        F = self.parts(G)
        B, C = self.X @ F, F.T @ F
        up = np.maximum(B, 0) + G @ np.maximum(-C, 0) + self.rewards @ G
        down = np.maximum(-B, 0) + G @ np.maximum(C, 0) + self.fines @ G
        return G * np.sqrt(up / (down + TINY))

    def improve(self) -> None:
        self.G = row_shares(self.updated(self.G))

    def objective(self) -> float:
        G = self.G
        error = np.sum((self.X - G @ self.parts(G).T) ** 2)
        return float(error + np.sum(G * (self.fines @ G - self.rewards @ G)))


class PMF(PairClusterer):
    """Write each point as a blend of `n_clusters` prototypes, and give it to its largest share.

    Pairs are soft: a must-link earns a reward for the overlap of its two blends, and a cannot-link pays a
    fine. Both are `pair_weight` times the pair's own weight times the mean squared distance to the
    k-means centres. With no pairs this is semi-NMF, whose prototypes may have any sign.

    Each column of X is first scaled to 0..1, and its mirror 1 − x added. A run ends when ten rounds move no
    share in `memberships_` by `tol`, or after `max_iter`, each of time (n·d + pairs)·k. `objective_`
    need not fall in every round.
    """

    _allowed = {
        "n_clusters": whole(1),
        "pair_weight": between(0, 1e6),
        "max_iter": whole(1),
        "tol": at_least(0),
    }

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        pair_weight: float = 1.0,
        max_iter: int = 100,
        tol: float = 1e-3,
        random_state: Seed = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.pair_weight = pair_weight
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state

    def _run(self, X: Floats, pairs: Constraints, watch: bool) -> Iterator[Step]:
        X = Features.of(X, complement=True)(X)
        G, kmeans = kmeans_start(X, self.n_clusters, self.random_state)
        factors = PenalisedFactors(X, G, pairs, self.pair_weight * kmeans.inertia_ / len(X))
        self.n_iter_ = yield from settle(factors, pairs, self.max_iter, self.tol, watch)
        self.memberships_, self.objective_ = factors.G, factors.objective()
        self.labels_ = self.memberships_.argmax(axis=1)
