"""Cut a weighted graph in two, by a sweep along its second eigenvector."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from ..arrays import Bools, Floats, Ints, ranks
from ..validation import between
from .spectrum import leading_eigenvectors


class Cut(NamedTuple):
    """`side` marks one half. The `n_edges` edges between the halves weigh `weight` together."""

    side: Bools
    weight: float
    n_edges: int
    ncut: float
    positions: Floats


def subgraph(graph: sparse.csr_array, rows: Ints) -> sparse.csr_array:
    """The same as `graph[rows][:, rows]`, whose checks take longer than cutting a small part does."""
    counts = graph.indptr[rows + 1] - graph.indptr[rows]
    starts = np.concatenate([[0], counts.cumsum()])
    edges = np.arange(starts[-1]) + np.repeat(graph.indptr[rows] - starts[:-1], counts)
    place = np.full(graph.shape[0], -1)
    place[rows] = np.arange(len(rows))
    ends = place[graph.indices[edges]]
    inside = np.flatnonzero(ends >= 0)
    arrays = graph.data[edges[inside]], ends[inside], np.searchsorted(inside, starts)
    return sparse.csr_array(arrays, shape=(len(rows), len(rows)))


def bisect(graph: sparse.csr_array, least_share: float = 0.0, tol: float = 1e-4) -> Cut:
    """Line the points up along the second eigenvector, and cut the line where Ncut is lowest.

    Ncut = cut / vol(A) + cut / vol(B), where a side's volume is the sum of its degrees. Each side keeps at
    least `least_share` of the points, of which there must be two or more. `tol` is for the eigenvector.
    """
    between(0, 0.5).check("least_share", least_share)
    graph, n = sparse.csr_array(graph), graph.shape[0]
    degrees = np.maximum(graph @ np.ones(n), 1e-300)
    positions = leading_eigenvectors(graph, 2, tol).vectors[:, 1] / np.sqrt(degrees)
    line = _Line(graph, ranks(positions))

    # Entry t is for a threshold just after place t in the line.
    cuts = line.cuts()
    volumes_before, volumes_after = line.volumes(degrees)
    ncuts = cuts / volumes_before + cuts / volumes_after

    least = max(1, int(least_share * n))
    best = least - 1 + int(np.argmin(ncuts[least - 1 : n - least]))
    crossing = line.weights_across(best)
    weight = float(crossing.sum())
    ncut = weight / volumes_before[best] + weight / volumes_after[best]
    return Cut(line.places > best, weight, len(crossing), ncut, positions)


class _Line:
    """A graph whose points stand in a line, point i at `places[i]`."""

    def __init__(self, graph: sparse.csr_array, places: Ints) -> None:
        self.places, self.weights = places, graph.data
        self.starts, self.ends = np.repeat(places, np.diff(graph.indptr)), places[graph.indices]

    def cuts(self) -> Floats:
        """An edge enters the cut when the threshold passes its first end, and leaves it at its second."""
        changes = np.bincount(self.starts, self.weights * np.sign(self.ends - self.starts), len(self.places))
        return changes.cumsum()[:-1].clip(0)

    def volumes(self, degrees: Floats) -> tuple[Floats, Floats]:
        in_line = degrees[np.argsort(self.places)]
        return in_line.cumsum()[:-1], in_line[::-1].cumsum()[-2::-1]

    def weights_across(self, threshold: int) -> Floats:
        return self.weights[(self.starts <= threshold) & (self.ends > threshold)]
