"""Keep a cluster's colour from one frame to the next, whatever number the algorithm gave it."""

from itertools import count

import numpy as np

from ...arrays import NOISE, Ints


def match_colors(labels: Ints, earlier: Ints) -> Ints:
    """A colour number for each cluster, given each point's `earlier` one. The largest overlaps choose first.

    The table ends in NOISE, so that `table[labels]` leaves noise as it is.
    """
    shared = min(len(labels), len(earlier))
    both = (labels[:shared] >= 0) & (earlier[:shared] >= 0)
    width = int(earlier.max(initial=0)) + 1
    cells, overlaps = np.unique(labels[:shared][both] * width + earlier[:shared][both], return_counts=True)

    colors: dict[int, int] = {}
    taken = set()
    for cell in cells[np.argsort(-overlaps, kind="stable")].tolist():
        cluster, color = divmod(cell, width)
        if cluster not in colors and color not in taken:
            colors[cluster] = color
            taken.add(color)

    sizes = np.bincount(labels[labels >= 0])
    unused = (color for color in count() if color not in taken)
    for cluster in np.argsort(-sizes, kind="stable").tolist():
        if cluster not in colors:
            colors[cluster] = next(unused)
    return np.array([*(colors[cluster] for cluster in range(len(sizes))), NOISE])
