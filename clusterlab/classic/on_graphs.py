"""What the methods that work on a weighted graph have in common."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.sparse import csgraph
from scipy.spatial import KDTree

from ..arrays import Floats, Ints, ranks
from ..steps import Clusterer, Step
from ..validation import one_of, whole
from ..words import counted

MAX_EDGES = 10_000_000


class GraphClusterer(Clusterer):
    """Builds a graph on the points, or with `affinity="precomputed"` takes X itself as the weights."""

    _allowed = {
        "n_clusters": whole(1),
        "n_neighbors": whole(1),
        "affinity": one_of("neighbors", "precomputed"),
    }
    n_clusters: int
    n_neighbors: int
    affinity: str

    @property
    def _keeps_sparse(self) -> bool:  # type: ignore[override]
        return self.affinity == "precomputed"

    def _check_fit(self, X: ArrayLike) -> Floats:
        if self.affinity != "precomputed":
            points = super()._check_fit(X)
            if len(points) * min(self.n_neighbors, len(points)) > MAX_EDGES:
                raise ValueError(
                    f"{len(points):,} points with {self.n_neighbors:,} neighbours each pass the limit of "
                    f"{MAX_EDGES:,} edges. Use fewer neighbours, a sample, or KMeans."
                )
            return points
        graph = sparse.csr_array(super()._check_fit(sparse.csr_array(X)))
        n = graph.shape[0]
        if graph.shape != (n, n) or graph.min() < 0 or abs(graph - graph.T).max() > 1e-6 * graph.max():
            raise ValueError(
                'With affinity="precomputed", X must be a square, symmetric matrix of similarities from 0 '
                "up. (W + W.T) / 2 makes a matrix symmetric."
            )
        if self.n_clusters > n:
            raise ValueError(f"n_clusters={self.n_clusters} is more than the graph's {n} points.")
        upper = sparse.triu(graph, 1, format="csr")  # A point's likeness to itself says nothing.
        return upper + upper.T

    def _graph_step(self, graph: sparse.csr_array) -> Step:
        n_pieces, pieces = csgraph.connected_components(graph, directed=False)
        caption = f"Build the graph: {graph.nnz // 2:,} edges, in {counted(n_pieces, 'piece')}."
        return Step(pieces.astype(np.int64), caption, None, {"phase": "graph", "graph": graph})

    def _keep_largest(self, X: Any, labels: Ints, sizes: Floats | Ints) -> Ints:
        """Keep `n_clusters` clusters, numbered by falling `sizes`. Other points join their nearest."""
        result = ranks(-sizes)[labels]
        strays = result >= self.n_clusters
        if strays.any() and self.affinity == "precomputed":
            _, _, nearest = csgraph.dijkstra(
                sparse.csr_array((1 / X.data, X.indices, X.indptr), shape=X.shape),
                indices=np.flatnonzero(~strays),
                min_only=True,
                return_predecessors=True,
            )
            result = np.where(nearest < 0, 0, result[nearest.clip(0)])  # With no path, join the largest.
        elif strays.any():
            result[strays] = result[~strays][KDTree(X[~strays]).query(X[strays])[1]]
        return result

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = self.affinity == "precomputed"
        return tags
