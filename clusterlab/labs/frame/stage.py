"""The data in a lab: taken in any usual form, checked, and laid flat."""

from dataclasses import replace
from typing import Any

import numpy as np

from ... import metrics
from ...arrays import NOISE, Floats, Ints
from ...datasets import Dataset, load
from ...projection import View
from ...validation import check_points

MAX_DRAWN_POINTS = 20_000
MAX_DRAWN_PIXELS = 2_500_000
SILHOUETTE_SAMPLE = 400


def as_dataset(X: Any, y: Any = None) -> Dataset:
    """From a name, a Dataset, a DataFrame or an array, with true labels of any type."""
    data = load(X) if isinstance(X, str) else X
    if not isinstance(data, Dataset):
        points = check_points(X)
        names = getattr(X, "columns", [f"feature {i}" for i in range(points.shape[1])])
        data = Dataset("your data", points, None, [str(name) for name in names])
    data = replace(data, X=check_points(data.X))
    if y is None:
        return data
    truth = np.asarray(y)
    if truth.shape != (len(data.X),):
        raise ValueError(f"y needs one label for each of the {len(data.X)} points, not shape {truth.shape}.")
    known = truth != NOISE
    numbers = np.where(known, metrics.external.number_clusters(truth), NOISE)
    return replace(data, y=numbers, class_names=[str(name) for name in np.unique(truth[known])])


class Stage:
    """The points as the picture shows them. Of a large data set, only a sample is drawn."""

    def __init__(self, data: Dataset, view: View) -> None:
        self.data, self.view = data, view
        self.xy = view.project(data.X)
        n, d = data.X.shape
        shuffled = np.random.default_rng(0).permutation(n)
        most = min(MAX_DRAWN_POINTS, MAX_DRAWN_PIXELS // d) if data.image_shape else MAX_DRAWN_POINTS
        self.drawn = np.sort(shuffled[:most])
        self.scored = shuffled[:SILHOUETTE_SAMPLE]

    @property
    def score_name(self) -> str:
        if self.data.y is not None:
            return "NMI"
        return "silhouette" if len(self.xy) <= SILHOUETTE_SAMPLE else "sampled silhouette"

    def score(self, labels: Ints) -> float:
        """NMI where the truth is known, and otherwise the silhouette."""
        if self.data.y is not None:
            return metrics.nmi(self.data.y, labels)
        return metrics.silhouette(self.data.X[self.scored], labels[self.scored])

    def grid(self, cells: int = 120, reach: float = 1.12) -> tuple[Floats, tuple[float, float, float, float]]:
        """For a `Raster`: (cells, cells, 2) places, `reach` times as wide as the data, and their extent."""
        middle = (self.xy.min(axis=0) + self.xy.max(axis=0)) / 2
        half = reach / 2 * (np.ptp(self.xy, axis=0).max() or 1)
        offsets = half * ((2 * np.arange(cells) + 1) / cells - 1)
        places = np.stack(np.meshgrid(middle[0] + offsets, middle[1] - offsets), axis=-1)
        return places, (middle[0] - half, middle[0] + half, middle[1] - half, middle[1] + half)

    def with_stroke(self, xy: Floats, started_on: int | None) -> Dataset:
        """The data plus brushed points, in the class of the point where the stroke began or a new one."""
        X, y = np.vstack([self.data.X, self.view.lift(xy, self.data.X)]), self.data.y
        if y is not None:
            joins = started_on is not None and y[started_on] != NOISE
            y = np.append(y, np.full(len(xy), y[started_on] if joins else y.max() + 1))
        return replace(self.data, X=X, y=y)
