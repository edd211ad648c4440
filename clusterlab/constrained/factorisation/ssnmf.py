"""SS-NMF, after Chen, Rege, Dong and Hua, "Non-negative matrix factorization for semi-supervised data
clustering", Knowledge and Information Systems, 2008. The similarity and the size of its edits are ours."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from sklearn.utils import gen_batches

from ...arrays import Floats, Ints, Seed
from ...classic.centers import squared_distances
from ...constraints import Constraints
from ...graphs import nearest_neighbors
from ...steps import PairClusterer, Step
from ...validation import at_least, between, check_size, whole
from .features import Features
from .rounds import TINY, Factors, kmeans_start, like, row_shares, settle

MAX_POINTS = 8_000


def similarities(X: Floats, n_neighbors: int) -> Floats:
    """K, in single precision. Entries stop at exp(-40), since far smaller ones slow the processor down."""
    sigma = float(nearest_neighbors(X, n_neighbors)[0].max(axis=1, initial=0).mean())
    K = np.empty((len(X), len(X)), dtype=np.float32)
    for rows in gen_batches(len(X), 32):
        K[rows] = np.maximum(squared_distances(X[rows], X) * (-0.5 / max(sigma**2, TINY)), -40)
    return np.exp(K, out=K)


def weakest_cluster(K: Floats, labels: Ints) -> float:
    """Roughly the eigenvalue of K that the least distinct cluster owns.

    A must-link heavier than this would be worth a cluster of its own, and would get one.
    """
    members = (labels[:, None] == np.unique(labels)).astype(float)
    members /= np.linalg.norm(members, axis=0)
    return max(float(np.linalg.eigvalsh(like(K, members).T @ K @ members)[0]), 0)


def edit(K: Floats, pairs: Constraints, size: float) -> None:
    """Raise K on must-links and lower it on cannot-links, but never below 0."""
    for ends in (tuple(pairs.pairs.T), tuple(pairs.pairs.T[::-1])):
        np.add.at(K, ends, size * pairs.weights * np.where(pairs.must, 1, -1))
    np.maximum(K, 0, out=K)


class SimilarityFactors(Factors):
    """Lowers ‖K − GSGᵀ‖² for G, S ≥ 0. G says who is in which cluster, and S how alike the clusters are."""

    def __init__(self, K: Floats, G: Floats) -> None:
        self.K, self.G, self.S = K, G, np.eye(G.shape[1]) + 0.01
        self.KG = self.multiply()

    def multiply(self) -> Floats:
        """KG, the one product that takes time n². K is symmetric, and this order is the faster."""
        return (like(self.K, self.G).T @ self.K).T.astype(float)

    def memberships(self) -> Floats:
        return row_shares(self.G * np.sqrt(np.diag(self.S)))

    def improve(self) -> None:
        G, S, KG, overlap = self.G, self.S, self.KG, self.G.T @ self.G
        self.S = S = S * np.sqrt(G.T @ KG / (overlap @ S @ overlap + TINY))
        self.G = G * np.sqrt(np.sqrt(KG @ S / (G @ (S @ overlap @ S) + TINY)))
        self.KG = self.multiply()

    def objective(self) -> float:
        """Multiplied out, so as not to build a second n by n matrix."""
        G, S = self.G, self.S
        product = G.T @ G @ S
        return float(self.squared_size - 2 * np.sum(G.T @ self.KG * S) + np.trace(product @ product))

    @cached_property
    def squared_size(self) -> float:
        return float(np.vecdot(self.K, self.K).sum(dtype=float))


class SSNMF(PairClusterer):
    """Edit the similarities of the paired points, and then factorise the similarity matrix.

    A must-link adds to its entry and a cannot-link takes from it: `pair_weight` times the pair's own
    weight times the strength of the weakest k-means cluster. No entry goes below 0, so cannot-links do
    little. With no pairs this is symmetric NMF. Each column of X is first scaled to 0..1, and the
    similarity is Gaussian, as wide as the mean distance to the `n_neighbors`-th neighbour.

    A run ends when ten rounds move no share in `memberships_` by `tol`, or after `max_iter`, each of time
    n²·k. It takes at most 8,000 points, for which the matrix fills 256 MB.
    """

    _allowed = {
        "n_clusters": whole(1),
        "pair_weight": between(0, 1e6),
        "n_neighbors": whole(1),
        "max_iter": whole(1),
        "tol": at_least(0),
    }

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        pair_weight: float = 0.5,
        n_neighbors: int = 20,
        max_iter: int = 200,
        tol: float = 1e-3,
        random_state: Seed = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.pair_weight = pair_weight
        self.n_neighbors = n_neighbors
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state

    def _run(self, X: Floats, pairs: Constraints, watch: bool) -> Iterator[Step]:
        check_size("SSNMF", len(X), MAX_POINTS, "FCMNMF")
        X = Features.of(X, complement=False)(X)
        G, kmeans = kmeans_start(X, self.n_clusters, self.random_state)
        K = similarities(X, self.n_neighbors)
        edit(K, pairs, self.pair_weight * weakest_cluster(K, kmeans.labels_))
        factors = SimilarityFactors(K, G)
        self.n_iter_ = yield from settle(factors, pairs, self.max_iter, self.tol, watch)
        self.memberships_, self.objective_ = factors.memberships(), factors.objective()
        self.labels_ = self.memberships_.argmax(axis=1)
