"""DBSCAN over epsilon and MinPts."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
lazy from plotly.graph_objects import Figure

from ..arrays import NOISE, Floats, Ints
from ..classic.dbscan import DBSCAN
from ..classic.density_tree import DensityTree
from ..datasets import Dataset
from .dbscan_ranges import MIN_POINTS, epsilon_range
from .examples import drawn_or_iris
from .frame import Frame, Lab, checkbox, slider
from .frame.controls import nearest
from .frame.student import student_labels
lazy from ..plots import heatmap, log_axis


class DBSCANLab(Lab):
    """Drag epsilon and MinPts.

    `heatmap=True` charts the score over both. `function(X, eps, min_samples)`, which returns labels,
    takes the place of the library's DBSCAN everywhere but in that heat map.
    """

    title = "DBSCAN"
    slider_name = "epsilon"
    examples = ("smiley", "moons", "spirals", "densities", "blobs", "iris")
    legend = (
        ("●", "ink", "core"),
        ("○", "ink", "border"),
        ("×", "muted", "noise"),
        ("◯", "accent", "radius ε"),
    )
    seeded, seeded_examples = False, True

    def __init__(
        self,
        X: Any = None,
        y: Any = None,
        *,
        min_samples: int = 5,
        heatmap: bool = False,
        function: Callable[[Floats, float, int], Ints] | None = None,
        **options: Any,
    ) -> None:
        self.min_samples = slider("MinPts", MIN_POINTS, min_samples)
        self.heatmap = checkbox("heat map", heatmap)
        self.function = function
        self._measured: Floats | None = None
        super().__init__(X, y, own_controls=[self.min_samples, self.heatmap], **options)

    def example(self, name: str) -> Dataset:
        return drawn_or_iris(name, 1000, noise=0.04, random_state=self.seed)

    def prepare(self) -> Sequence[float]:
        if self._measured is not self.X:
            self._measured, self.score_rows = self.X, dict[int, Floats]()
            self.epsilons, self.fair_epsilon = epsilon_range(self.X, 100)
        self.tree = DensityTree(self.X, self.min_samples.value)
        return self.epsilons

    def opening_stop(self) -> int:
        return nearest(self.stops, self.fair_epsilon)

    def frame(self, stop: int) -> Frame:
        eps, min_samples = self.stops[stop], self.min_samples.value
        core = self.tree.core(eps)
        if self.function:
            labels = student_labels(self.function, self.X, eps, min_samples)
        else:
            labels = self.tree.labels(eps)
        border = ~core & (labels != NOISE)
        return Frame(
            labels,
            f"{core.sum():,} core points have at least {min_samples} points within ε. They reach "
            f"{border.sum():,} border points, and {np.sum(labels == NOISE):,} points are left as noise.",
            hollow=border,
            radius=eps,
            cursors={"x": eps, "y": self.min_samples.index} if self.heatmap.value else None,
            model=partial(DBSCAN(eps, min_samples=min_samples).fit, self.X),
        )

    def frames(self, order: Iterator[int]) -> Iterator[tuple[int, Frame] | str]:
        yield from super().frames(order)
        for _, min_samples in self.min_samples.options if self.heatmap.value else ():
            if min_samples not in self.score_rows:
                tree, row = DensityTree(self.X, min_samples), []
                for eps in self.stops:
                    row.append(self.stage.score(tree.labels(eps)))
                    yield f"Filling the heat map: MinPts {min_samples}"
                self.score_rows[min_samples] = np.array(row)

    def chart(self) -> Figure:
        if not self.heatmap.value:
            return super().chart().update_xaxes(log_axis(self.stops))
        names, values = zip(*self.min_samples.options, strict=True)
        rows = [self.score_rows.get(value, np.full(len(self.stops), np.nan)) for value in values]
        figure = heatmap(np.array(rows), self.stops, x="epsilon", y="MinPts", name=self.stage.score_name)
        figure.update_traces(name=self.stage.score_name)  # A lecture knows a score by its name.
        figure.update_yaxes(tickvals=list(range(len(names))), ticktext=names)
        return figure.update_xaxes(log_axis(self.stops))


dbscan = DBSCANLab
