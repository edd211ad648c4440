"""One set of colours and marker shapes for every lab and figure.

The colours come from Okabe and Ito's and Paul Tol's colour-blind-safe sets. Ten colours and seven shapes
cycle together, so 70 clusters pass before a marker repeats.
"""

LIGHT = [
    "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00",
    "#56b4e9", "#332288", "#999933", "#882255", "#44aa99",
]  # fmt: skip
DARK = [
    "#3d9be0", "#f0ad1d", "#1fc495", "#e08fbd", "#f07a24",
    "#a5dcff", "#9d8df1", "#d6d65a", "#e0507f", "#7fd6c6",
]  # fmt: skip
SHAPES = ["circle", "square", "triangle-up", "diamond", "triangle-down", "cross", "star"]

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
