"""k-means, one half-step at a time."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from scipy.spatial import Voronoi

from ..arrays import Floats, Ints
from ..classic.centers import starting_centers
from ..classic.kmeans import KMeans
from ..classic.lloyd import Rule, lloyd
from ..classic.nearest import nearest_center
from ..projection import with_gaps
from ..steps import Step
from ..validation import check_cluster_count
from .cluster_count import ClusterCount
from .frame import Frame, Gesture, Lines, StepsLab, Tool, choice
from .frame.student import call_student, student_labels

Assign = Callable[[Floats, Floats], Ints]
Update = Callable[[Floats, Ints, int], Floats]
MAX_ROUNDS = 100


class StudentRule(Rule):
    """Lloyd's loop, with one or both of its half-steps written by a student."""

    def __init__(self, X: Floats, assign: Assign | None, update: Update | None) -> None:
        super().__init__(X)
        self._assign, self._update = assign or nearest_center, update

    def assign(self, centers: Floats, labels: Ints) -> int:
        new = student_labels(self._assign, self.X, centers)
        if new.min() < 0 or new.max() >= len(centers):
            raise ValueError(
                f"Your labels must run from 0 to {len(centers) - 1}, one number for each centre."
            )
        moved = int(np.sum(new != labels))
        labels[:] = new
        return moved

    def update(self, centers: Floats, labels: Ints) -> Floats:
        if self._update is None or len(np.unique(labels)) < len(centers):
            return super().update(centers, labels)
        new = np.array(call_student(self._update, self.X, labels, len(centers)), dtype=float)
        if new.shape != centers.shape or not np.isfinite(new).all():
            raise ValueError(
                f"Your update must return finite centres of shape {centers.shape}, not {new.shape}."
            )
        return new


class KMeansLab(StepsLab):
    """Step through k-means, and drag its centres.

    `assign(X, centers)` and `update(X, labels, k)` take the place of the library's two half-steps.
    """

    title = "k-means"
    objective_name = "SSE"
    examples = ("blobs", "unequal", "stripes", "moons", "uniform", "iris")
    legend = (("⬤", "ink", "centre"), ("─", "ink", "its path so far"))

    def __init__(
        self,
        X: Any = None,
        y: Any = None,
        *,
        n_clusters: int | None = None,
        init: str = "random",
        assign: Assign | None = None,
        update: Update | None = None,
        **options: Any,
    ) -> None:
        self.count = ClusterCount(n_clusters)
        self.init = choice("start", ["random", "k-means++"], init)
        self.own_steps = assign, update
        super().__init__(X, y, own_controls=[self.count.slider, self.init], **options)

    def fit_controls(self) -> None:
        self.count.suit(self.data)

    def opening_stop(self) -> int:
        return 1

    def tools(self) -> list[Tool]:
        return [
            Tool("Move centres", "drag", self._move, "Drag a centre to start again from there."),
            *super().tools(),
        ]

    def _move(self, gesture: Gesture) -> None:
        centers = self.steps[self.slider.index].extras["centers"].copy()
        centers[gesture.rows[0]] = self.view.lift(gesture.xy, self.X)[0]
        self.edit(at=1, dragged=(self._start_settings(), centers))

    def _start_settings(self) -> tuple[int, str, int]:
        return self.count.value, self.init.value, self.seed

    def run(self) -> Iterable[Step]:
        k, init, seed = self._start_settings()
        dragged_at, start = self.edits.get("dragged", (None, None))
        if dragged_at != (k, init, seed):
            check_cluster_count(self.X, k)
            start = starting_centers(self.X, k, init, np.random.default_rng(seed))
        if any(self.own_steps):
            return lloyd(StudentRule(self.X, *self.own_steps), start, MAX_ROUNDS, watch=True)
        self.estimator = KMeans(k, init=start)
        return self.estimator.steps(self.X)

    def frame(self, stop: int) -> Frame:
        frame, step = super().frame(stop), self.steps[stop]
        paths = np.stack(
            [self.view.project(each.extras["centers"]) for each in self.steps[: stop + 1]], axis=1
        )
        frame.marks = [Lines(with_gaps(paths), above=True), *frame.marks]
        if step.objective is not None:
            frame.facts = [f"SSE {step.objective:,.5g}"]
        # With more features, the nearest centre is not a matter of the two on show.
        if self.X.shape[1] <= 2:
            frame.marks = [*nearest_regions(paths[:, -1], self.xy), *frame.marks]
        return frame


def nearest_regions(centers: Floats, xy: Floats) -> list[Lines]:
    """For each centre, the places around the points `xy` that are nearer to it than to any other."""
    middle, size = xy.mean(axis=0), np.ptp(np.vstack([xy, centers]), axis=0).max() or 1
    far_corners = 30 * np.array([[-1, -1], [-1, 1], [1, -1], [1, 1]])  # They close the outer regions.
    diagram = Voronoi(np.vstack([(centers - middle) / size, far_corners]))
    regions = []
    for cluster, region in enumerate(diagram.point_region[: len(centers)]):
        corners = middle + size * diagram.vertices[diagram.regions[region]]
        regions.append(Lines([*corners, corners[0]], cluster=cluster, width=1, opacity=0.4, fill=0.15))
    return regions


kmeans = KMeansLab
