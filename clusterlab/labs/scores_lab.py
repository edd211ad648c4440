"""Spoil a perfect clustering by degrees, and watch its contingency table and every score."""

from collections.abc import Sequence
from typing import Any

import numpy as np
lazy from plotly.graph_objects import Figure

from .. import metrics
from ..arrays import NOISE, Ints
from ..classic.kmeans import KMeans
from ..datasets import Dataset, load
from .examples import drawn_or_iris
from .frame import Frame, Lab, Mark, Text, boxes, choice
lazy from ..plots import lines, subplots

DAMAGE = {
    "shuffle": "get a random label, which may be their own",
    "split": "are dealt among three clusters for their class",
    "merge": "join cluster 0",
    "noise": "are called noise",
}
SCORES = {
    "external": {
        "nmi": "NMI", "ari": "ARI", "rand": "Rand", "accuracy": "accuracy", "purity": "purity",
        "pair_f1": "pair F1", "entropy": "entropy",
    },
    "internal": {
        "silhouette": "silhouette", "sse": "SSE", "davies_bouldin": "Davies-Bouldin",
        "calinski_harabasz": "Calinski-Harabasz", "dunn": "Dunn",
    },
}  # fmt: skip
MAX_CLASSES = 30
MAX_NUMBERED_COLUMNS = 11


class ScoresLab(Lab):
    """Drag the share of points whose labels are damaged. With no true labels, k-means stands in for them.

    Internal scores are taken on at most 400 of the points.
    """

    title = "Scores"
    slider_name = "share damaged"
    examples = ("three blobs", "unequal", "moons", "iris")
    match_colors = False

    def __init__(self, X: Any = None, y: Any = None, **options: Any) -> None:
        self.damage, self.family = choice("damage", DAMAGE), choice("scores", SCORES)
        super().__init__(X, y, own_controls=[self.damage, self.family], **options)

    def example(self, name: str) -> Dataset:
        if name != "three blobs":
            return drawn_or_iris(name, 120)
        blobs = load("blobs", n_samples=200)
        assert blobs.y is not None
        return Dataset(name, blobs.X[blobs.y < 3], blobs.y[blobs.y < 3], blobs.feature_names)

    def prepare(self) -> Sequence[float]:
        truth = KMeans(3, random_state=0).fit(self.X).labels_ if self.y is None else self.y
        self.truth = truth = metrics.external.number_clusters(np.where(truth < 0, truth.max() + 1, truth))
        n, k, rng = len(truth), truth.max() + 1, np.random.default_rng(self.seed)
        if k > MAX_CLASSES:
            raise ValueError(f"The table has room for {MAX_CLASSES} classes, not {k}. Pass fewer of them.")
        self.turn = rng.permutation(n)  # A point that is damaged stays so further along the slider.
        self.spoilt = {
            "shuffle": rng.integers(0, k, n),
            "split": truth + k * rng.integers(0, 3, n),
            "merge": np.zeros(n, dtype=int),
            "noise": np.full(n, NOISE),
        }[self.damage.value]
        self.columns = np.union1d(truth, self.spoilt)
        self.values: dict[int, dict[str, float]] = {}
        return (np.arange(51) / 50).tolist()

    def opening_stop(self) -> int:
        return 10

    def frame(self, stop: int) -> Frame:
        damaged = self.turn < round(self.stops[stop] * len(self.truth))
        labels, sample = np.where(damaged, self.spoilt, self.truth), self.stage.scored
        if self.family.value == "external":
            values = metrics.scores(self.truth, labels)
        else:
            values = metrics.internal_scores(self.X[sample], labels[sample])
        self.values[stop] = values = {name: values[key] for key, name in SCORES[self.family.value].items()}
        listed = " · ".join(in_short(name, value) for name, value in values.items())
        return Frame(
            labels,
            f"{damaged.sum():,} points {DAMAGE[self.damage.value]}.",
            caption_note=listed,
            score=("NMI" if self.y is not None else "NMI with k-means", metrics.nmi(self.truth, labels)),
            beside=[contingency_panel(self.truth, labels, self.columns)],
        )

    def chart(self) -> Figure:
        curves = {
            name: [self.values.get(stop, {}).get(name, np.nan) for stop in range(len(self.stops))]
            for name in SCORES[self.family.value].values()
        }
        if self.family.value == "external":
            return lines(self.stops, curves, x=self.slider_name, y="score (entropy: low is good)")
        # Each internal score has a scale of its own.
        titles = [
            f"{name} ({'low' if name in ('SSE', 'Davies-Bouldin') else 'high'} is good)" for name in curves
        ]
        grid = subplots(len(curves), 1, titles, shared_xaxes=True, vertical_spacing=0.08)
        for row, values in enumerate(curves.values(), 1):
            grid.add_scatter(x=self.stops, y=values, mode="lines", name="", row=row, col=1)
        grid.update_annotations(font_size=11).update_yaxes(nticks=3)
        return grid.update_layout(showlegend=False, xaxis5_title=self.slider_name)


def in_short(name: str, value: float) -> str:
    """A score that a line break will not part from its name."""
    figures = "undefined" if np.isnan(value) else f"{value:.{2 if value < 100 else 0}f}".replace("-", "−")
    return f"{name} {figures}".replace(" ", "\N{NO-BREAK SPACE}")


def contingency_panel(truth: Ints, labels: Ints, columns: Ints) -> Frame:
    """The table as a panel, which changes in the same paint as the points. `columns` lists the clusters."""
    counts = np.zeros((truth.max() + 1, len(columns)), dtype=int)
    np.add.at(counts, (truth, np.searchsorted(columns, labels)), 1)
    n_rows, n_columns = counts.shape
    numbered, height = n_columns <= MAX_NUMBERED_COLUMNS, max(1, n_columns / n_rows / 2)
    marks: list[Mark] = []
    for (row, column), count in np.ndenumerate(counts):
        if count or numbered:
            cell = [column - 0.5, column + 0.5, -(row + 0.5) * height, -(row - 0.5) * height]
            color: Any = {"color": "muted"} if columns[column] < 0 else {"cluster": columns[column]}
            marks.append(boxes(cell, width=1, opacity=0.4, fill=0.6 * count / counts.sum(1).max(), **color))
        if numbered:
            marks.append(Text([column, -row * height], str(count), "ink" if count else "muted"))
    if numbered:
        names = ["×" if cluster < 0 else str(cluster) for cluster in columns]
        marks += [Text([column, 0.8 * height], name) for column, name in enumerate(names)]
        marks += [Text([-0.85, -row * height], chr(ord("A") + row)) for row in range(n_rows)]
    extent = (-1.25, n_columns - 0.3, -n_rows * height, 1.2 * height)
    title = "class (row) by cluster (column)"
    nothing = np.zeros(0, dtype=int)
    return Frame(nothing, title=title, points=np.zeros((0, 2)), extent=extent, marks=marks, small=True)


scores = ScoresLab
