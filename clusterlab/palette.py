"""One set of colours and marker shapes for every lab and figure.

The colours come from Okabe and Ito's and Paul Tol's colour-blind-safe sets. Ten colours and seven shapes
cycle together, so 70 clusters pass before a marker repeats.
"""

from itertools import count

import numpy as np

from .arrays import NOISE, Ints

LIGHT = [
    "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00",
    "#56b4e9", "#332288", "#999933", "#882255", "#44aa99",
]  # fmt: skip
DARK = [
    "#3d9be0", "#f0ad1d", "#1fc495", "#e08fbd", "#f07a24",
    "#a5dcff", "#9d8df1", "#d6d65a", "#e0507f", "#7fd6c6",
]  # fmt: skip
SHAPES = ["circle", "square", "triangle-up", "diamond", "triangle-down", "cross", "star"]
MARKERS = len(LIGHT) * len(SHAPES)

# For whatever is not a cluster: (on a light page, on a dark page).
INKS = {
    "ink": ("#1f2430", "#e8eaf0"),
    "muted": ("#8b919c", "#858c99"),
    "grid": ("#e9ebef", "#2b2f38"),
    "paper": ("#ffffff", "#111111"),
    "accent": ("#5b4bd6", "#a99dff"),
    "bad": ("#d7191c", "#ff6b6b"),
}


def color(cluster: int) -> str:
    """The colour of a cluster on a light page. Noise is grey."""
    return INKS["muted"][0] if cluster < 0 else LIGHT[cluster % len(LIGHT)]


def shape(cluster: int) -> str:
    return "x-thin" if cluster < 0 else SHAPES[cluster % len(SHAPES)]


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
