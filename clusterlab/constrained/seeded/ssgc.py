"""SSGC: cut a neighbour graph until the classes part, then let labels spread.

After Vu, "An efficient semi-supervised graph based clustering", Intelligent Data Analysis, 2018. The loop
over thresholds and the rule for ties are reconstructions. `MCSSGC` runs the same loop with pairs.
"""

from collections.abc import Generator, Iterator

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from ...arrays import NOISE, Floats, Ints
from ...constraints import Constraints
from ...graphs import nearest_neighbors
from ...jit import kernel
from ...steps import SeedClusterer, Step
from ...validation import whole
from .spread import last_step, spread, spreading_steps


def shared_neighbor_edges(X: Floats, n_neighbors: int) -> tuple[Ints, Ints]:
    """The pairs that list each other as neighbours, and how many neighbours each pair has in common.

    The heaviest come first, and of those the shortest.
    """
    distances, rows = nearest_neighbors(X, n_neighbors)
    n, count = rows.shape
    first, second = np.repeat(np.arange(n), count), rows.ravel()
    mutual = (first < second) & np.isin(first * n + second, second * n + first)
    edges = np.column_stack([first[mutual], second[mutual]])
    shared = np.zeros(len(edges), dtype=np.int64)
    _count_shared(np.ascontiguousarray(rows), edges, np.full(n, -1), shared)
    copies = _crowded_copies(X, count)
    edges, shared = np.concatenate([copies, edges]), np.append(np.full(len(copies), count - 1), shared)
    order = np.lexsort([np.append(np.zeros(len(copies)), distances.ravel()[mutual]), -shared])
    return edges[order], shared[order]


def _crowded_copies(X: Floats, n_neighbors: int) -> Ints:
    """Edges that join the copies of a point, where they are too many to all list each other."""
    _, first, which, counts = np.unique(X, axis=0, return_index=True, return_inverse=True, return_counts=True)
    later = np.flatnonzero((counts[which] > n_neighbors + 1) & (first[which] != np.arange(len(X))))
    return np.column_stack([first[which[later]], later])


@kernel
def _count_shared(neighbors: Ints, edges: Ints, listed_by: Ints, shared: Ints) -> None:
    """One end of each edge marks its neighbours, and the other counts the marks among its own."""
    for edge in range(len(edges)):
        first, second = edges[edge, 0], edges[edge, 1]
        for neighbor in neighbors[first]:
            listed_by[neighbor] = first
        for neighbor in neighbors[second]:
            shared[edge] += listed_by[neighbor] == first


def cut_and_spread(
    X: Floats, seeds: Ints, pairs: Constraints, n_neighbors: int, watch: bool
) -> Generator[Step, None, tuple[Ints, int]]:
    """The labels, and the threshold θ at which the graph was cut. Seeds and pairs must agree."""
    n, planted = len(X), np.flatnonzero(seeds != NOISE)
    edges, shared = shared_neighbor_edges(X, n_neighbors)
    n_neighbors = min(n_neighbors, n - 1)

    # No edge is as heavy as n_neighbors, so the last threshold leaves only the must-links, and succeeds.
    for threshold in range(0 if len(planted) else n_neighbors // 2, n_neighbors + 1):
        kept = edges[shared >= threshold]
        joined = np.concatenate([kept, pairs.must_link]).astype(np.int32)
        graph = sparse.coo_array((np.ones(len(joined)), tuple(joined.T)), shape=(n, n))
        piece = connected_components(graph, directed=False)[1]
        labels = _label_pieces(piece, seeds, n_neighbors)
        first, second = pairs.cannot_link.T
        mixed = np.any(labels[planted] != seeds[planted])
        broken = (piece[first] == piece[second]) | (
            (labels[first] == labels[second]) & (labels[first] != NOISE)
        )
        if watch:
            news = "a cannot-link is still broken" if broken.any() else "no piece has a conflict"
            news = "a piece still holds two classes" if mixed else news
            caption = f"Keep the edges whose ends share θ = {threshold} neighbours or more: {news}."
            yield Step(seeds.copy() if mixed else labels, caption, extras={"phase": "cut", "edges": kept})
        if not mixed and not broken.any():
            break

    # Points joined by must-links take their label together, so each such group becomes one node.
    group = pairs.groups(n)
    group_labels = np.full(group.max() + 1, NOISE)
    group_labels[group] = labels
    group_labels, turns = spread(group_labels, group[edges], group[pairs.cannot_link])
    labels = group_labels[group]
    if watch:
        yield from spreading_steps(labels, turns[group], "the heaviest cut edges", edges=kept)
        yield last_step(labels, edges=kept)
    return labels, threshold


def _label_pieces(piece: Ints, seeds: Ints, n_neighbors: int) -> Ints:
    """Each piece takes the class of one of its seeds. With no seeds at all, each large piece is a cluster."""
    sizes, planted = np.bincount(piece), seeds != NOISE
    names = np.full(len(sizes), NOISE)
    if planted.any():
        names[piece[planted]] = seeds[planted]
    else:
        large = sizes >= min(n_neighbors, sizes.max() / 2)
        names[large] = np.arange(large.sum())
    return names[piece]


class SSGC(SeedClusterer):
    """Join mutual neighbours, and drop the weakest edges until no piece holds seeds of two classes.

    An edge weighs as many of their `n_neighbors` neighbours as its ends share, which suits any density.
    Each piece takes the class of its seeds, and the labels then spread along the dropped edges, heaviest
    first. Points out of reach are noise, -1. `threshold_` is the lightest weight kept. It is one number
    for the whole graph, so one wrong seed shatters every cluster. A class needs a seed to be found.

    With no seeds the threshold is half of `n_neighbors`, and each large piece is a cluster, as in the
    method of Jarvis and Patrick (1973). X is measured as given. Memory grows as n times n_neighbors.

    >>> SSGC(n_neighbors=2).fit([[0], [1], [2], [10], [14], [18]], seeds=[0, -1, -1, -1, -1, 1]).labels_
    array([0, 0, 0, 1, 1, 1])
    """

    _allowed = {"n_neighbors": whole(1)}

    def __init__(self, n_neighbors: int = 15) -> None:
        self.n_neighbors = n_neighbors

    def _run(self, X: Floats, seeds: Ints, watch: bool) -> Iterator[Step]:
        self.labels_, self.threshold_ = yield from cut_and_spread(
            X, seeds, Constraints(), self.n_neighbors, watch
        )
