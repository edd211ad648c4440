"""The merges of agglomerative clustering, as a SciPy linkage matrix.

Row t is (a, b, height, size): clusters a and b join to make cluster n + t. Points are clusters 0 to n - 1.
The queue of candidate pairs follows Müllner's generic algorithm (arXiv:1109.2378).
"""

import heapq
from typing import Any

import numpy as np

from ..arrays import Floats, Ints
from ..graphs import spanning_tree
from ..jit import kernel

LINKAGES = ("single", "complete", "average", "centroid", "ward")
SINGLE, COMPLETE, AVERAGE, CENTROID, WARD = range(5)
BLOCK = 64


def link_distances(condensed: Floats, n: int, linkage: str) -> Floats:
    """Any linkage, from each pair's distance. It overwrites `condensed`."""
    if linkage in ("centroid", "ward"):
        np.square(condensed, out=condensed)
    return _link(condensed, np.empty((0, n)), linkage)


def link_points(X: Floats, linkage: str) -> Floats:
    """Single, centroid or Ward linkage under Euclidean distance, with no table of distances."""
    if linkage == "single":
        return _link_tree(X)
    # Means of points far from the origin would lose digits.
    return _link(np.empty(0), np.array((X - X[0]).T, order="C"), linkage)


def _link_tree(X: Floats) -> Floats:
    """Single linkage takes the edges of a minimum spanning tree, shortest first.

    In the order in which Prim's algorithm found the points, each cluster is an unbroken run.
    """
    order, _, lengths = spanning_tree(X)
    cluster, other_end = order.tolist(), list(range(len(X)))  # Both are kept true at the ends of each run.
    merges: list[tuple[float, ...]] = []
    for edge in np.argsort(lengths, kind="stable")[:-1].tolist():
        first, last = other_end[edge - 1], other_end[edge]
        merges.append((*sorted(cluster[edge - 1 : edge + 1]), lengths[edge], last - first + 1))
        cluster[first] = cluster[last] = len(X) + len(merges) - 1
        other_end[first], other_end[last] = last, first
    return np.array(merges, dtype=float).reshape(-1, 4)


def _link(table: Floats, means: Floats, linkage: str) -> Floats:
    n = means.shape[1]
    merges = np.empty((n - 1, 4))
    row_of = np.concatenate([np.arange(n), np.full(n, -1)])
    slots = np.arange(n), np.arange(n), np.ones(n), np.zeros(n), np.zeros(n)
    _merge_all(table, means, LINKAGES.index(linkage), *slots, row_of, merges)
    if linkage in ("centroid", "ward"):
        merges[:, 2] = np.sqrt(merges[:, 2])
    return merges


@kernel
def _merge_all(
    table: Floats,
    means: Floats,
    rule: int,
    clusters: Ints,
    rows: Ints,
    sizes: Floats,
    gaps: Floats,
    spare: Floats,
    row_of: Ints,
    merges: Floats,
) -> None:
    """Merge the closest two clusters until one is left. Either `table` or `means` is empty.

    The living clusters fill the first slots of `clusters`, `rows`, `sizes` and `means`, in the order of
    their first rows. Each has one entry in the queue, naming its nearest neighbour among the later slots.
    If that neighbour has been merged away by the time the entry comes up, the cluster looks again.
    """
    n = living = len(clusters)
    queue = [(-1.0, point, 2 * n - 1) for point in range(n)]  # Nobody knows a neighbour yet.
    while living > 1:
        height, cluster, neighbor = heapq.heappop(queue)
        if row_of[cluster] < 0:
            continue
        slot = np.searchsorted(rows[:living], row_of[cluster])
        if row_of[neighbor] >= 0:
            other = np.searchsorted(rows[:living], row_of[neighbor])
            slot, other = min(slot, other), max(slot, other)
            t, size = n - living, sizes[slot] + sizes[other]
            merges[t, 0], merges[t, 1] = min(cluster, neighbor), max(cluster, neighbor)
            merges[t, 2], merges[t, 3] = height, size
            # The union takes the earlier slot, and the later one is closed.
            if len(table):
                update_table(table, rule, rows, sizes, slot, other, gaps[:living], spare[:living])
            for feature in range(len(means)):
                means[feature, slot] += (means[feature, other] - means[feature, slot]) * sizes[other] / size
                _close(means[feature, other:living])
            _close(clusters[other:living])
            _close(rows[other:living])
            _close(sizes[other:living])
            row_of[cluster] = row_of[neighbor] = -1
            cluster, living = n + t, living - 1
            clusters[slot], sizes[slot], row_of[cluster] = cluster, size, rows[slot]
        # Only a centroid can come nearer to an earlier cluster than both its parts were, so it looks back.
        start = 0 if rule == CENTROID and cluster >= n else slot
        if len(table):
            _read(table, rows, slot, start, gaps[:living])
        else:
            _gaps_between_means(means, rule, sizes, slot, start, gaps[start:living])
        gaps[slot] = np.inf
        nearest, shortest = _smallest(gaps[start:living])
        heapq.heappush(queue, (shortest, cluster, clusters[start + nearest]))


@kernel
def _close(values: Floats | Ints) -> None:
    """Drop the first value, and move the rest up."""
    for k in range(len(values) - 1):
        values[k] = values[k + 1]


@kernel
def _place(n: int, i: int, j: int) -> Any:
    """Where the pair i < j lies in a condensed table. Unsigned, it needs no test for a negative index."""
    return np.uint64((i * (2 * n - 3 - i) >> 1) + j - 1)


@kernel
def _read(table: Floats, rows: Ints, slot: int, start: int, gaps: Floats) -> None:
    """Copy the distances from one cluster to those in the slots from `start` on into `gaps`.

    This is where the time goes, in waits for memory. Short loops let the processor overlap those waits.
    """
    n, row, earlier, later = len(rows), rows[slot], rows[start:slot], rows[slot + 1 : len(gaps)]
    for k in range(len(earlier)):
        gaps[start + k] = table[_place(n, earlier[k], row)]
    rest = gaps[slot + 1 :]
    for k in range(len(later)):
        rest[k] = table[_place(n, row, later[k])]


@kernel
def update_table(
    table: Floats, rule: int, rows: Ints, sizes: Floats, a: int, b: int, to_a: Floats, to_b: Floats
) -> None:
    """Overwrite the distances to a with those to the union of a and b (Lance and Williams, 1967)."""
    _read(table, rows, b, 0, to_b)
    _read(table, rows, a, 0, to_a)
    n_a, n_b, n_ab, a_to_b = sizes[a], sizes[b], sizes[a] + sizes[b], to_a[b]
    for c in range(len(to_a)):
        if rule == SINGLE:
            gap = min(to_a[c], to_b[c])
        elif rule == COMPLETE:
            gap = max(to_a[c], to_b[c])
        elif rule == AVERAGE:
            gap = to_a[c] + (to_b[c] - to_a[c]) * (n_b / n_ab)
        elif rule == CENTROID:  # This and Ward's hold for squared distances.
            gap = (n_a * to_a[c] + n_b * to_b[c] - n_a * n_b * a_to_b / n_ab) / n_ab
        else:
            n_c = sizes[c]
            gap = ((n_a + n_c) * to_a[c] + (n_b + n_c) * to_b[c] - n_c * a_to_b) / (n_ab + n_c)
        if c != a:
            table[_place(len(rows), rows[min(a, c)], rows[max(a, c)])] = gap


@kernel
def _gaps_between_means(means: Floats, rule: int, sizes: Floats, slot: int, start: int, gaps: Floats) -> None:
    """Squared centroid or Ward distances from one cluster to those in the slots from `start` on."""
    for k in range(len(gaps)):
        gaps[k] = 0.0
    for feature in range(len(means)):
        own, others = means[feature, slot], means[feature, start:]
        for k in range(len(gaps)):
            gaps[k] += (others[k] - own) * (others[k] - own)
    if rule == WARD:
        own, others = sizes[slot], sizes[start:]
        for k in range(len(gaps)):
            gaps[k] *= np.divide(2 * own * others[k], own + others[k])  # "/" would test each for zero.


@kernel
def _smallest(gaps: Floats) -> tuple[int, float]:
    """The place and size of the first smallest gap.

    The processor counts several gaps at once but picks one by one, so a count rules out most blocks.
    """
    nearest, shortest = 0, np.inf
    for start in range(0, len(gaps), BLOCK):
        block, n_shorter = gaps[start : start + BLOCK], 0
        for k in range(len(block)):
            n_shorter += block[k] < shortest
        for k in range(len(block) if n_shorter else 0):
            if block[k] < shortest:
                nearest, shortest = start + k, block[k]
    return nearest, shortest
