"""Spectral clustering after Ng, Jordan and Weiss, "On spectral clustering" (2001)."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csgraph

from ..arrays import Floats, Seed, unit_rows
from ..graphs import leading_eigenvectors, neighbor_graph
from ..graphs.weighted import SIGMA
from ..steps import Step
from ..words import counted
from .kmeans import KMeans
from .on_graphs import GraphClusterer


class NJW(GraphClusterer):
    """Move each point to its row of the graph's leading eigenvectors, and run k-means there.

    Each point is joined to its `n_neighbors` nearest, by edges that weigh exp(-d² / 2σ²). With no `sigma`,
    each point takes its own from its neighbours' distances. The paper's full graph is `n_neighbors=len(X)`.
    With `affinity="precomputed"`, X is the matrix of weights. If the graph falls into more pieces than
    `n_clusters`, the largest are the clusters and the other points join the nearest of them.

    `embedding_` holds the rows, scaled to length 1. `eigenvalues_` are those of the normalised Laplacian,
    rising from 0, and a few more than `n_clusters`: a jump after the k-th speaks for k clusters.

    >>> NJW(n_clusters=2, n_neighbors=2, random_state=0).fit([[0], [1], [2], [7], [8], [9]]).eigenvalues_[:2]
    array([0., 0.])
    """

    _allowed = GraphClusterer._allowed | {"sigma": SIGMA}

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        n_neighbors: int = 10,
        sigma: float | None = None,
        affinity: str = "neighbors",
        random_state: Seed = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.n_neighbors = n_neighbors
        self.sigma = sigma
        self.affinity = affinity
        self.random_state = random_state

    def _run(self, X: Floats, watch: bool) -> Iterator[Step]:
        k = self.n_clusters
        graph = X if self.affinity == "precomputed" else neighbor_graph(X, self.n_neighbors, self.sigma)
        if watch:
            yield self._graph_step(graph)
        # Of four more only the eigenvalues are kept, and a rougher vector gives those to about five digits.
        values, vectors = leading_eigenvectors(graph, k + 4, tol=np.repeat([1e-4, 1e-3], [k, 4]))
        self.affinity_matrix_, self.eigenvalues_ = graph, 1 - values
        self.embedding_ = unit_rows(vectors[:, :k])
        extras = {"embedding": self.embedding_, "eigenvalues": self.eigenvalues_}
        if watch:
            leading = counted(k, "leading eigenvector")
            caption = f"Give each point its row of the {leading}, scaled to length 1."
            yield Step(np.full(len(vectors), -1), caption, None, extras | {"phase": "embed"})
        n_pieces, pieces = csgraph.connected_components(graph, directed=False)
        if n_pieces >= k:
            self.labels_ = self._keep_largest(X, pieces, np.bincount(pieces))
            caption = f"The clusters are the graph's {counted(k, 'largest piece')}."
        else:
            self.labels_ = KMeans(k, n_init=10, random_state=self.random_state).fit(self.embedding_).labels_
            caption = "Run k-means on those rows."
        if watch:
            yield Step(self.labels_, caption, None, extras | {"phase": "done"})
