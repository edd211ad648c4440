"""Normalised cuts (Shi and Malik, "Normalized cuts and image segmentation", 2000)."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csgraph

from ..arrays import Floats, Ints
from ..graphs import Cut, bisect, neighbor_graph, pixel_graph, subgraph
from ..graphs.weighted import SIGMA
from ..steps import Step
from ..words import counted
from .on_graphs import GraphClusterer


class NormalizedCut(GraphClusterer):
    """Cut the graph in two where Ncut is low, then whichever part is cheapest to cut, and so on.

    Ncut = cut / vol(A) + cut / vol(B): the weight of the severed edges, as a share of all the weight on
    each side. Each cut is the best threshold on the part's second eigenvector. Connected pieces come apart
    first, for free. The graph's parameters are those of `NJW`. `ncuts_` lists the cost of each cut, and
    `segment` takes a picture. Nothing is random.

    >>> NormalizedCut(n_clusters=2, n_neighbors=2).fit([[0], [1], [2], [7], [8], [9]]).labels_
    array([0, 0, 0, 1, 1, 1])
    """

    _allowed = GraphClusterer._allowed | {"sigma": SIGMA}

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        n_neighbors: int = 10,
        sigma: float | None = None,
        affinity: str = "neighbors",
    ) -> None:
        self.n_clusters = n_clusters
        self.n_neighbors = n_neighbors
        self.sigma = sigma
        self.affinity = affinity

    def _run(self, X: Floats, watch: bool) -> Iterator[Step]:
        graph = X if self.affinity == "precomputed" else neighbor_graph(X, self.n_neighbors, self.sigma)
        if watch:
            yield self._graph_step(graph)
        n_pieces, pieces = csgraph.connected_components(graph, directed=False)
        labels = self._keep_largest(X, pieces, np.bincount(pieces))
        offers: dict[int, Cut] = {}
        ncuts = [0.0] * (min(n_pieces, self.n_clusters) - 1)
        for new in range(n_pieces, self.n_clusters):
            for part in range(new):
                if part not in offers and len(rows := np.flatnonzero(labels == part)) > 1:
                    offers[part] = bisect(subgraph(graph, rows))
            part = min(offers, key=lambda part: offers[part].ncut)
            cut, rows = offers.pop(part), np.flatnonzero(labels == part)
            labels[rows[cut.side]] = new
            ncuts.append(cut.ncut)
            if watch:
                caption = f"Cut {len(rows):,} points in two, at a cost of Ncut = {cut.ncut:.2g}."
                extras = {"phase": "cut", "rows": rows, "positions": cut.positions}
                yield Step(labels.copy(), caption, cut.ncut, extras)
        self.affinity_matrix_, self.labels_, self.ncuts_ = graph, labels, np.array(ncuts)
        if watch:
            yield Step(labels, f"Done: {counted(self.n_clusters, 'cluster')}.", None, {"phase": "done"})

    def segment(self, image: ArrayLike, *, radius: float = 2.0, contrast: float = 0.1) -> Ints:
        """Split a picture into `n_clusters` regions, and return the region of each pixel.

        Pixels up to `radius` apart are joined. `contrast` is the difference in colour, as a share of the
        picture's range, that begins to count as a border. The model itself is left as it was.
        """
        graph = pixel_graph(image, radius, contrast)
        labels = NormalizedCut(self.n_clusters, affinity="precomputed").fit(graph).labels_
        return labels.reshape(np.shape(image)[:2])
