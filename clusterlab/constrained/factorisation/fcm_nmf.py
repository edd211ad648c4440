"""FCM-NMF with pairs, after Tao Xingliu, Yu Lu and Wang Xiaoying (Army Engineering University, Nanjing).

Fuzzy c-means clusters the codes while they are being learnt. The objective, the update of H, the scaling
and the start are reconstructions: their gradient gives the two matrices that the article prints.
"""

import numpy as np
from numpy.typing import ArrayLike

from ...arrays import Floats, Ints, Seed
from ...classic.fuzzy import fuzzy_centers, fuzzy_memberships, fuzzy_objective
from ...constraints import Constraints
from ...validation import above
from .nmf import ConstrainedNMF, PairFactors


class FuzzyFactors(PairFactors):
    """Lowers Σ u^f ‖h − v‖² + λ (‖X − HWᵀ‖² + ‖A ⊙ (HHᵀ − R)‖²), where the v are centres among the codes."""

    def __init__(
        self,
        X: Floats,
        W: Floats,
        H: Floats,
        pairs: Constraints,
        alpha: float,
        beta: float,
        balance: float,
        fuzzifier: float,
    ) -> None:
        self.balance, self.fuzzifier = balance, fuzzifier
        self.V = fuzzy_centers(H, np.eye(H.shape[1])[H.argmax(axis=1)], fuzzifier)  # (k, k)
        self.U = fuzzy_memberships(H, self.V, fuzzifier)  # (n, k)
        super().__init__(X, W, H, pairs, alpha, beta)

    def memberships(self) -> Floats:
        return self.U

    def improve(self) -> None:
        self.V = fuzzy_centers(self.H, self.U, self.fuzzifier)
        super().improve()
        self.U = fuzzy_memberships(self.H, self.V, self.fuzzifier)

    def forces(self) -> tuple[Floats, Floats]:
        up, down = super().forces()
        pulls = self.U**self.fuzzifier
        return self.balance * up + pulls @ self.V, self.balance * down + pulls.sum(axis=1)[:, None] * self.H

    def objective(self) -> float:
        spread = fuzzy_objective(self.H, self.V, self.U, self.fuzzifier)
        return spread + self.balance * super().objective()

    def extras(self) -> dict[str, Floats]:
        return super().extras() | {"code_centers": self.V}


class FCMNMF(ConstrainedNMF):
    """`ConstrainedNMF` whose codes are drawn into clusters by fuzzy c-means as they are learnt.

    `balance` is the article's λ: how much the factorisation and the pairs count against the tightness of
    the clusters. `fuzzifier` is as in `FuzzyCMeans`. The other settings, and the scaling of X, are those
    of `ConstrainedNMF`. With no pairs this is plain FCM-NMF. `memberships_` are the fuzzy memberships of
    the codes, `labels_` the place of the largest, and `code_centers_` the centres among the codes.

    >>> X, pairs = [[0], [1], [5], [9], [10]], Constraints(must_link=[(0, 2)], cannot_link=[(2, 4)])
    >>> pairs.violations(FCMNMF(n_clusters=2, random_state=0).fit_predict(X, constraints=pairs))
    0
    """

    _allowed = ConstrainedNMF._allowed | {"balance": above(0), "fuzzifier": above(1)}

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        alpha: float = 0.8,
        beta: float = 0.9,
        balance: float = 1.0,
        fuzzifier: float = 2.0,
        complement: bool = True,
        init: str = "k-means",
        max_iter: int = 300,
        tol: float = 1e-3,
        random_state: Seed = None,
    ) -> None:
        super().__init__(
            n_clusters,
            alpha=alpha,
            beta=beta,
            complement=complement,
            init=init,
            max_iter=max_iter,
            tol=tol,
            random_state=random_state,
        )
        self.balance = balance
        self.fuzzifier = fuzzifier

    def _factors(self, features: Floats, W: Floats, H: Floats, pairs: Constraints) -> PairFactors:
        return FuzzyFactors(features, W, H, pairs, self.alpha, self.beta, self.balance, self.fuzzifier)

    def _keep(self, factors: PairFactors) -> None:
        super()._keep(factors)
        self.code_centers_ = factors.extras()["code_centers"]

    def predict(self, X: ArrayLike) -> Ints:
        """The centre nearest to each row's code. Values beyond the fitted range are clipped."""
        return fuzzy_memberships(self._encode(X).H, self.code_centers_, self.fuzzifier).argmax(axis=1)
