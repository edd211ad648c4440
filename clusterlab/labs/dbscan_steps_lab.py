"""One run of DBSCAN, point by point."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from ..arrays import NOISE, Bools
from ..classic.dbscan import DBSCAN
from ..datasets import Dataset, load
from ..steps import Step
from .dbscan_ranges import MIN_POINTS, epsilon_range
from .frame import Dots, Frame, Mark, StepsLab, ellipse, slider
from .frame.controls import nearest, options_for


def in_queue(step: Step) -> Bools:
    """The points that a cluster has claimed, and that still wait for their visit."""
    return ~step.extras["visited"] & (step.labels != NOISE)


class DBSCANStepsLab(StepsLab):
    """Watch the clusters grow, one visited point at a time. The chart follows the length of the queue."""

    title = "DBSCAN, step by step"
    objective_name = "in the queue"
    examples = ("moons", "smiley", "blobs", "densities")
    legend = (
        ("●", "ink", "core"),
        ("○", "ink", "border"),
        ("×", "muted", "noise"),
        ("•", "muted", "unvisited"),
        ("⊙", "ink", "queued"),
    )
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
        self.eps.index = nearest(values, 0.85 * fair)

    def opening_stop(self) -> int:
        return len(self.stops) // 5

    def run(self) -> Iterator[Step]:
        self.estimator = DBSCAN(self.eps.value, min_samples=self.min_samples.value)
        for step in self.estimator.steps(self.X):
            yield replace(step, objective=int(in_queue(step).sum()))

    def draw(self, step: Step) -> Frame:
        visited, queued = step.extras["visited"], in_queue(step)
        marks: list[Mark] = []
        if queued.any():
            shown = self.stage.drawn[queued[self.stage.drawn]]
            marks.append(Dots(self.xy[shown], step.labels[shown], style="ring"))
        if "point" in step.extras:
            here, radius = self.xy[step.extras["point"]], self.eps.value
            marks.append(ellipse(here, radius**2 * np.eye(2), color="accent", fill=0.12, width=2))
        return Frame(
            step.labels,
            step.caption,
            facts=[f"{visited.sum():,} visited", f"{queued.sum():,} in the queue"],
            marks=marks,
            hollow=~step.extras["core"],
            faint=~visited,  # Only its own visit tells whether a point is core.
        )


dbscan_steps = DBSCANStepsLab
