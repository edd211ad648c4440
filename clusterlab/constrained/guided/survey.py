"""Everything that can be learned about the points before any pair is known. Refits share it."""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from scipy.spatial.distance import pdist
from sklearn.neighbors import NearestNeighbors

from ...arrays import Floats, Ints, count_distinct, unit_rows
from ...classic.kmeans import KMeans
from ...graphs import leading_eigenvectors, weigh_neighbors
from ...words import counted
from .pieces import Pieces
from .space import Space, some_rows

N_NEIGHBORS = 10
SHARPNESS = 3  # Edge weights are raised to this power, so that long edges across a gap count for little.
N_MIXTURE_COMPONENTS = 40
N_LANDMARKS = 1500
N_KERNEL_FEATURES = 500
SAMPLE_SIZE = 3000


class Features(NamedTuple):
    """Four descriptions of the same rows."""

    plain: Floats  # Coordinates.
    graph: Floats  # Eigenvectors of the neighbour graph: alike for rows that many short paths join.
    kernel: Floats  # Principal components of a Gaussian kernel: alike for rows that are close.
    category: Floats  # The 0/1 columns of a table's categories, if it has any.


class Survey:
    """The `features` of the rows of X, their neighbour `graph`, and several ways to cut it into `pieces`."""

    def __init__(self, X: Any, n_clusters: int, image_shape: tuple[int, ...] | None, seed: int) -> None:
        rng = np.random.default_rng(seed)
        self.n_clusters, self.seed = n_clusters, seed
        self.space = Space(X, image_shape, rng)
        self.points = points = self.space.points(X)
        self.sample = some_rows(len(points), max(SAMPLE_SIZE, 20 * n_clusters), rng)

        # Copies of a row would be each other's only neighbours, so the graph has one node for them all.
        places = self.space.for_neighbors(points)
        _, nodes, self.node_of = np.unique(places, axis=0, return_index=True, return_inverse=True)
        if len(nodes) < n_clusters:
            raise ValueError(
                f"X has only {counted(len(nodes), 'distinct point')}, so n_clusters cannot be {n_clusters}."
            )
        self.index = NearestNeighbors(n_neighbors=min(N_NEIGHBORS + 1, len(nodes))).fit(places[nodes])
        distances, neighbors = self.index.kneighbors(places)
        self.graph = weigh_neighbors(distances[nodes, 1:], neighbors[nodes, 1:]).power(SHARPNESS)
        self.graph += 1e-3 * sparse.eye_array(len(nodes))  # No node is left without weight.
        values, vectors = leading_eigenvectors(
            self.graph, max(30, min(6 * n_clusters, 100), n_clusters), 0.02
        )
        vectors = vectors / np.sqrt(self.graph.sum(axis=1))[:, None]
        # The more an eigenvector varies along the edges, the less it counts.
        roughness = 1 - values
        usual = roughness[min(2 * n_clusters, len(values) - 1)] + 1e-9
        self.vectors = (vectors / np.sqrt(1 + roughness / usual)).astype(np.float32)

        self.n_plain = min(N_MIXTURE_COMPONENTS, points.shape[1]) if self.space.is_wide else points.shape[1]
        self.kernel = KernelMap(points, n_clusters, rng)
        self.features = self._describe(X, points, distances, neighbors)
        self.pieces = [
            Pieces(self.cut_up(unit_rows(self.features.graph[:, :count]), count), self.node_of, self.graph)
            for count in n_clusters * np.array([1, 2, 3, 5, 8])
            if count == n_clusters or count <= min(len(nodes) / 2, 400)
        ]
        self.category_pieces = [
            Pieces(rows, self.node_of, self.graph) for rows in self.space.categories.values(X)
        ]
        self.kmeans_labels = self.cut_up(self.features.plain, n_clusters)

    def describe(self, X: Any) -> Features:
        """The features of new rows."""
        points = self.space.points(X)
        return self._describe(X, points, *self.index.kneighbors(self.space.for_neighbors(points)))

    def _describe(self, X: Any, points: Floats, distances: Floats, neighbors: Ints) -> Features:
        # Old or new, a row takes the mean of the eigenvectors at the nodes around it.
        relative = distances / (distances.mean(axis=1, keepdims=True) + 1e-30)
        weights = np.exp(-SHARPNESS / 2 * relative**2).astype(np.float32)
        starts = np.arange(len(points) + 1) * neighbors.shape[1]
        around = sparse.csr_array(
            (weights.ravel(), neighbors.ravel(), starts), (len(points), len(self.vectors))
        )
        graph = unit_rows(around @ self.vectors)
        return Features(points[:, : self.n_plain], graph, self.kernel(points), self.space.categories.flags(X))

    def cut_up(self, points: Floats, count: int) -> Ints:
        """k-means labels, learned on the sample. There are fewer than `count` if the points allow no more."""
        sample = points[self.sample]
        count = count_distinct(sample, at_most=count)
        return KMeans(count, max_iter=30, random_state=self.seed).fit(sample).predict(points)


class KernelMap:
    """Features whose dot products imitate a Gaussian kernel (Williams and Seeger's Nyström method, 2001)."""

    def __init__(self, points: Floats, n_clusters: int, rng: np.random.Generator) -> None:
        n_landmarks = int(np.clip(len(points) // 10, 400, N_LANDMARKS))
        landmarks = points[some_rows(len(points), n_landmarks, rng)]
        # One pair in k shares a cluster, so this quantile is about the width of a cluster.
        squares = pdist(landmarks[:500], "sqeuclidean")
        self.width = np.sqrt(np.quantile(squares[squares > 0], 1 / n_clusters)) if squares.any() else 1.0
        self.origin = landmarks.mean(axis=0)
        self.landmarks = ((landmarks - self.origin) / self.width).astype(np.float32)
        values, vectors = np.linalg.eigh(self._likeness(landmarks))
        kept = values > 1e-4 * values[-1]
        whitener = vectors[:, kept] / np.sqrt(values[kept])
        sample = self._likeness(points[some_rows(len(points), 4 * n_landmarks, rng)]) @ whitener
        axes = np.linalg.eigh(sample.T @ sample)[1][:, ::-1]
        self.projection = whitener @ axes[:, : min(N_KERNEL_FEATURES, n_landmarks // 3)]

    def __call__(self, points: Floats) -> Floats:
        parts = np.array_split(points, len(points) // 1000 + 1)
        return np.vstack([self._likeness(part) @ self.projection for part in parts])

    def _likeness(self, points: Floats) -> Floats:
        scaled = ((points - self.origin) / self.width).astype(np.float32)
        exponents = 2 * scaled @ self.landmarks.T
        exponents -= np.sum(scaled**2, axis=1)[:, None]
        exponents -= np.sum(self.landmarks**2, axis=1)
        return np.exp(exponents.clip(-30, 0))
