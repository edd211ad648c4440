"""Prim's minimum spanning tree, in quadratic time and linear memory."""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from ..jit import kernel


class SpanningTree(NamedTuple):
    """Row `order[t]` was the t-th to join, by an edge of length `lengths[t]` to row `parents[t]`.

    The first row has no edge, so its length is infinite. Prim's algorithm exhausts the short edges around
    it before it takes a long one, so cutting all edges above any length leaves unbroken runs of `order`.
    """

    order: Ints
    parents: Ints
    lengths: Floats


def spanning_tree(X: Floats, core_distances: Floats | None = None) -> SpanningTree:
    """The tree under Euclidean distance. No edge counts as shorter than the core distance of either end."""
    n = len(X)
    floors = np.zeros(n) if core_distances is None else core_distances**2
    order, parents, squared = np.arange(n), np.zeros(n, dtype=np.int64), np.full(n, np.inf)
    _prim(np.array(X.T, dtype=np.float64, order="C"), floors, order, parents, squared, np.empty(n))
    return SpanningTree(order, parents, np.sqrt(squared))


@kernel
def _prim(columns: Floats, floors: Floats, order: Ints, parents: Ints, best: Floats, scratch: Floats) -> None:
    """Points in the tree are swapped to the front, so each pass reads the rest as one block."""
    for last in range(len(order) - 1):
        front = last + 1
        gaps, rest_floors, rest_best, rest_parents = (
            scratch[front:],
            floors[front:],
            best[front:],
            parents[front:],
        )
        for j in range(len(gaps)):
            gaps[j] = 0.0
        for feature in range(len(columns)):
            rest, origin = columns[feature, front:], columns[feature, last]
            for j in range(len(gaps)):
                gaps[j] += (rest[j] - origin) * (rest[j] - origin)

        nearest, shortest, floor = front, np.inf, floors[last]
        for j in range(len(gaps)):
            if gaps[j] < rest_best[j]:
                length = max(gaps[j], rest_floors[j], floor)
                if length < rest_best[j]:
                    rest_best[j], rest_parents[j] = length, order[last]
            if rest_best[j] < shortest:
                nearest, shortest = front + j, rest_best[j]

        for feature in range(len(columns)):
            row = columns[feature]
            row[front], row[nearest] = row[nearest], row[front]
        floors[front], floors[nearest] = floors[nearest], floors[front]
        best[front], best[nearest] = best[nearest], best[front]
        order[front], order[nearest] = order[nearest], order[front]
        parents[front], parents[nearest] = parents[nearest], parents[front]
