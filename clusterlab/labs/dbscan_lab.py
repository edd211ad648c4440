"""DBSCAN over epsilon and MinPts, and one of its runs point by point."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from ..arrays import NOISE, Floats, Ints
from ..classic.dbscan import DBSCAN
from ..classic.density_tree import DensityTree
from ..datasets import Dataset, load
from ..graphs import nearest_neighbors
from ..steps import Step
from .frame import Dots, Frame, Lab, Mark, StepsLab, checkbox, ellipse, slider
from .frame.controls import nearest, options_for, rounded
from .frame.student import student_labels

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

MIN_POINTS = [1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 25, 30, 40]
EXAMPLES = ("smiley", "moons", "spirals", "densities", "blobs", "iris")
LEGEND = [("●", "ink", "core"), ("○", "ink", "border"), ("×", "muted", "noise")]


def epsilon_range(X: Floats, count: int) -> tuple[list[float], float]:
    """Values from nearly all noise to nearly one cluster, whatever MinPts is, and a fair one to start on."""
    distances = nearest_neighbors(X, 10)[0]
    positive = distances[distances > 0]
    diameter = float(np.linalg.norm(np.ptp(X, axis=0))) or 1.0
    if not positive.size:
        return rounded(np.geomspace(diameter / 100, diameter, count)), diameter / 10
    low, fair = np.quantile(positive, 0.08), np.quantile(positive, 0.88)
    high = max(min(diameter / 4, 4 * positive.max()), 1.3 * positive.max())
    return rounded(np.geomspace(low, high, count)), float(fair)


class DBSCANLab(Lab):
    """Drag epsilon and MinPts.

    `heatmap=True` charts the score over both. `function(X, eps, min_samples)`, which returns labels,
    takes the place of the library's DBSCAN.
    """

    title = "DBSCAN"
    slider_name = "epsilon"
    examples = EXAMPLES
    legend = (*LEGEND, ("◯", "accent", "radius ε"))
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
        return (
            load(name) if name == "iris" else load(name, n_samples=1000, noise=0.04, random_state=self.seed)
        )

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

    def chart(self) -> "Figure":
        from ..plots import heatmap, log_axis

        if not self.heatmap.value:
            return super().chart().update_xaxes(log_axis(self.stops))
        names, values = zip(*self.min_samples.options, strict=True)
        rows = [self.score_rows.get(value, np.full(len(self.stops), np.nan)) for value in values]
        figure = heatmap(np.array(rows), self.stops, x="epsilon", y="MinPts", name=self.stage.score_name)
        figure.update_yaxes(tickvals=list(range(len(names))), ticktext=names)
        return figure.update_xaxes(log_axis(self.stops))


class DBSCANStepsLab(StepsLab):
    """Watch the clusters grow, one visited point at a time."""

    title = "DBSCAN, step by step"
    examples = ("moons", "smiley", "blobs", "densities")
    legend = (*LEGEND[:2], ("×", "muted", "noise so far"), ("•", "muted", "not visited"))
    seeded, seeded_examples = False, True

    def __init__(self, X: Any = None, y: Any = None, *, min_samples: int = 4, **options: Any) -> None:
        self.eps = slider("epsilon", [1.0])
        self.min_samples = slider("MinPts", MIN_POINTS, min_samples)
        super().__init__(X, y, own_controls=[self.eps, self.min_samples], **options)

    def example(self, name: str) -> Dataset:
        return load(name, n_samples=160, noise=0.08, random_state=self.seed)

    def fit_controls(self) -> None:
        values, fair = epsilon_range(self.X, 30)
        self.eps.options = options_for(values)
        self.eps.index = nearest(values, 0.7 * fair)

    def opening_stop(self) -> int:
        return len(self.stops) // 5

    def run(self) -> Iterable[Step]:
        self.estimator = DBSCAN(self.eps.value, min_samples=self.min_samples.value)
        return self.estimator.steps(self.X)

    def draw(self, step: Step) -> Frame:
        visited, marks = step.extras["visited"], list[Mark]()
        if "point" in step.extras:
            here = self.xy[step.extras["point"]]
            circle = ellipse(here, self.eps.value**2 * np.eye(2), color="accent", fill=0.12, width=2)
            marks = [circle, Dots(here, style="ring", color="accent")]
        return Frame(
            step.labels,
            step.caption,
            facts=[
                f"{visited.sum():,} visited",
                f"{np.sum(~visited & (step.labels != NOISE)):,} in the queue",
            ],
            marks=marks,
            hollow=~step.extras["core"],
            faint=~visited & (step.labels == NOISE),
        )


dbscan = DBSCANLab
dbscan_steps = DBSCANStepsLab
