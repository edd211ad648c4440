"""CCSR (Li, Liu and Tang, "Constrained clustering via spectral regularization", CVPR 2009).

The paper calls a semidefinite solver. The cost is a convex quadratic, so projected gradient steps with
momentum (FISTA: Beck and Teboulle, 2009) reach the same minimum.
"""

import math
from collections.abc import Iterator

import numpy as np

from ...arrays import Floats, Ints, Seed, count_distinct, unit_rows
from ...classic.kmeans import KMeans
from ...constraints import Constraints
from ...graphs import leading_eigenvectors, neighbor_graph
from ...steps import PairClusterer, Step
from ...validation import at_least, one_of, whole
from .features import Features


class Targets:
    """The cost Σ w (eᵢᵀ M eⱼ − t)². The target t is 1 for (i, i) and must-links, and 0 for cannot-links."""

    def __init__(self, E: Floats, pairs: Constraints) -> None:
        self.left, self.right = (np.vstack([E, E[ends]]) for ends in pairs.pairs.T)
        self.targets: Floats = np.concatenate([np.ones(len(E)), pairs.must])
        self.weights = np.concatenate([np.ones(len(E)), 2 * pairs.weights])  # Both (i, j) and (j, i).

    def products(self, M: Floats) -> Floats:
        return np.einsum("pa,pa->p", self.left @ M, self.right)

    def cost(self, M: Floats) -> float:
        return float(self.weights @ (self.products(M) - self.targets) ** 2)

    def gradient(self, misses: Floats) -> Floats:
        half = (self.left.T * (self.weights * misses)) @ self.right
        return half + half.T

    def descend(self, M: Floats, max_iter: int, tol: float) -> Iterator[Floats]:
        """Ever better positive semidefinite matrices."""
        direction: Floats = np.eye(len(M)) + 0.1
        for _ in range(30):  # Power iteration finds the steepest curvature, which limits the step.
            direction = self.gradient(self.products(direction / np.linalg.norm(direction)))
        size = 1 / (1.1 * np.linalg.norm(direction))

        ahead, streak = M, 0
        for _ in range(max_iter):
            downhill = ahead - size * self.gradient(self.products(ahead) - self.targets)
            values, vectors = np.linalg.eigh(downhill)
            before, M = M, (vectors * np.maximum(values, 0)) @ vectors.T
            yield M
            if np.linalg.norm(M - ahead) <= tol * np.linalg.norm(M):
                return
            streak = 0 if np.vdot(ahead - M, M - before) > 0 else streak + 1  # Drop momentum that overshoots.
            ahead = M + streak / (streak + 3) * (M - before)


class CCSR(PairClusterer):
    """Bend a spectral embedding so that must-links coincide and cannot-links stand at right angles.

    The points are described by `n_components` smooth eigenvectors of a graph of `n_neighbors` neighbours,
    after each column of X is scaled to 0..1. The pairs choose a linear map of those, and k-means clusters
    the result, `embedding_`. So pairs are soft, carry their neighbours along, and can separate curved
    clusters. With no pairs this is `NJW` on the scaled columns.

    The paper uses 15 eigenvectors, which a few pairs cannot pin down. "auto" starts from `n_clusters` and
    adds more as the pairs grow in number; there are never fewer. The search ends when a step moves the map
    by less than the share `tol`, or after `max_iter` steps, each of time (n + pairs) · n_components².
    """

    _allowed = {
        "n_clusters": whole(1),
        "n_components": whole(1) | one_of("auto"),
        "n_neighbors": whole(1),
        "max_iter": whole(1),
        "tol": at_least(0),
    }

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        n_components: int | str = "auto",
        n_neighbors: int = 20,
        max_iter: int = 500,
        tol: float = 1e-5,
        random_state: Seed = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.n_components = n_components
        self.n_neighbors = n_neighbors
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state

    def _run(self, X: Floats, pairs: Constraints, watch: bool) -> Iterator[Step]:
        k = self.n_clusters
        # Every k-means gets this one seed, so the result is the same whether watched or not.
        seed = int(np.random.default_rng(self.random_state).integers(2**31))

        def cluster(embedding: Floats) -> Ints:
            return KMeans(count_distinct(embedding, k), n_init=10, random_state=seed).fit(embedding).labels_

        def embed(M: Floats) -> Floats:
            values, vectors = np.linalg.eigh(M)
            return E @ (vectors * np.sqrt(np.maximum(values, 0))) @ vectors.T

        def step(caption: str, embedding: Floats, cost: float | None) -> Step:
            return Step(cluster(embedding), caption, cost, {"embedding": embedding})

        graph = neighbor_graph(Features.of(X, complement=False)(X), self.n_neighbors)
        E = leading_eigenvectors(graph, self._count_components(len(pairs))).vectors * np.sqrt(len(X))
        embedding = unit_rows(E[:, :k])
        if watch:
            yield step(f"Start from the {k} smoothest eigenvectors, as NJW does.", embedding, None)
        self.n_iter_, self.objective_ = 1, 0.0  # With no pairs, rows of length 1 meet every target.
        if len(pairs):
            targets = Targets(E, pairs)
            start = np.diag(np.arange(E.shape[1]) < k) / k
            for n_iter, M in enumerate(targets.descend(start, self.max_iter, self.tol), 1):
                if watch and math.isqrt(n_iter) ** 2 == n_iter:  # Early steps change the most.
                    yield step(f"Step {n_iter}: the embedding bends to the pairs.", embed(M), targets.cost(M))
            embedding, self.objective_, self.n_iter_ = embed(M), targets.cost(M), n_iter
        last = step("k-means clusters the embedding.", embedding, self.objective_)
        self.embedding_, self.labels_ = embedding, last.labels
        if watch:
            yield last

    def _count_components(self, n_pairs: int) -> int:
        k = self.n_clusters
        if self.n_components == "auto":
            return max(k, min(math.isqrt(n_pairs // 2), max(15, 2 * k)))
        return max(k, int(self.n_components))
