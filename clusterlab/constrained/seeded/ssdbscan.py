"""SSDBSCAN (Lelis and Sander, "Semi-supervised density-based clustering", ICDM 2009).

The paper grows Prim's tree afresh from each seed until it meets a seed of another class, and cuts it at
its longest edge. The same points can be read off one spanning tree, which serves every seed.
"""

from collections.abc import Iterator

import numpy as np

from ...arrays import NOISE, Floats, Ints
from ...classic.density_tree import MAX_POINTS, ROUNDING, DensityTree
from ...graphs import SpanningTree
from ...steps import SeedClusterer, Step
from ...validation import check_size, one_of, whole
from .spread import last_step, spread, spreading_steps


def joining_eps(tree: SpanningTree, point: int) -> Floats:
    """For each row, the least epsilon at which a chain of core points joins it to `point`.

    That is the longest edge on the tree's path between them, and so the longest between them in `order`.
    """
    place = int(np.flatnonzero(tree.order == point)[0])
    eps = np.zeros(len(tree.order))
    eps[tree.order[place + 1 :]] = np.maximum.accumulate(tree.lengths[place + 1 :])
    eps[tree.order[:place][::-1]] = np.maximum.accumulate(tree.lengths[place:0:-1])
    return eps


class SSDBSCAN(SeedClusterer):
    """DBSCAN in which each seed finds its own epsilon: just short of reaching a seed of another class.

    So clusters may differ in density. `min_samples` counts the point itself. Points that no seed claims
    take the label that first reaches them along the spanning tree, or with `keep_noise` stay noise, -1.
    `eps_` has each seed's epsilon in its row, and NaN elsewhere. X is measured as given, in time n²·d.

    With seeds of fewer than two classes nothing stops the growth. The result is then that of `DBSCAN`,
    noise included, with twice the epsilon at which nine points in ten are core.

    >>> SSDBSCAN(min_samples=2).fit([[0], [1], [2], [10], [14], [18]], seeds=[0, -1, -1, -1, -1, 1]).labels_
    array([0, 0, 0, 1, 1, 1])
    """

    _allowed = {"min_samples": whole(1), "keep_noise": one_of(False, True)}

    def __init__(self, min_samples: int = 3, *, keep_noise: bool = False) -> None:
        self.min_samples = min_samples
        self.keep_noise = keep_noise

    def _run(self, X: Floats, seeds: Ints, watch: bool) -> Iterator[Step]:
        check_size("SSDBSCAN", len(X), MAX_POINTS, "SeededKMeans")
        if self.min_samples > len(X):
            raise ValueError(f"min_samples={self.min_samples} is more than n_samples={len(X)}. Lower it.")
        density = DensityTree(X, self.min_samples)
        tree, planted = density.tree, np.flatnonzero(seeds != NOISE)
        edges = np.column_stack([tree.order, tree.parents])[np.argsort(tree.lengths, kind="stable")[:-1]]
        labels, eps = seeds.copy(), np.full(len(X), np.nan)
        if watch:
            caption = "One spanning tree records the ε at which any two points join."
            yield Step(labels.copy(), caption, extras={"phase": "start", "edges": edges})

        if len(np.unique(seeds[planted])) < 2:
            eps[planted] = one_eps = 2 * np.quantile(density.core_distances, 0.9)
            labels = _named_after_seeds(density.labels(one_eps), seeds)
        else:
            for seed in planted.tolist():
                if not np.isnan(eps[seed]):  # Another seed has claimed this one, and all that it would.
                    continue
                joins = joining_eps(tree, seed)
                limit = joins[planted[seeds[planted] != seeds[seed]]].min()
                claimed = joins * ROUNDING < limit
                labels[claimed], eps[seed], eps[planted[claimed[planted]]] = seeds[seed], limit, limit
                if watch:
                    caption = (
                        f"Seed {seed} meets another class at ε = {limit:.3g}. "
                        f"Just below that it reaches {claimed.sum()} points."
                    )
                    extras = {"phase": "claim", "point": seed, "edges": edges[claimed[edges].all(axis=1)]}
                    yield Step(labels.copy(), caption, extras=extras)
            if not self.keep_noise:
                labels, turns = spread(labels, edges)
                if watch:
                    yield from spreading_steps(labels, turns, "the tree", edges=edges)
        self.labels_, self.eps_ = labels, eps
        if watch:
            ends = labels[edges]
            yield last_step(labels, edges=edges[(ends[:, 0] == ends[:, 1]) & (ends[:, 0] != NOISE)])


def _named_after_seeds(clusters: Ints, seeds: Ints) -> Ints:
    """Clusters that hold a seed take its class, the only one there is. The others take the free numbers."""
    planted, only_class = seeds != NOISE, seeds.max()
    seeded = planted | (np.isin(clusters, clusters[planted]) & (clusters != NOISE))
    others = ~seeded & (clusters != NOISE)
    numbers = np.unique(clusters[others], return_inverse=True)[1]
    labels = np.where(seeded, only_class, NOISE)
    labels[others] = numbers + (planted.any() & (numbers >= only_class))
    return labels
