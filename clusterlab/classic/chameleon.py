"""Chameleon (Karypis, Han and Kumar, "Chameleon: hierarchical clustering using dynamic modeling", 1999).

The three phases and the merging score are the paper's. Three things are ours: the weights of the edges, a
spectral cut in place of the hMETIS partitioner, and the rule that scraps of noise do not count as clusters.
"""

from collections.abc import Generator, Iterator
from math import log
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from ..arrays import Floats, Ints
from ..graphs import bisect, listed_edges, nearest_neighbors, subgraph
from ..steps import Step
from ..validation import at_least, between
from .on_graphs import GraphClusterer

# Noise lists the points of a cluster as its neighbours, but they do not list it back.
ONE_WAY_WEIGHT = 0.05
# Parts much smaller than this are fully connected, so cutting them says nothing about the data.
SMALL_PART = 30
# A rough eigenvector gives as good a cut.
CUT_TOL = 1e-2


class Edges(NamedTuple):
    """A bundle of edges: those between two clusters, or those that bisect one."""

    weight: float = 0.0
    number: int = 0

    @property
    def mean(self) -> float:
        return self.weight / max(self.number, 1)

    def plus(self, other: Edges) -> Edges:
        return Edges(self.weight + other.weight, self.number + other.number)


class Merge(NamedTuple):
    kept: int
    gone: int
    interconnectivity: float
    closeness: float


def chameleon_graph(X: Floats, n_neighbors: int) -> sparse.csr_array:
    """An edge of length d weighs 1 / (1 + (d / median length)²), or far less unless both ends list it."""
    distances, rows = nearest_neighbors(X, n_neighbors)
    usual = np.median(distances[distances > 0]) if distances.any() else 1
    listed = listed_edges(rows, 1 / (1 + np.minimum(distances / usual, 1e9) ** 2))
    return ONE_WAY_WEIGHT * listed.maximum(listed.T) + (1 - ONE_WAY_WEIGHT) * listed.minimum(listed.T)


def inner_edges(graph: sparse.csr_array, rows: Ints) -> Edges:
    """The weakest place inside a cluster: the edges that cut it into two fairly even halves."""
    if len(rows) < 2:
        return Edges()
    cut = bisect(subgraph(graph, rows), least_share=0.25, tol=CUT_TOL)
    return Edges(cut.weight, cut.n_edges)


def links_between(graph: sparse.csr_array, parts: Ints) -> dict[tuple[int, int], Edges]:
    """The edges between each two parts a < b that have any."""
    edges, n = graph.tocoo(), len(parts)
    a, b = parts[edges.row].astype(np.int64), parts[edges.col]
    pairs, pair_of, numbers = np.unique((a * n + b)[a < b], return_inverse=True, return_counts=True)
    bundles = map(Edges, np.bincount(pair_of, edges.data[a < b]).tolist(), numbers.tolist(), strict=True)
    return {divmod(pair, n): bundle for pair, bundle in zip(pairs.tolist(), bundles, strict=True)}


def relative_scores(link: Edges, a: Edges, b: Edges, size_a: int, size_b: int) -> tuple[float, float]:
    """Relative interconnectivity and closeness: the `link` between two clusters against those within."""
    floor = 1e-9 * link.mean  # Two lone points have nothing within.
    interconnectivity = link.weight / max((a.weight + b.weight) / 2, floor)
    closeness = link.mean / max((size_a * a.mean + size_b * b.mean) / (size_a + size_b), floor)
    return interconnectivity, closeness


def merges(graph: sparse.csr_array, parts: Ints, alpha: float, n_left: int) -> Iterator[Merge]:
    """Join the linked pair with the highest RI · RC^alpha, until `n_left` clusters or no links remain."""
    members = {part: np.flatnonzero(parts == part) for part in range(parts.max() + 1)}
    links = links_between(graph, parts)
    inner: dict[int, Edges] = {}  # These two keep what was worked out for a cluster, until it changes.
    offers: dict[tuple[int, int], Merge] = {}

    def offer(a: int, b: int) -> Merge:
        for part in {a, b} - inner.keys():  # Bisecting is the slow part, so it waits until it is needed.
            inner[part] = inner_edges(graph, members[part])
        scores = relative_scores(links[a, b], inner[a], inner[b], len(members[a]), len(members[b]))
        return Merge(a, b, *scores)

    while links and len(members) > n_left:
        offers = {pair: offers.get(pair) or offer(*pair) for pair in links}
        # Logarithms keep a high alpha from overflowing.
        best = max(offers.values(), key=lambda m: log(m.interconnectivity) + alpha * log(m.closeness))
        yield best
        kept, gone = best.kept, best.gone
        members[kept] = np.sort(np.concatenate([members[kept], members.pop(gone)]))
        del links[kept, gone], inner[kept]
        for pair in [pair for pair in links if gone in pair]:  # The union inherits the links of both.
            other = sum(pair) - gone
            heir = min(kept, other), max(kept, other)
            links[heir] = links.get(heir, Edges()).plus(links.pop(pair))
        offers = {pair: offer for pair, offer in offers.items() if kept not in pair}


class Chameleon(GraphClusterer):
    """Cut a neighbour graph into small parts, then merge those whose link looks like their own insides.

    Each point is joined to its `n_neighbors` nearest. Parts are bisected until none has over the share
    `part_size` of the points (or 30 points, if that is more). Then the pair with the highest RI · RC^alpha
    merges, again and again. RI compares the total weight between the two with the weight of the cuts that
    bisect each, and RC the mean weight, so a higher `alpha` cares more about density and less about necks.

    Merging stops at the last moment when `n_clusters` clusters of some substance remain, and the points of
    any scraps then join the nearest of them: there is no noise label. `parts_` holds the small parts. With
    `affinity="precomputed"`, X is the matrix of weights. Nothing is random.

    >>> Chameleon(n_clusters=2, n_neighbors=2).fit([[0], [1], [2], [7], [8], [9]]).labels_
    array([0, 0, 0, 1, 1, 1])
    """

    _allowed = GraphClusterer._allowed | {"alpha": at_least(0), "part_size": between(0.001, 1)}

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        n_neighbors: int = 15,
        alpha: float = 2.0,
        part_size: float = 0.025,
        affinity: str = "neighbors",
    ) -> None:
        self.n_clusters = n_clusters
        self.n_neighbors = n_neighbors
        self.alpha = alpha
        self.part_size = part_size
        self.affinity = affinity

    def _run(self, X: Floats, watch: bool) -> Iterator[Step]:
        graph = X if self.affinity == "precomputed" else chameleon_graph(X, self.n_neighbors)
        if watch:
            yield self._graph_step(graph)
        parts = yield from self._partition(graph, watch)
        degrees = graph.sum(axis=1)

        # Noise can end up in small, sparse clusters that nothing wants to merge with. Were they counted,
        # real clusters would have to merge to make room for them. So look ahead for the right place to stop.
        history = list(merges(graph, parts, self.alpha, self.n_clusters))
        labels, stop = parts.copy(), 0 if self._enough(parts, degrees) else len(history)
        for done, merge in enumerate(history, 1):
            labels[labels == merge.gone] = merge.kept
            stop = done if self._enough(labels, degrees) else stop

        labels = parts.copy()
        for merge in history[:stop]:
            labels[labels == merge.gone] = merge.kept
            if watch:
                ri, rc = merge.interconnectivity, merge.closeness
                caption = f"Merge: interconnectivity {ri:.2g}, closeness {rc:.2g}."
                yield Step(labels.copy(), caption, None, {"phase": "merge", "merge": merge})
        self.affinity_matrix_, self.parts_ = graph, parts
        self.labels_ = self._keep_largest(X, labels, self._substance(labels, degrees))
        if watch:
            n_scraps = len(np.unique(labels)) - self.n_clusters
            news = " Scraps join the nearest cluster." if n_scraps else ""
            yield Step(
                self.labels_, f"Merging stops at k = {self.n_clusters}.{news}", None, {"phase": "done"}
            )

    def _partition(self, graph: sparse.csr_array, watch: bool) -> Generator[Step, None, Ints]:
        """Bisect the largest part until all are small. Each part is connected."""
        n = graph.shape[0]
        limit = max(1, min(max(self.part_size * n, SMALL_PART), n / (2 * self.n_clusters)))
        parts = csgraph.connected_components(graph, directed=False)[1].astype(np.int64)
        while (sizes := np.bincount(parts)).max() > limit:
            rows = np.flatnonzero(parts == sizes.argmax())
            within = subgraph(graph, rows)
            side = bisect(within, least_share=0.1, tol=CUT_TOL).side
            within.data[np.repeat(side, np.diff(within.indptr)) != side[within.indices]] = 0
            within.eliminate_zeros()
            pieces = csgraph.connected_components(within, connection="strong")[1]
            parts[rows] = np.where(pieces == 0, parts[rows], len(sizes) - 1 + pieces)
            if watch:
                caption = f"Partition: cut the largest part, of {len(rows):,} points, at its weakest."
                yield Step(parts.copy(), caption, None, {"phase": "partition"})
        return parts

    def _substance(self, labels: Ints, degrees: Floats) -> Floats:
        """At least 1 if a cluster has a tenth of its even share of the weight, or half that of points."""
        weight = np.bincount(labels, degrees) / (degrees.sum() or 1)
        return self.n_clusters * np.maximum(10 * weight, 2 * np.bincount(labels) / len(labels))

    def _enough(self, labels: Ints, degrees: Floats) -> bool:
        return bool(np.sum(self._substance(labels, degrees) >= 1) >= self.n_clusters)
