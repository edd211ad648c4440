"""Non-negative matrix factorisation with pairs.

The updates without pairs are Lee and Seung's (NIPS 2000). The term for pairs is after Zhang, Zong, Liu and
Luo, "Constrained clustering with nonnegative matrix factorization", IEEE TNNLS 2016, in the form given by
Tao, Yu and Wang. The papers write X ≈ WHᵀ with a point in each column; here a point is a row, so X ≈ HWᵀ.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from ...arrays import Bools, Floats, Ints, Seed
from ...constraints import Constraints
from ...jit import kernel
from ...steps import PairClusterer, Step
from ...validation import at_least, between, one_of, whole
from .features import Features
from .rounds import TINY, Factors, kmeans_start, like, row_shares, settle

PREDICT_ROUNDS = 100


class PairFactors(Factors):
    """Lowers ‖X − HWᵀ‖² + ‖A ⊙ (HHᵀ − R)‖². On must-links R is 1 and A is α. On cannot-links A is β."""

    def __init__(
        self, X: Floats, W: Floats, H: Floats, pairs: Constraints, alpha: float, beta: float
    ) -> None:
        self.X, self.W, self.H, self.pairs = X, W, H, pairs  # X is (n, d), W is (d, k) and H is (n, k).
        self.strengths = pairs.weights * np.where(pairs.must, alpha, beta) ** 2

    def memberships(self) -> Floats:
        """How much of each point comes from each part. H alone would depend on how W happens to be scaled."""
        return row_shares(self.H * self.W.sum(axis=0))

    def improve(self) -> None:
        self.W = self.W * (self.X.T @ like(self.X, self.H)) / (self.W @ (self.H.T @ self.H) + TINY)
        self.improve_codes()

    def improve_codes(self) -> None:
        up, down = self.forces()
        down += TINY
        up /= down
        self.H = np.multiply(self.H, up, out=up)

    def forces(self) -> tuple[Floats, Floats]:
        """What raises each entry of H, and what lowers it. The gradient is 2·(down − up)."""
        up, down = (self.X @ like(self.X, self.W)).astype(float), self.H @ (self.W.T @ self.W)
        _add_pair_forces(self.H, self.pairs.pairs, self.pairs.must, self.strengths, up, down)
        return up, down

    def objective(self) -> float:
        first, second = self.H[self.pairs.pairs.T]
        errors, misses = self.X - self.H @ self.W.T, np.einsum("pk,pk->p", first, second) - self.pairs.must
        # A is symmetric, so each pair counts twice.
        return float(np.vdot(errors, errors) + 2 * self.strengths @ misses**2)

    def extras(self) -> dict[str, Floats]:
        return {"codes": self.H, "components": self.W.T}


@kernel
def _add_pair_forces(
    H: Floats, pairs: Ints, must: Bools, strengths: Floats, up: Floats, down: Floats
) -> None:
    for pair in range(len(pairs)):
        similarity = 0.0
        for part in range(H.shape[1]):
            similarity += H[pairs[pair, 0], part] * H[pairs[pair, 1], part]
        for end in range(2):
            point, partner = pairs[pair, end], pairs[pair, 1 - end]
            for part in range(H.shape[1]):
                code = H[partner, part]
                damping = 4 * code * code * code  # On both sides, so it only shortens the step.
                up[point, part] += strengths[pair] * (2 * must[pair] * code + damping)
                down[point, part] += strengths[pair] * (2 * similarity * code + damping)


class ConstrainedNMF(PairClusterer):
    """Write each point as a sum of `n_clusters` non-negative parts, and give it to its largest part.

    A point's amounts are its code. Pairs are soft: the dot product of two codes is drawn to 1 by a
    must-link, with weight alpha², and to 0 by a cannot-link, with weight beta², each times the pair's
    own weight. With no pairs this is plain NMF.

    Any X will do. Each column is scaled to 0..1, and if `complement` its mirror 1 − x is added, so that a
    low value is as much evidence as a high one. Turn that off to see the parts of pictures. `init` is
    "k-means" or "random". A run ends when ten rounds move no membership by `tol`, or after `max_iter`, each
    of time (n·d + pairs)·k. `components_` has the parts as rows, in the scaled features, `codes_` the
    codes, and `memberships_` the share of each point that each part explains.

    >>> X, pairs = [[0], [1], [5], [9], [10]], Constraints(must_link=[(0, 2)], cannot_link=[(2, 4)])
    >>> pairs.violations(ConstrainedNMF(n_clusters=2, random_state=0).fit_predict(X, constraints=pairs))
    0
    """

    _allowed = {
        "n_clusters": whole(1),
        "alpha": between(0, 1000),
        "beta": between(0, 1000),
        "complement": one_of(False, True),
        "init": one_of("k-means", "random"),
        "max_iter": whole(1),
        "tol": at_least(0),
    }

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        alpha: float = 0.8,
        beta: float = 0.9,
        complement: bool = True,
        init: str = "k-means",
        max_iter: int = 300,
        tol: float = 1e-3,
        random_state: Seed = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.alpha = alpha
        self.beta = beta
        self.complement = complement
        self.init = init
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state

    def _run(self, X: Floats, pairs: Constraints, watch: bool) -> Iterator[Step]:
        self.features_ = Features.of(X, self.complement)
        features, k = self.features_(X), self.n_clusters
        if self.init == "k-means":
            H, kmeans = kmeans_start(features, k, self.random_state)
            W = kmeans.cluster_centers_.T + 1e-3 * self.features_.gain
        else:
            rng = np.random.default_rng(self.random_state)
            H, W = rng.uniform(0.01, 2, (len(X), k)) / k, rng.uniform(0.01, 2, (features.shape[1], k))
            W *= features.mean()
        factors = self._factors(features.astype(np.float32), W, H, pairs)
        self.n_iter_ = yield from settle(factors, pairs, self.max_iter, self.tol, watch)
        self._keep(factors)

    def _factors(self, features: Floats, W: Floats, H: Floats, pairs: Constraints) -> PairFactors:
        return PairFactors(features, W, H, pairs, self.alpha, self.beta)

    def _keep(self, factors: PairFactors) -> None:
        self.components_, self.codes_, self.objective_ = factors.W.T, factors.H, factors.objective()
        self.memberships_ = factors.memberships()
        self.labels_ = self.memberships_.argmax(axis=1)

    def _encode(self, X: ArrayLike) -> PairFactors:
        """Codes for new points, with the parts held still."""
        points = self._check_predict(X)
        H = np.tile(self.codes_.mean(axis=0), (len(points), 1))
        factors = PairFactors(self.features_(points), self.components_.T, H, Constraints(), 0, 0)
        for _ in range(PREDICT_ROUNDS):
            factors.improve_codes()
        return factors

    def predict(self, X: ArrayLike) -> Ints:
        """The cluster of each row, from its features alone. Values beyond the fitted range are clipped."""
        return self._encode(X).memberships().argmax(axis=1)
