"""Labels spread from the labelled points along a graph, by the best edge first."""

import heapq
from collections.abc import Iterator

import numpy as np

from ...arrays import NOISE, Ints
from ...steps import Step
from ..links import Links

N_STEPS = 30


def spread(labels: Ints, edges: Ints, apart: Ints | None = None) -> tuple[Ints, Ints]:
    """Again and again, copy a label along the first of `edges` that leads to an unlabelled point.

    The two ends of a pair in `apart` never get the same label. Returns the new labels, and for each point
    the turn at which it got its own: 0 if it had one already, or never gets one.
    """
    edges = edges[(labels[edges] == NOISE).any(axis=1)]
    links = Links(edges, len(labels))
    rivals = Links(apart, len(labels)) if apart is not None and len(apart) else None
    labels, turns, turn = labels.copy(), np.zeros(len(labels), dtype=np.int64), 0
    # The queue holds edge numbers. A sorted list is a heap already.
    queue = np.flatnonzero((labels[edges] != NOISE).any(axis=1)).tolist()
    while queue:
        first, second = edges[heapq.heappop(queue)].tolist()
        point, label = (first, labels[second]) if labels[first] == NOISE else (second, labels[first])
        if labels[point] != NOISE or (rivals is not None and label in labels[rivals.of(point)]):
            continue
        turn += 1
        labels[point], turns[point] = label, turn
        onward = links.pair_numbers[links.starts[point] : links.starts[point + 1]]
        for edge in onward[labels[links.of(point)] == NOISE].tolist():
            heapq.heappush(queue, edge)
    return labels, turns


def spreading_steps(labels: Ints, turns: Ints, along: str, **extras: object) -> Iterator[Step]:
    """The course of `spread`, a batch of points at a time."""
    for turn in np.unique(np.linspace(0, turns.max(), N_STEPS + 1, dtype=int))[1:]:
        caption = (
            f"Labels spread along {along}: {np.sum((turns > 0) & (turns <= turn))} more points have one."
        )
        yield Step(np.where(turns <= turn, labels, NOISE), caption, extras={"phase": "spread", **extras})


def last_step(labels: Ints, **extras: object) -> Step:
    noise = labels == NOISE
    caption = f"Done: {len(np.unique(labels[~noise]))} clusters, and {noise.sum()} points of noise."
    return Step(labels.copy(), caption, extras={"phase": "done", **extras})
