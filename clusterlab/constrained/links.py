"""Pairs as a graph, and the sweep in which each point answers to its partners."""

import numpy as np

from ..arrays import Floats, Ints
from ..jit import kernel


class Links:
    """Point i's partners are `partners[starts[i]:starts[i + 1]]`, by the same slice of `pair_numbers`."""

    def __init__(self, pairs: Ints, n_points: int) -> None:
        self.pairs = pairs
        ends = pairs.ravel()
        order = np.argsort(ends, kind="stable")
        self.degrees = np.bincount(ends, minlength=n_points)
        self.starts = np.concatenate([[0], np.cumsum(self.degrees)])
        self.partners = pairs[:, ::-1].ravel()[order]
        self.pair_numbers = order // 2

    def of(self, point: int) -> Ints:
        return self.partners[self.starts[point] : self.starts[point + 1]]

    def together(self, labels: Ints) -> Ints:
        """The numbers of the pairs whose two ends share a cluster."""
        return np.flatnonzero(labels[self.pairs[:, 0]] == labels[self.pairs[:, 1]])

    def sweep(self, costs: Floats, fines: Floats, labels: Ints, order: Ints) -> int:
        """Give each point of `order` in turn its cheapest cluster, and return how many moved.

        Point i pays `costs[i, c]` for cluster c, plus the fine of each pair whose other end is there. A
        negative fine is a reward, and an infinite one a ban. The total never rises.
        """
        bill = np.empty(costs.shape[1])
        return _sweep(costs, fines, labels, order, self.starts, self.partners, self.pair_numbers, bill)


@kernel
def _sweep(
    costs: Floats,
    fines: Floats,
    labels: Ints,
    order: Ints,
    starts: Ints,
    partners: Ints,
    pair_numbers: Ints,
    bill: Floats,
) -> int:
    moved = 0
    for i in order:
        for cluster in range(len(bill)):
            bill[cluster] = costs[i, cluster]
        for link in range(starts[i], starts[i + 1]):
            if labels[partners[link]] >= 0:
                bill[labels[partners[link]]] += fines[pair_numbers[link]]
        cheapest = max(labels[i], 0)  # A tie is no reason to move.
        lowest = bill[cheapest]
        for cluster in range(len(bill)):
            if bill[cluster] < lowest:
                cheapest, lowest = cluster, bill[cluster]
        moved += cheapest != labels[i]
        labels[i] = cheapest
    return moved
