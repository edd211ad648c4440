"""Cut a weighted graph in two, by a sweep along its second eigenvector."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from ..arrays import Bools, Floats, Ints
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
    order = np.argsort(positions, kind="stable")
    rank = np.argsort(order)
    first, second = np.repeat(rank, np.diff(graph.indptr)), rank[graph.indices]
    # An edge enters the cut when the sweep passes its first end, and leaves it at its second.
    cuts = np.bincount(first, graph.data * np.sign(second - first), n).cumsum()[:-1].clip(0)
    before, after = degrees[order].cumsum()[:-1], degrees[order[::-1]].cumsum()[-2::-1]
    ncuts = cuts / before + cuts / after
    least = max(1, int(least_share * n))
    best = least - 1 + int(np.argmin(ncuts[least - 1 : n - least]))
    crossing = graph.data[(first <= best) & (second > best)]
    weight = float(crossing.sum())
    return Cut(rank > best, weight, len(crossing), weight / before[best] + weight / after[best], positions)
