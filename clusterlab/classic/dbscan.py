"""DBSCAN: clusters grow through dense regions (Ester, Kriegel, Sander and Xu, KDD 1996)."""

from collections.abc import Generator, Iterator

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.spatial.distance import cdist

from ..arrays import NOISE, Bools, Floats, Ints
from ..graphs import close_pairs
from ..jit import kernel
from ..steps import Clusterer, Step
from ..validation import above, check_points, whole
from .density_tree import ROUNDING, DensityTree

MAX_LISTED_PAIRS = 10_000_000
MAX_STEPS = 400


class DBSCAN(Clusterer):
    """Join points that lie within `eps` of a core point. The rest is noise, labelled -1.

    A core point has at least `min_samples` points within `eps`, counting itself and those at exactly
    `eps`. A border point goes to the first cluster that reaches it, so a later cluster can end up smaller
    than `min_samples`. `steps` visits one point at a time, or several where that would pass 400 steps.

    >>> DBSCAN(eps=1, min_samples=2).fit([[0], [1], [3]]).labels_
    array([ 0,  0, -1])
    """

    _allowed = {"eps": above(0), "min_samples": whole(1)}

    def __init__(self, eps: float = 0.5, *, min_samples: int = 5) -> None:
        self.eps = eps
        self.min_samples = min_samples

    def _run(self, X: Floats, watch: bool) -> Iterator[Step]:
        if _estimate_pairs(X, self.eps) > MAX_LISTED_PAIRS:
            tree = DensityTree(X, self.min_samples)
            labels, core = tree.labels(self.eps), tree.core(self.eps)
        else:
            labels, core = yield from self._grow(X, watch)
        self.labels_, self.core_sample_indices_ = labels, np.flatnonzero(core)
        if watch:
            caption = (
                f"Done: {labels.max() + 1} clusters. The {np.sum(labels == NOISE)} points left are noise."
            )
            yield Step(labels.copy(), caption, extras={"core": core, "visited": np.ones_like(core)})

    def _grow(self, X: Floats, watch: bool) -> Generator[Step, None, tuple[Ints, Bools]]:
        n = len(X)
        pairs = close_pairs(X, self.eps * ROUNDING)
        ends = pairs.ravel(), pairs[:, ::-1].ravel()
        graph = sparse.coo_array((np.ones(pairs.size, dtype=bool), ends), shape=(n, n))
        graph.has_canonical_format = True  # No pair is repeated, so skip the sort that looks for repeats.
        graph = graph.tocsr()
        density = np.diff(graph.indptr) + 1
        core = density >= self.min_samples

        labels, visited = np.full(n, NOISE), np.zeros(n, dtype=bool)
        queue = np.empty(n, dtype=np.int64)
        progress = np.zeros(4, dtype=np.int64)
        stride = -(-n // MAX_STEPS) if watch else n
        while (
            point := _visit(graph.indptr, graph.indices, core, labels, visited, queue, progress, stride)
        ) >= 0:
            if watch:
                if core[point]:
                    news = f"a core point, so its neighbours join cluster {labels[point]}"
                else:
                    news = (
                        "noise for now" if labels[point] == NOISE else "a border point, so growth stops here"
                    )
                caption = f"Point {point} has {density[point]} within ε, itself included: {news}."
                extras = {"point": point, "core": core & visited, "visited": visited.copy()}
                yield Step(labels.copy(), caption, extras=extras)
        return labels, core

    def sweep(self, X: ArrayLike, eps: ArrayLike) -> Ints:
        """The labels that `fit` would give, one row for each value of `eps`, from one spanning tree."""
        self._allowed["min_samples"].check("min_samples", self.min_samples)
        values = np.ravel(eps).tolist()
        for value in values:
            self._allowed["eps"].check("eps", value)
        points = check_points(X)
        tree = DensityTree(points, self.min_samples)
        return np.array([tree.labels(value) for value in values], dtype=np.int64).reshape(-1, len(points))


def _estimate_pairs(X: Floats, eps: float) -> float:
    """Roughly how many pairs lie within eps. Listing them all could fill the memory."""
    if len(X) ** 2 / 2 <= MAX_LISTED_PAIRS:
        return 0
    probes = X[np.linspace(0, len(X) - 1, 16, dtype=int)]
    return float(np.mean(cdist(probes, X) <= eps)) * len(X) ** 2 / 2


@kernel
def _visit(
    starts: Ints,
    neighbors: Ints,
    core: Bools,
    labels: Ints,
    visited: Bools,
    queue: Ints,
    progress: Ints,
    count: int,
) -> int:
    """Visit `count` more points. Return the last of them, or -1 if none was left."""
    head, tail, scan, clusters = progress[0], progress[1], progress[2], progress[3]
    point = -1
    for _ in range(count):
        if head < tail:  # A cluster is growing.
            point = queue[head]
            head += 1
        else:  # Look for the start of the next one.
            while scan < len(labels) and visited[scan]:
                scan += 1
            if scan == len(labels):
                break
            point = scan
            if core[point]:
                labels[point] = clusters
                clusters += 1
        visited[point] = True
        if core[point]:
            for neighbor in neighbors[starts[point] : starts[point + 1]]:
                if labels[neighbor] == NOISE:
                    labels[neighbor] = labels[point]
                    if not visited[neighbor]:
                        queue[tail] = neighbor
                        tail += 1
    progress[0], progress[1], progress[2], progress[3] = head, tail, scan, clusters
    return point
